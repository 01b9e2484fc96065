//! What Katib makes of an Experiment: its defaults, templates in ConfigMaps, and the keys that it reads.

use jobcond::lint::manifest_rules;
use jobcond::lint::{Linter, Severity};
use jobcond::{Document, Error, Options, RuleSet, State};

const COMPLETE: &str = r#"'status.conditions.#(type=="Complete")#|#(status=="True")#'"#;
const SUCCEEDED: &str = r#"'status.conditions.#(type=="Succeeded")#|#(status=="True")#'"#;
const FAILED: &str = r#"'status.conditions.#(type=="Failed")#|#(status=="True")#'"#;
const JOB: &str = "apiVersion: batch/v1, kind: Job";

/// `template` and `spec` are members in flow style.
fn experiment(template: &str, spec: &str) -> String {
    format!(
        "apiVersion: kubeflow.org/v1beta1\nkind: Experiment\nspec: {{trialTemplate: {{{template}}}, {spec}}}\n"
    )
}

/// It asks for `Succeeded`, which a Job never has.
fn with_stored_template() -> String {
    let reference = "configMapName: tt, configMapNamespace: lab, templatePath: job.yaml";
    let conditions = format!("successCondition: {SUCCEEDED}, failureCondition: {FAILED}");
    experiment(&format!("{conditions}, configMap: {{{reference}}}"), "")
}

fn config_map(metadata: &str, kind: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{{metadata}}}\ndata:\n  job.yaml: |\n    \
        apiVersion: batch/v1\n    kind: {kind}\n    args: [--rate=${{trialParameters.rate}}]\n"
    )
}

fn flagged(text: &str) -> Vec<&'static str> {
    let findings = Linter::new().file(text).unwrap();
    findings.iter().map(|finding| finding.rule()).collect()
}

#[test]
fn defaults_that_katib_has_dropped_get_a_warning() {
    let mx_job = "trialSpec: {apiVersion: kubeflow.org/v1, kind: MXJob}";
    let half = format!("successCondition: {SUCCEEDED}, {mx_job}");
    let findings = Linter::new().file(&experiment(&half, "")).unwrap();
    assert_eq!(
        (findings.len(), findings[0].severity()),
        (1, Severity::Warning)
    );
    assert!(
        findings[0]
            .message()
            .contains("`failureCondition` for MXJob until 0.17")
    );
    assert_eq!(
        findings[0].help(),
        format!("set `failureCondition: {FAILED}`")
    );
    let both = format!("failureCondition: {FAILED}, {half}");
    assert_eq!(flagged(&experiment(&both, "")), [""; 0]);
}

