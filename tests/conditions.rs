//! Conditions on the command line: adding to a rule, hidden outcomes, misread expressions, and use in CI.
#![cfg(feature = "cli")]

use crate::common::{Run, jobcond};
use serde_json::{Value, json};

const DEADLINE: &str = r#"age(status.startTime) > duration("2h")"#;

fn job(mut status: Value) -> String {
    status["startTime"] = json!("2026-01-01T11:00:00Z");
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "j"}, "status": status})
        .to_string()
}

fn ended(outcome: &str) -> String {
    job(json!({"conditions": [{"type": outcome, "status": "True", "reason": "Why"}]}))
}

fn check(arguments: &[&str], input: &str) -> Run {
    let common = ["check", "-o", "json", "--now", "2026-01-01T12:00:00Z"];
    jobcond(&[&common, arguments].concat(), input)
}

fn with_rules(text: &str, input: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    check(&["--rules", file.path().to_str().unwrap()], input)
}

#[test]
fn an_added_condition_keeps_the_built_in_one() {
    let added = [
        "--or-failure",
        DEADLINE,
        "--or-failure",
        "status.failed > 3",
        "--or-success",
        "status.succeeded > 7",
    ];
    for (input, status, message) in [
        (ended("Failed"), 1, json!(null)),
        (ended("Complete"), 0, json!(null)),
        (job(json!({})), 3, json!(null)),
        (
            job(json!({"failed": 4})),
            1,
            json!("`status.failed > 3` holds"),
        ),
        (
            job(json!({"succeeded": 8})),
            0,
            json!("`status.succeeded > 7` holds"),
        ),
    ] {
        let run = check(&added, &input);
        assert_eq!(
            (run.status, &run.json_lines()[0]["message"], &*run.stderr),
            (status, &message, ""),
            "{input}"
        );
    }
}

#[test]
fn an_added_condition_needs_a_rule_to_add_to() {
    let render = r#"{"apiVersion": "example.com/v1", "kind": "Render", "status": {"done": true}}"#;
    let run = check(&["--or-failure", DEADLINE], render);
    assert!(run.status == 2 && run.stderr.contains("no rule"), "{run:?}");
    assert_eq!(
        check(
            &["--or-failure", DEADLINE, "--success", "status.done"],
            render
        )
        .status,
        0
    );
}

#[test]
fn a_hidden_outcome_is_told_once_when_it_happens() {
    let hidden = "has Failed (Why) by the built-in rule, but is Running here: `--failure` replaces";
    let run = check(
        &["--failure", "status.failed > 10"],
        &ended("Failed").repeat(3),
    );
    assert_eq!(
        (run.status, run.stderr.matches(hidden).count()),
        (3, 1),
        "{run:?}"
    );
    assert!(
        !check(&["--failure", DEADLINE], &ended("Complete"))
            .stderr
            .contains("built-in rule")
    );

    let run = check(
        &["--success", "metadata.labels.done == true"],
        &ended("Complete"),
    );
    assert!(
        run.stderr.contains("has Succeeded") && run.stderr.contains("`--or-success`"),
        "{run:?}"
    );
    let run = check(
        &["--success", "exists(metadata.name)", "--failure", "false"],
        &ended("Failed"),
    );
    assert!(run.stderr.contains("but is Succeeded here"), "{run:?}");

    let run = with_rules(
        "version: 1\nrules: [{group: batch, kind: Job, failure: 'false'}]",
        &ended("Failed"),
    );
    assert!(
        run.stderr
            .contains("Running here: its rule file replaces the built-in failure"),
        "{run:?}"
    );
}

