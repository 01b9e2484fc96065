//! Conditions that are run on their kind's life cycle.

use jobcond::lint::Linter;
use jobcond::{Document, Rule, State, kinds};
use proptest::prelude::*;

#[test]
fn each_case_is_clean_or_names_its_stage() {
    crate::lint::near_misses::run(include_str!("../data/lint/life-cycle.txt"));
}

#[test]
fn each_cause_is_turned_off_by_itself() {
    let rules = |allowed| {
        let linter = Linter::new().kind("batch", "Job").allow(allowed).unwrap();
        let failure =
            r#"status.failed > 0 || status.conditions.#(status=="True") || !condition("Complete")"#;
        let findings = linter.conditions(None, Some(failure));
        findings
            .iter()
            .map(|finding| finding.rule())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        rules("pod-counter"),
        ["status-without-type", "wrong-outcome"]
    );
    assert_eq!(
        rules("status-without-type"),
        ["pod-counter", "wrong-outcome"]
    );
    assert_eq!(
        rules("wrong-outcome"),
        ["pod-counter", "status-without-type"]
    );
}

#[test]
fn a_condition_for_either_outcome_must_be_wrong_for_both() {
    let linter = Linter::new().kind("", "Pod");
    assert_eq!(linter.condition(r#"status.phase == "Failed""#), []);
    assert_eq!(
        linter.condition(r#"status.phase != "Failed""#)[0].rule(),
        "wrong-outcome"
    );
}

#[test]
fn a_missing_default_hides_no_retry() {
    let linter = Linter::new().kind("batch", "Job");
    let findings = linter.conditions(None, Some("status.failed + 1 > spec.backoffLimit"));
    let mut rules: Vec<_> = findings.iter().map(|it| it.rule()).collect();
    rules.sort_unstable();
    assert_eq!(rules, ["omitted-zero", "wrong-outcome"]);
}

#[test]
fn a_limit_that_stops_a_condition_is_named() {
    let linter = Linter::new().kind("batch", "Job");
    let not_run = |failure: &str| {
        let findings = linter.conditions(None, Some(failure)).into_iter();
        let found = findings.filter(|finding| finding.rule() == "not-run");
        found.map(|it| it.message().to_owned()).collect::<String>()
    };
    let tests = |count| vec!["status.failed > 0"; count].join(" && ");
    assert_eq!(not_run(&tests(64)), "");
    let sizes: Vec<_> = (10..74).map(|it| format!("status.failed > {it}")).collect();
    assert_eq!(not_run(&sizes.join(" || ")), "");
    assert!(not_run(&tests(65)).contains("limit of 64 tests"));

    let costly = format!("len([status.ready]{}) == 0", "|[@,@,@,@]".repeat(10));
    assert!(not_run(&costly).contains("work_per_byte"));
    // Neither hides the other, although they underline the same text.
    let both = linter.conditions(None, Some(&format!("status.failed > 0 || {costly}")));
    let rules: Vec<_> = both.iter().map(|it| it.rule()).collect();
    assert_eq!(rules, ["pod-counter", "not-run"]);

    let counts: Vec<_> = (0..4000).map(|it| (it * 3).to_string()).collect();
    let varied = format!(
        "status.failed in [{}] || exists(status.failed)",
        counts.join(",")
    );
    assert!(not_run(&varied).contains("variations"));
    assert!(not_run(&format!("exists(spec{})", ".a".repeat(40))).contains("32 keys"));
}

#[cfg(feature = "yaml")]
#[test]
fn a_rule_with_too_many_conditions_says_so_once() {
    let findings = |count| {
        let conditions: Vec<_> = (0..count)
            .map(|it| format!("'status.failed > 1{it}'"))
            .collect();
        let rule = format!(
            "{{group: batch, kind: Job, orFailure: [{}]}}",
            conditions.join(",")
        );
        Linter::new()
            .file(&format!("version: 1\nrules: [{rule}]"))
            .unwrap()
    };
    // The built-in rule has two more.
    assert_eq!(findings(14), []);
    let [finding] = &findings(15)[..] else {
        panic!("{:?}", findings(15));
    };
    assert!(finding.message().contains("limit of 16 conditions"));
}

#[cfg(feature = "yaml")]
#[test]
fn a_field_that_a_users_stages_lack_is_doubted_only_for_another_fields_word() {
    let file = include_str!("../../examples/render.yaml");
    let rules = jobcond::RuleSet::from_yaml(file, &jobcond::Options::new()).unwrap();
    let linter = Linter::new().rules(rules).kind("example.com", "Render");
    let lint = |success| linter.conditions(Some(success), None);
    let findings = lint(r#"status.state == "Done""#);
    assert_eq!(findings[0].rule(), "unknown-field");
    assert_eq!(findings[0].suggestion()[0].replacement(), "phase");
    for open in [
        r#"status.state == "Archived""#,
        r#"status.upload == "Done""#,
        "status.frames > 9",
    ] {
        assert_eq!(lint(open), [], "{open}");
    }
}

#[test]
fn the_negation_of_each_built_in_condition_holds_too_early() {
    let builtin = jobcond::RuleSet::builtin();
    for (group, kind, rule) in builtin.iter() {
        let Some(failure) = rule.sources(jobcond::Part::Failure).next() else {
            continue;
        };
        let failure = failure.text();
        let findings = Linter::new()
            .kind(group, kind)
            .conditions(Some(&format!("!({failure})")), None);
        assert!(
            findings
                .iter()
                .any(|finding| finding.message().contains("unfinished")),
            "{kind}: {findings:?}"
        );
    }
}

fn job_condition() -> impl Strategy<Value = String> {
    let tests = vec![
        r#"condition("Complete")"#,
        r#"condition("Failed")"#,
        r#"condition("Suspended")"#,
        r#"condition("Failed").reason == "DeadlineExceeded""#,
        "exists(status.startTime)",
        "exists(status.completionTime)",
        "status.failed > 0",
        "status.failed > 2",
        "status.succeeded == spec.completions",
        r#"metadata.labels.a == "b""#,
    ];
    crate::lint::logic::over(tests, 6)
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn what_is_said_of_a_stage_is_what_the_rule_does_there(success in job_condition(), failure in job_condition()) {
        let rule = Rule::new(&success, &failure).unwrap();
        let stages = kinds::get("batch", "Job").unwrap().life_cycle();
        for finding in Linter::new().kind("batch", "Job").conditions(Some(&success), Some(&failure)) {
            let names = |stage: &&kinds::Stage| finding.message().contains(&format!("at the stage `{}`", stage.name()));
            let Some(stage) = stages.iter().find(names) else { continue };
            let state = rule.verdict(&Document::parse(stage.json().as_bytes()).unwrap()).unwrap().state();
            match finding.rule() {
                "uncovered-outcome" => prop_assert_eq!(state, State::Running, "{}", finding),
                "never-holds" => prop_assert_ne!(state, State::Succeeded, "{}", finding),
                _ if stage.state() == State::Failed => {}
                _ => prop_assert_ne!(state, stage.state(), "{}", finding),
            }
        }
    }
}

#[test]
fn a_kinds_own_rule_is_right_in_any_layout() {
    use jobcond::lint::Fit;
    use jobcond::{Part, RuleSet};

    let rules = RuleSet::builtin();
    let builtin = rules.get("apps", "Deployment").unwrap();
    let [success, failure] = [Part::Success, Part::Failure].map(|half| {
        let text = builtin.sources(half).next().unwrap().text();
        format!("( {} )", text.replace('\n', " "))
    });
    let linter = Linter::new().kind("apps", "Deployment");
    let trials = linter.try_on_life_cycle(&Rule::new(&success, &failure).unwrap());
    assert!(trials.unwrap().iter().all(|it| it.fit() == Fit::Right));
}

#[test]
fn a_rule_is_tried_at_each_stage() {
    use jobcond::lint::{Fit, Linter};
    use jobcond::{Rule, RuleSet, kinds};

    let rules = RuleSet::builtin();
    for kind in kinds::all() {
        let rule = rules.get(kind.group(), kind.name()).unwrap();
        let trials = Linter::new()
            .kind(kind.group(), kind.name())
            .try_on_life_cycle(rule)
            .unwrap();
        assert_eq!(trials.len(), kind.life_cycle().len());
        assert!(
            trials.iter().all(|trial| trial.fit() == Fit::Right),
            "{kind:?}"
        );
    }

    for (failure, stage, fit) in [
        ("status.failed > 0", "retrying", Fit::Wrong),
        ("status.failed > 0", "past its deadline", Fit::Wrong),
        ("status.failed > 0", "about to fail", Fit::Fair),
        ("status.failed > 5", "out of retries", Fit::Open),
        ("status.failed > 5", "retrying", Fit::Open),
        ("status.failed > 5", "running", Fit::Right),
        ("status.faild > 0", "out of retries", Fit::Wrong),
        ("age(status.startTime) > 60", "running", Fit::Open),
        ("status.startTime.@this", "running", Fit::Wrong),
    ] {
        let rule = Rule::new(r#"condition("Complete")"#, failure).unwrap();
        let trials = Linter::new()
            .kind("batch", "Job")
            .try_on_life_cycle(&rule)
            .unwrap();
        let trial = trials.iter().find(|it| it.stage().name() == stage).unwrap();
        assert_eq!(trial.fit(), fit, "{failure} at {stage}");
    }
    let rule = Rule::new("a", "b").unwrap();
    assert_eq!(Linter::new().try_on_life_cycle(&rule), None);
    let linter = Linter::new().kind("example.com", "Render");
    let trials = linter.try_on_life_cycle(&rule).unwrap();
    assert_eq!(trials.len(), 1);
    assert!(trials[0].stage().json().contains(r#""kind":"Render""#));
}