#[test]
fn a_config_map_in_the_same_text_tells_the_kind() {
    let experiment = with_stored_template();
    for (config_maps, is_found) in [
        (vec![("name: tt, namespace: lab", "Job")], true),
        (vec![("name: tt", "Job")], true),
        (
            vec![("name: tt", "Other"), ("name: tt, namespace: lab", "Job")],
            true,
        ),
        (vec![("name: tt, namespace: prod", "Job")], false),
        (vec![("name: other, namespace: lab", "Job")], false),
        (vec![("name: tt", "${trialParameters.kind}")], false),
        (
            vec![
                ("name: tt", "Job"),
                ("name: tt", "Other"),
                ("name: tt", "Job"),
            ],
            false,
        ),
    ] {
        let texts: Vec<_> = config_maps
            .iter()
            .map(|(metadata, kind)| config_map(metadata, kind))
            .collect();
        let texts = texts.join("---\n");
        for text in [
            format!("{experiment}---\n{texts}"),
            format!("{texts}---\n{experiment}"),
        ] {
            assert_eq!(
                flagged(&text).contains(&"unknown-state"),
                is_found,
                "{text}"
            );
            assert_eq!(rules(&text).is_ok(), is_found, "{text}");
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_config_map_in_another_file_of_the_run_tells_the_kind() {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/stored-template");
    let (first, second) = (format!("{folder}/a.yaml"), format!("{folder}/b.yaml"));
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(&first, with_stored_template()).unwrap();
    std::fs::write(&second, config_map("name: tt", "Job")).unwrap();
    for (arguments, status) in [
        (&["lint", folder][..], 1),
        (&["lint", &first, &second], 1),
        (&["lint", &first], 0),
        (&["lint", folder, "--exclude", "b.yaml"], 0),
    ] {
        let run = crate::common::jobcond(arguments, "");
        assert_eq!(run.status, status, "{arguments:?} {run:?}");
    }
    let piped = crate::common::jobcond(&["lint", "-", &second], with_stored_template());
    assert_eq!(piped.status, 1, "{piped:?}");
}

#[test]
fn a_condition_that_katib_does_not_read_is_flagged() {
    let condition = format!("successCondition: {COMPLETE}");
    let job = format!("trialSpec: {{{JOB}}}");
    let workflow = |inside: &str| {
        let success = r#"'status.[@this].#(phase=="Succeeded")#'"#;
        let failure =
            r#"'[status.[@this].#(phase=="Failed")#,status.[@this].#(phase=="Error")#].@flatten'"#;
        let job = format!("apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {{{inside}}}");
        experiment(
            &format!(
                "successCondition: {success}, failureCondition: {failure}, trialSpec: {{{job}}}"
            ),
            "",
        )
    };
    for (text, said) in [
        (experiment(&job, &condition), Some("under `spec`")),
        (experiment(&job, "") + &condition, Some("at the top")),
        (
            experiment(&job, &format!("objective: {{{condition}}}")),
            Some("under `objective`"),
        ),
        (
            experiment(&format!("trialSpec: {{{JOB}, {condition}}}"), ""),
            Some("under `trialSpec`"),
        ),
        (
            experiment(
                &format!("trialSpec: {{{JOB}, spec: {{failureCondition: a}}}}"),
                "",
            ),
            Some("under `spec`"),
        ),
        (
            experiment(&format!("{job}, failed_conditions: {FAILED}"), ""),
            Some("`failed_conditions`"),
        ),
        (workflow(&condition), Some("under `spec`")),
        (
            workflow("templates: [{resource: {successCondition: status.succeeded > 0}}]"),
            None,
        ),
        (
            experiment(
                &format!("{job}, {condition}"),
                &format!("shared: {{{condition}}}"),
            ),
            None,
        ),
        (
            experiment(&job, "") + "metadata: {annotations: {successCondition: a}}",
            None,
        ),
    ] {
        let findings = Linter::new().file(&text).unwrap();
        let messages: Vec<_> = findings
            .iter()
            .map(|finding| (finding.rule(), finding.message()))
            .collect();
        match (said, &messages[..]) {
            (Some(said), [("misplaced-condition", message)]) => {
                assert!(message.contains(said), "{message}")
            }
            (None, []) => {}
            _ => panic!("{text}\n{messages:?}"),
        }
    }
}

fn rules(text: &str) -> Result<RuleSet, Error> {
    manifest_rules(text, &Options::new()).map(Option::unwrap)
}

#[test]
fn a_half_that_is_not_given_is_katibs_default_or_never_holds() {
    let state = |template: String, job: &str| {
        let rules = rules(&experiment(&template, "")).unwrap();
        rules
            .verdict(&Document::parse(job.as_bytes()).unwrap())
            .unwrap()
            .state()
    };
    let failed_job = r#"{"apiVersion": "batch/v1", "kind": "Job",
        "status": {"conditions": [{"type": "Failed", "status": "True"}]}}"#;
    let failed_pod = r#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed"}}"#;
    let pod = "trialSpec: {apiVersion: v1, kind: Pod}";
    assert_eq!(
        state(format!("trialSpec: {{{JOB}}}"), failed_job),
        State::Failed
    );
    assert_eq!(
        state(format!("successCondition: a, {pod}"), failed_pod),
        State::Running
    );
    // In gjson any object holds.
    assert_eq!(
        state(format!("successCondition: status, {pod}"), failed_pod),
        State::Succeeded
    );
}

#[test]
fn an_experiment_that_gives_no_rule_says_why() {
    let job = format!("trialSpec: {{{JOB}}}");
    let plain = experiment(&job, "");
    let other = experiment(&format!("successCondition: a, {job}"), "");
    for (text, said, line) in [
        (with_stored_template(), "in a ConfigMap", 3),
        (
            experiment("trialSpec: {kind: Job}", ""),
            "kind of the trial's job",
            1,
        ),
        (
            experiment("trialSpec: {apiVersion: v1, kind: Pod}", ""),
            "no conditions",
            1,
        ),
        (experiment(&job, "failureCondition: a"), "Katib ignores", 3),
        (
            experiment(&format!("successCondition: 'a.#(b', {job}"), ""),
            "",
            3,
        ),
        (
            format!("{plain}---\n{plain}---\n{other}"),
            "other conditions for batch/Job",
            9,
        ),
    ] {
        let error = rules(&text).unwrap_err();
        assert!(error.message().contains(said), "{error}");
        assert_eq!(error.position().unwrap().0, line, "{error}");
    }
    let rule_file = "version: 1\nrules: [{group: kubeflow.org, kind: Trial, success: a}]";
    assert!(
        manifest_rules(rule_file, &Options::new())
            .unwrap()
            .is_none()
    );
}