#[test]
fn a_condition_is_linted_with_the_half_that_stays() {
    let workflow = r#"{"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow"}"#;
    assert_eq!(
        check(&["--success", r#"condition("Completed")"#], workflow).stderr,
        ""
    );
    let run = check(&["--failure", r#"status.phase == "Failed""#], workflow);
    assert!(run.stderr.contains("uncovered-outcome"), "{run:?}");
    let run = check(
        &["--or-failure", r#"status.phase != "Succeeded""#],
        workflow,
    );
    assert!(
        run.stderr.contains("wrong-outcome") && run.stderr.contains("or-failure:1:1"),
        "{run:?}"
    );
}

#[test]
fn a_rule_that_nearly_fits_is_named() {
    let rules = "version: 1\nrules: [{group: example.org, kind: Renders, success: status.done}]";
    let run = with_rules(
        rules,
        r#"{"apiVersion": "example.com/v1", "kind": "Render"}"#,
    );
    assert!(
        run.stderr.contains("only for example.org/Renders"),
        "{run:?}"
    );
    let run = jobcond(&["lint", "--kind", "batch/Jobs", "-e", "a"], "");
    assert!(run.stderr.contains("did you mean `batch/Job`"), "{run:?}");
}

#[test]
fn a_given_kind_is_for_objects_that_state_none() {
    let input = "status: {phase: Failed}\n---\nkind: Pod\n---\n".to_owned() + &ended("Complete");
    let run = check(&["--kind", "pod"], &input);
    let verdicts: Vec<_> = run
        .json_lines()
        .iter()
        .map(|line| format!("{} {}", line["kind"], line["state"]))
        .collect();
    assert_eq!(
        verdicts,
        [
            r#""Pod" "Failed""#,
            r#""Pod" "Running""#,
            r#""Job" "Succeeded""#
        ]
    );
    assert_eq!(check(&["--kind", "batch/Job"], "kind: Pod").status, 2);
    assert!(
        check(&[], "status: {phase: Failed}")
            .stderr
            .contains("--kind")
    );
    assert_eq!(check(&["--kind", "Job"], "status: {}").status, 2);
}

#[test]
fn kubectls_words_get_a_translation() {
    for (typed, meant) in [
        ("condition=complete", r#"condition("Complete")"#),
        (
            "--for=condition=Ready=false",
            r#"condition("Ready", "False")"#,
        ),
        ("jsonpath={.status.phase}=Succeeded", "JSONPath"),
    ] {
        let run = check(&[&format!("--success={typed}")], &ended("Complete"));
        assert!(run.status == 2 && run.stderr.contains(meant), "{run:?}");
    }
}

#[test]
fn an_expectation_decides_the_status() {
    let both = ended("Failed") + &ended("Complete");
    assert_eq!(check(&["--expect", "Failed"], &ended("Failed")).status, 0);
    assert_eq!(check(&["--expect", "running"], &job(json!({}))).status, 0);
    let run = check(&["--expect", "Failed"], &both);
    assert_eq!(
        (run.status, run.stderr.matches("was expected").count()),
        (1, 1)
    );
    for broken in ["", "{", "{}"] {
        assert_eq!(
            check(&["--expect", "Running"], broken).status,
            2,
            "{broken}"
        );
    }
}

#[test]
fn raw_output_unquotes_only_strings() {
    let run = jobcond(
        &["eval", "-r", "a"],
        r#"{"a": "x\ty\n\"é"} {"a": ["x"]} {"a": null} {}"#,
    );
    assert_eq!(run.stdout, "x\ty\n\"é\n[\"x\"]\nnull\n");
}

#[test]
fn a_bare_word_gets_a_warning_where_the_document_shows_a_field() {
    let documents = r#"{"xs": [{"a": 0, "b": 2, "s": "p", "t": "p", "failed": 1}]}"#.repeat(2);
    for (expression, value, warnings) in [
        ("xs.#(a==b)#|#", "1", 1),
        ("xs.#(a==nothing)#|#", "1", 1),
        ("xs.#(s==t)#|#", "0", 1),
        ("xs.#(a==@.b)#|#", "0", 0),
        ("xs.#(s==p)#|#", "1", 0),
        (r#"xs.#(s=="t")#|#"#, "0", 0),
        ("len(xs.#.[@this].#(a==b)#|@flatten)", "1", 1),
    ] {
        let run = jobcond(&["eval", expression], &documents);
        assert_eq!(run.stdout, format!("{value}\n{value}\n"), "{expression}");
        assert_eq!(
            run.stderr.matches("[bare-word]").count(),
            warnings,
            "{expression}"
        );
    }
}

#[test]
fn every_command_warns_of_a_misread_expression() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let object = job(json!({"groups": [{"done": 0, "total": 2, "succeeded": 0}]}));
    std::fs::write(&file, &object).unwrap();
    let path = file.path().to_str().unwrap();
    for (expression, advice) in [
        ("status.groups.#(done==total)#", "`@.total`"),
        ("status.groups.#(succeeded==ready)#", "`@.ready`"),
        (
            r#"any(status.groups, condition("Failed"))"#,
            "`condition_of(@, ",
        ),
    ] {
        for (arguments, stdin) in [
            (&["eval", expression, path][..], ""),
            (&["explain", expression, path], ""),
            (&["check", "--success", expression, path], ""),
            (&["wait", "--or-success", expression, path], ""),
            (&["repl", path], expression),
        ] {
            let run = jobcond(arguments, stdin);
            assert_eq!(
                run.stderr.matches(advice).count(),
                1,
                "{arguments:?}: {}",
                run.stderr
            );
        }
    }
}

const EXPERIMENT: &str = r#"apiVersion: kubeflow.org/v1beta1
kind: Experiment
spec:
  trialTemplate:
    successCondition: 'status.[@this].#(phase=="Succeeded")#'
    failureCondition: 'status.[@this].#(phase=="Failed")#'
    trialSpec: {apiVersion: argoproj.io/v1alpha1, kind: Workflow}
"#;

#[test]
fn an_experiment_gives_the_verdict_that_katib_would() {
    for (phase, status) in [("Succeeded", 0), ("Failed", 1), ("Error", 3)] {
        let workflow = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "status": {"phase": phase}});
        let run = with_rules(EXPERIMENT, &workflow.to_string());
        assert_eq!(run.status, status, "{run:?}");
        assert_eq!(
            run.stderr.contains("has Failed by the built-in rule"),
            phase == "Error",
            "{run:?}"
        );
    }
}

#[test]
fn a_mistake_in_an_experiment_is_shown_at_its_place() {
    let unclosed = EXPERIMENT.replace("Failed\")#", "Failed");
    let run = with_rules(&unclosed, &ended("Complete"));
    assert!(run.status == 2 && run.stderr.contains(":6:"), "{run:?}");

    let misspelt = EXPERIMENT.replace("trialTemplate", "template");
    let run = with_rules(&misspelt, &ended("Complete"));
    assert!(
        run.status == 2 && run.stderr.contains("no `spec.trialTemplate`"),
        "{run:?}"
    );
}
