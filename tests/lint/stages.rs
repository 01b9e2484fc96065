//! A user's stages: the rule is held to them, and other conditions are tried on them.

use jobcond::lint::{Finding, Fit, Linter, Severity};
use jobcond::{Options, Rule, RuleSet};

const PHASES: &str = "stages:
      - {name: queued, state: Running, object: {status: {phase: Queued, since: '2020-01-01T00:00:00Z'}}}
      - {name: done, state: Succeeded, object: {status: {phase: Done}}}
      - {name: broken, state: Failed, object: {status: {phase: Broken, reason: NoGpu}}}
      - {name: called off, state: Failed, object: {status: {phase: Cancelled}}}";

const CONDITIONS: &str = "stages:
      - {name: issuing, state: Running, object: {status: {conditions: [{type: Ready, status: 'False'}]}}}
      - {name: issued, state: Succeeded, object: {status: {conditions: [{type: Ready, status: 'True'}]}}}
      - {name: denied, state: Failed, object: {status: {conditions: [{type: Denied, status: 'True'}]}}}";

const DONE: &str = r#"success: status.phase == "Done""#;
const BROKEN: &str = r#"failure: status.phase in ["Broken", "Cancelled"]"#;

fn rule_file(group: &str, kind: &str, lines: &[&str]) -> String {
    let lines = lines.join("\n    ");
    format!("version: 1\nrules:\n  - group: '{group}'\n    kind: '{kind}'\n    {lines}\n")
}

fn render(lines: &[&str]) -> String {
    rule_file("example.com", "Render", lines)
}

/// The stage that each finding names, or else its rule.
fn stages_in(text: &str) -> Vec<String> {
    let named = |finding: &Finding| match finding.rule() {
        "wrong-stage" => {
            assert_eq!(finding.severity(), Severity::Error);
            finding.message().split('`').nth(1).unwrap().to_owned()
        }
        other => other.to_owned(),
    };
    let findings = Linter::new().file(text).unwrap();
    findings.iter().map(named).collect()
}

fn knowing(text: &str) -> Linter {
    let mut rules = RuleSet::builtin();
    rules.merge(RuleSet::from_yaml(text, &Options::new()).unwrap());
    Linter::new().rules(rules).kind("example.com", "Render")
}

#[test]
fn a_rule_that_fits_its_stages_is_clean() {
    let gjson = [
        "dialect: gjson",
        r#"success: status.conditions.#(type=="Ready")#|#(status=="True")#"#,
        r#"failure: status.conditions.#(type=="Denied")#|#(status=="True")#"#,
        CONDITIONS,
    ];
    let argo = [
        "dialect: argo",
        "success: status.phase == Done",
        "failure: status.phase in (Broken, Cancelled)",
        PHASES,
    ];
    for lines in [&[DONE, BROKEN, PHASES][..], &gjson, &argo] {
        assert_eq!(stages_in(&render(lines)), [""; 0], "{lines:?}");
    }
}

