//! `lint --fix` turns a condition in the default dialect into gjson that means the same, or leaves it.

use jobcond::lint::Linter;
use serde_json::json;

use crate::translate::{assert_same_verdicts, for_conditions};

/// An Experiment whose failure condition is the YAML scalar `failure`.
fn experiment(kind: &str, failure: &str) -> String {
    let (version, kind) = kind.rsplit_once('/').unwrap();
    format!(
        "apiVersion: kubeflow.org/v1beta1\nkind: Experiment\nspec:\n  trialTemplate:\n    \
        failureCondition: {failure}\n    \
        successCondition: 'status.[@this].#(phase==\"Succeeded\")#'\n    \
        trialSpec: {{apiVersion: {version}, kind: {kind}}}\n"
    )
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn failure_condition(experiment: &str) -> String {
    let read = crate::common::jobcond(&["eval", "spec.trialTemplate.failureCondition"], experiment);
    serde_json::from_str(&read.stdout).expect(experiment)
}

#[test]
fn a_fix_parses_settles_and_keeps_the_meaning() {
    let linter = Linter::new();
    let mut rewritten = 0;
    for_conditions(150, |condition, documents| {
        let scalar = match condition.len() % 3 {
            0 => single_quoted(condition),
            1 => json!(condition).to_string(),
            _ => format!("|-\n      {condition}"),
        };
        let written = experiment("example.com/v1/Run", &scalar);
        let fixed = linter.fix(&written).unwrap();
        assert_eq!(linter.fix(&fixed).unwrap(), fixed);
        if fixed == written {
            return;
        }
        rewritten += 1;
        assert_same_verdicts(condition, &failure_condition(&fixed), documents);
    });
    assert!(rewritten >= 75, "only {rewritten} were rewritten");
}

#[test]
fn a_fix_never_guesses_and_hides_no_mistake() {
    for failure in [
        r#"status.[@this].#(phase=="Failed"||Error)#"#,
        r#"status.[@this].#(phase==Failed||error)#"#,
        r#"status.[@this].#(phase=="Failed"||=="Error")#"#,
        r#"status.[@this].#(failed>1&&<5)#"#,
        r#"status.[@this].#(phase=="Failed"&&outputs.result)#"#,
        r#"status.[@this].#(!finishedAt)#"#,
        r#"status.phase == "Failed" || Error"#,
        r#"status.phase == "Failed" || (Error)"#,
        r#"status.phase == "Failed" || status.message"#,
        r#"!status.phase"#,
    ] {
        let written = experiment("argoproj.io/v1alpha1/Workflow", &single_quoted(failure));
        let findings = Linter::new().file(&written).unwrap();
        assert!(
            findings.iter().any(|finding| finding.rule() == "not-gjson"),
            "{failure}"
        );
        assert_eq!(Linter::new().fix(&written).unwrap(), written);
    }
}

#[test]
fn the_linter_accepts_its_own_fix() {
    for failure in [
        r#"status.phase in ["Failed", "Error"] || contains(status.message, "OOM")"#,
        r#"status.phase in ["Failed", "Error"] || contains(metadata.finalizers, "x")"#,
        r#"status.phase in ["Failed", "Error"] && len(status.message) > 0"#,
        r#"status.phase in ["Failed", "Error"] && len(metadata.labels) > 1"#,
        r#"status.phase in ["Failed", "Error"] && !spec.suspend"#,
        r#"status.[@this].#(phase=="Failed"||phase==Error)#"#,
    ] {
        let written = experiment("argoproj.io/v1alpha1/Workflow", &single_quoted(failure));
        let fixed = Linter::new().fix(&written).unwrap();
        assert_eq!(Linter::new().file(&fixed).unwrap(), [], "{fixed}");
    }
}
