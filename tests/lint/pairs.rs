//! Success and failure together, Experiments as JSON, and what must always be clean.

use jobcond::Options;
use jobcond::lint::{Linter, Target};
use jobcond::translate;
use proptest::prelude::*;
use serde_json::json;

fn rules_of(kind: &str, success: &str, failure: &str) -> Vec<&'static str> {
    let (group, kind) = kind.split_once('/').unwrap();
    let findings = Linter::new()
        .kind(group, kind)
        .conditions(Some(success), Some(failure));
    findings.iter().map(|finding| finding.rule()).collect()
}

#[test]
fn a_test_that_failure_makes_too_never_means_success() {
    let same =
        |success, failure| rules_of("example.com/Render", success, failure) == ["same-condition"];
    assert!(same("a == 1", "a==1"));
    assert!(same("a == 1", "b || a == 1"));
    assert!(same("a == 1", "a in [1, 2]"));
    assert!(same(
        r#"condition("Done")"#,
        r#"status.conditions.#(status=="True")#|#(type=="Done")#"#
    ));
    assert!(!same("a in [1, 2]", "a == 1"));
    assert!(!same("a == 1", "a == 1 && b"));
    assert!(!same(r#"a == "x y""#, r#"a == "xy""#));
    assert!(!same("all(xs, done == true)", "!all(xs, done == true)"));
    assert!(!same(
        r#"condition("Done")"#,
        r#"condition("Done", "False")"#
    ));
}

#[test]
fn a_final_state_is_uncovered_only_if_neither_half_can_match_it() {
    let workflow = |failure| {
        rules_of(
            "argoproj.io/Workflow",
            r#"status.phase == "Succeeded""#,
            failure,
        )
    };
    assert_eq!(
        workflow(r#"status.phase == "Failed""#),
        ["uncovered-outcome"]
    );
    assert_eq!(
        workflow(r#"status.phase not in ["Succeeded", "Pending", "Running", "Error"]"#),
        ["uncovered-outcome"]
    );
    for covering in [
        r#"status.finishedAt != null && status.phase != "Succeeded""#,
        r#"status.phase not in ["Pending", "Running", "Succeeded"]"#,
        r#"matches(status.phase, "Failed|Error")"#,
        r#"status.phase == "Failed" || status.phase % "Err*""#,
        "exists(status.message)",
    ] {
        assert_eq!(workflow(covering), [""; 0], "{covering}");
    }
    let trial = rules_of(
        "kubeflow.org/Trial",
        r#"condition("Succeeded")"#,
        r#"condition("Failed")"#,
    );
    assert_eq!(trial, ["uncovered-outcome"; 2]);
    assert_eq!(
        rules_of(
            "batch/Job",
            r#"condition("Complete")"#,
            r#"condition("FailureTarget")"#
        ),
        [""; 0]
    );
}

#[test]
fn an_experiment_gets_katibs_defaults() {
    let lint = |version: &str, kind: &str, mut template: serde_json::Value| {
        template["trialSpec"] = json!({"apiVersion": version, "kind": kind});
        let experiment = json!({"apiVersion": "kubeflow.org/v1beta1", "kind": "Experiment", "spec": {"trialTemplate": template}});
        let findings = Linter::new().experiment(&experiment);
        findings
            .iter()
            .map(|finding| (finding.rule(), finding.field().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(lint("batch/v1", "Job", json!({})), []);
    assert_eq!(
        lint("kubeflow.org/v1", "TFJob", json!({"successCondition": ""})),
        []
    );
    assert_eq!(
        lint("batch.volcano.sh/v1alpha1", "Job", json!({})),
        [("katib-defaults", "kind")]
    );
    assert_eq!(
        lint("argoproj.io/v1alpha1", "Workflow", json!({})),
        [("katib-defaults", "kind")]
    );
    let complete = r#"status.conditions.#(type=="Complete")#|#(status=="True")#"#;
    assert_eq!(
        lint("batch/v1", "Job", json!({"failureCondition": complete})),
        [("same-condition", "failureCondition")]
    );
    assert_eq!(
        lint(
            "kubeflow.org/v1",
            "TFJob",
            json!({"successCondition": complete})
        ),
        [("unknown-state", "successCondition")]
    );
}

#[cfg(feature = "yaml")]
#[test]
fn the_built_in_rules_are_clean_in_every_form() {
    let rules = jobcond::RuleSet::builtin();
    let file = rules.to_yaml();
    assert_eq!(Linter::new().file(&file).unwrap(), []);
    for (group, kind, rule) in rules.iter() {
        let text = |part| Some(rule.sources(part).next()?.text());
        let (success, failure) = (text(jobcond::Part::Success), text(jobcond::Part::Failure));
        assert!(success.is_some(), "{kind}");
        assert_eq!(Linter::new().conditions(success, failure), [], "{kind}");
        let [success, failure] =
            [success, failure].map(|text| translate(text?, &Options::new()).ok());
        let katib = Linter::new().target(Target::Katib).kind(group, kind);
        assert_eq!(
            katib.conditions(success.as_deref(), failure.as_deref()),
            [],
            "{success:?} {failure:?}"
        );
    }
}

/// Sound conditions. Each field is numbered by its place, so that no two tests contradict.
fn sound_condition() -> impl Strategy<Value = String> {
    let tests = [
        r#"status.fN == "A""#,
        r#"status.fN in ["A", "B"]"#,
        r#"status.fN not in ["A", "B"]"#,
        r#"status.fN != "it's, a | b && c""#,
        "status.fN >= 3",
        "spec.fN == false",
        "status.fN == null",
        "status.fN != null",
        "(status.fN ?? 0) == 0",
        "exists(status.fN)",
        "len(status.fN.#(a > 1)#) > 2",
        r#"condition("TN")"#,
        r#"condition("TN", "False").reason == "R""#,
        r#"status.conditions.#(type == "TN" && status == "True")"#,
        r#"any(status.conditions, type in ["TN", "UN"] && status == "True")"#,
        r#"count(status.conditions, status == "True") > N"#,
        "any(status.replicaStatuses, failed >= N)",
        "all(status.replicaStatuses, succeeded >= N)",
        "all(status.containerStatuses, state.terminated.exitCode == N)",
        r#"metadata.labels."a.b/cN" == "x""#,
        r#"starts_with(status.fN, "x")"#,
        r#""xN" in metadata.finalizers"#,
    ];
    let tree = crate::lint::logic::over(tests.to_vec(), 8);
    tree.prop_map(|text| {
        text.split('N')
            .zip(1..)
            .map(|(part, n)| {
                format!(
                    "{}{part}",
                    if n > 1 { n.to_string() } else { String::new() }
                )
            })
            .collect()
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn a_sound_condition_and_its_translation_are_clean(condition in sound_condition()) {
        prop_assert_eq!(Linter::new().conditions(Some(&condition), None), []);
        if let Ok(gjson) = translate(&condition, &Options::new()) {
            let findings = Linter::new().target(Target::Katib).conditions(Some(&gjson), None);
            prop_assert!(findings.is_empty(), "{}: {}", gjson, findings[0]);
        }
    }
}

#[test]
fn an_experiment_may_hold_any_kind_of_value() {
    let job = json!({"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job"});
    let values = json!([null, true, 1, -1, 0.5, 1e300, "", [], {}]);
    let experiment = json!({"kind": "Experiment", "spec": {"values": values, "trialTemplate": {"trialSpec": job}}});
    let findings = Linter::new().experiment(&experiment);
    assert_eq!(findings[0].rule(), "katib-defaults");
}