#[test]
fn each_stage_that_a_rule_gets_wrong_is_named() {
    let denied = r#"failure: condition("Denied")"#;
    for (lines, stages) in [
        (
            &[r#"success: status.phase != "Broken""#, BROKEN, PHASES][..],
            &["queued"][..],
        ),
        (
            &[r#"success: '!(status.phase == "Broken")'"#, BROKEN, PHASES],
            &["just created", "queued"],
        ),
        (
            &[DONE, r#"failure: status.phase == "Broken""#, PHASES],
            &["called off"],
        ),
        (&[DONE, PHASES], &["broken", "called off"]),
        (
            &[DONE, "failure: 'false'", PHASES],
            &["broken", "called off"],
        ),
        (
            &[r#"success: status.result == "Done""#, BROKEN, PHASES],
            &["done"],
        ),
        (
            &[
                "success: exists(status.phase) && !exists(status.error)",
                BROKEN,
                PHASES,
            ],
            &["queued"],
        ),
        (
            &[
                r#"success: status.phase != "Broken""#,
                BROKEN,
                "orFailure: [age(metadata.creationTimestamp) > 60]",
                PHASES,
            ],
            &["queued"],
        ),
        (
            &[r#"success: condition("Issued")"#, denied, CONDITIONS],
            &["issued"],
        ),
        (
            &[
                r#"success: condition("Ready")"#,
                r#"failure: condition("Ready", "False")"#,
                CONDITIONS,
            ],
            &["issuing", "denied"],
        ),
        (
            &[
                "dialect: argo",
                "success: status.phase notin (Broken, Cancelled)",
                "failure: status.phase in (Broken, Cancelled)",
                PHASES,
            ],
            &["just created", "queued"],
        ),
    ] {
        assert_eq!(stages_in(&render(lines)), stages, "{lines:?}");
    }
}

#[test]
fn nothing_is_claimed_where_the_stages_leave_it_open() {
    for more in [
        r#"metadata.labels.team == "a""#,
        "status.observedGeneration == metadata.generation",
        "status.frames == spec.frames",
        "status.frames > 0",
    ] {
        let success = format!("{DONE} && {more}");
        let text = render(&[&success, BROKEN, PHASES]);
        assert_eq!(stages_in(&text), [""; 0], "{more}");
    }
    for failure in ["age(status.since) > 60", "'!exists(metadata.labels.team)'"] {
        let added = format!("orFailure: [{failure}]");
        let text = render(&[DONE, BROKEN, &added, PHASES]);
        assert_eq!(stages_in(&text), [""; 0], "{failure}");
    }
}

#[test]
fn what_a_stage_does_state_is_not_open() {
    let stages = "stages: [{name: done, state: Succeeded, object: {spec: {frames: 9}, status: {frames: 8}}}]";
    let text = render(&["success: status.frames == spec.frames", stages]);
    assert_eq!(stages_in(&text), ["done"]);
}

#[test]
fn a_reason_or_a_message_that_is_given_must_be_the_rules() {
    let stated = |key_and_value: &str| {
        let stages = PHASES.replace("name: broken,", &format!("name: broken, {key_and_value},"));
        stages_in(&render(&[DONE, BROKEN, &stages]))
    };
    assert_eq!(stated("reason: NoGpu"), [""; 0]);
    assert_eq!(stated("reason: NoCpu"), ["broken"]);
    assert_eq!(stated("message: no card"), ["broken"]);
}

#[test]
fn every_kind_starts_with_no_status() {
    let early = r#"success: '!(status.phase == "Broken")'"#;
    for (group, kind) in [
        ("example.com", "Render"),
        ("*.example.com", "*"),
        ("*", "*"),
    ] {
        let text = rule_file(group, kind, &[early]);
        assert_eq!(stages_in(&text), ["just created"], "{group} {kind}");
        assert_eq!(stages_in(&rule_file(group, kind, &[DONE])), [""; 0]);
    }
    let linter = Linter::new().kind("example.com", "Render");
    let findings = linter.conditions(None, Some("!exists(status.phase)"));
    assert!(findings[0].message().contains("`just created`"));

    let has_none = "stages: [{name: made, state: Succeeded, object: {}}]";
    assert_eq!(stages_in(&render(&["success: 'true'", has_none])), [""; 0]);
}

#[test]
fn a_half_that_is_left_out_is_held_to_the_stages_too() {
    let with_failed_job_as = |state: &str| {
        let object = "{status: {conditions: [{type: Failed, status: 'True'}]}}";
        let stages = format!("stages: [{{name: over, state: {state}, object: {object}}}]");
        let lines = [r#"success: condition("Complete")"#, &stages];
        stages_in(&rule_file("batch", "Job", &lines))
    };
    assert_eq!(with_failed_job_as("Failed"), [""; 0]);
    assert_eq!(with_failed_job_as("Running"), ["over"]);
}

#[test]
fn a_finding_is_at_its_stage_where_a_comment_turns_it_off() {
    let text = render(&[DONE, r#"failure: status.phase == "Broken""#, PHASES]);
    let finding = &Linter::new().file(&text).unwrap()[0];
    assert_eq!(
        (finding.position().0, &text[finding.span()]),
        (11, "called off")
    );
    let allowed = format!("{} # jobcond: allow(wrong-stage)\n", text.trim_end());
    assert_eq!(stages_in(&allowed), [""; 0]);
}

#[test]
fn a_mistake_in_a_new_key_is_at_its_place() {
    for (line, underlined) in [
        ("stages: [{name: a, state: Done, object: {}}]", "Done"),
        ("stagse: []", "stagse"),
        ("fields: {status.a: text}", "text"),
        ("ongoing: perhaps", "perhaps"),
        ("times: {started: [metadata.nmae]}", "nmae"),
    ] {
        let text = render(&[DONE, line]);
        let findings = Linter::new().found_file(&text).unwrap().unwrap();
        let places: Vec<_> = findings.iter().map(|it| &text[it.span()]).collect();
        assert_eq!(places, [underlined], "{line}");
    }
}

#[test]
fn other_conditions_are_tried_on_a_users_stages() {
    let in_another_field = render(&[DONE, BROKEN, PHASES]).replace("phase", "result");
    let linter = knowing(&in_another_field);
    let (done, broken) = (r#"status.result == "Done""#, r#"status.result == "Broken""#);
    for (success, failure, rule, stage) in [
        (
            r#"status.result != "Broken""#,
            broken,
            "wrong-outcome",
            "`queued`",
        ),
        (done, broken, "uncovered-outcome", "`called off`"),
    ] {
        let findings = linter.conditions(Some(success), Some(failure));
        let names_stage = |it: &Finding| it.rule() == rule && it.message().contains(stage);
        assert!(findings.iter().any(names_stage), "{findings:?}");
    }
    assert_eq!(linter.conditions(Some(done), None), []);
    assert_eq!(linter.conditions(Some("exists(data.frames)"), None), []);

    let trials = linter.try_on_life_cycle(&Rule::new(done, broken).unwrap());
    let trials = trials.unwrap();
    let fits: Vec<_> = trials
        .iter()
        .map(|it| (it.stage().name(), it.fit()))
        .collect();
    let expected = [
        ("just created", Fit::Right),
        ("queued", Fit::Right),
        ("done", Fit::Right),
        ("broken", Fit::Right),
        ("called off", Fit::Wrong),
    ];
    assert_eq!(fits, expected);
}

#[test]
fn a_users_states_are_known_in_their_own_file_and_beyond() {
    let states =
        "states: [{path: status.phase, complete: true, succeeded: [Done], failed: [Broken]}]";
    let misspelt = render(&[r#"success: status.phase == "Finished""#, states]);
    assert_eq!(stages_in(&misspelt), ["unknown-state"]);
    let findings = knowing(&render(&[DONE, states])).expression(r#"status.phase == "DONE""#);
    assert_eq!(findings[0].fix()[0].replacement(), r#""Done""#);
}

#[test]
fn the_built_in_files_are_clean() {
    let mut checked = 0;
    let mut findings = Vec::new();
    for entry in std::fs::read_dir("src/kubernetes/builtin").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "yaml") {
            let text = std::fs::read_to_string(&path).unwrap();
            let found = Linter::new().found_file(&text).unwrap();
            for finding in found.unwrap_or_else(|| panic!("{path:?} isn't recognised")) {
                findings.push(finding.with_origin(path.display().to_string()).render());
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
    assert!(findings.is_empty(), "{}", findings.join("\n"));
}

#[test]
fn a_status_that_yaml_takes_for_a_boolean_is_quoted() {
    let quoted = render(&[
        r#"success: condition("Ready")"#,
        r#"failure: condition("Denied")"#,
        CONDITIONS,
    ]);
    let unquoted = quoted.replace("'True'", "True");
    assert_eq!(stages_in(&unquoted), ["condition-status"; 2]);
    assert_eq!(Linter::new().fix(&unquoted).unwrap(), quoted);
}

#[test]
fn a_deadline_stands_for_an_ending_only_if_nothing_else_shows_it() {
    let deadline = "orFailure: [age(metadata.creationTimestamp) > 3600]";
    let queued = PHASES.lines().nth(1).unwrap();
    let stages = format!(
        "{PHASES}\n{}",
        queued.replace("queued, state: Running", "timed out, state: Failed")
    );
    assert_eq!(
        stages_in(&render(&[DONE, BROKEN, deadline, &stages])),
        [""; 0]
    );
    let only_broken = r#"failure: status.phase == "Broken""#;
    assert_eq!(
        stages_in(&render(&[DONE, only_broken, deadline, PHASES])),
        ["uncovered-outcome"]
    );
}
