use jobcond::lint::Schema;

use super::*;

const CRD: &str = include_str!("../data/lint/render-crd.yaml");

fn render_rules(lines: &str) -> String {
    rules("example.com", "Render", lines)
}

#[test]
fn a_crd_counts_from_when_it_is_seen_until_it_is_gone() {
    let mut workspace = workspace();
    let text = render_rules("success: status.state == \"Finished\"");
    assert_eq!(workspace.update("service.yaml", "kind: Service"), Ok(false));
    assert_eq!(workspace.update("crd.yaml", CRD), Ok(true));
    assert_eq!(
        found_in(&workspace, &text),
        ["unknown-enum-value \"Finished\""]
    );
    assert_eq!(
        offered_in(&workspace, &render_rules("success: status.state == \"‸")),
        ["Broken", "Done", "Queued"]
    );
    assert_eq!(
        offered_in(&workspace, &render_rules("success: status.pro‸")),
        ["progress"]
    );

    let error = workspace
        .update("crd.yaml", &format!("{CRD}\n["))
        .unwrap_err();
    assert_eq!(error.origin(), Some("crd.yaml"));
    assert_eq!(found_in(&workspace, &text).len(), 1);

    assert!(workspace.retain(|name| name != "crd.yaml"));
    assert_eq!(found_in(&workspace, &text), [""; 0]);
}

#[test]
fn of_two_versions_of_a_crd_either_will_do() {
    let mut workspace = workspace();
    workspace.update("old.yaml", CRD).unwrap();
    workspace
        .update("new.yaml", &CRD.replace("Done", "Finished"))
        .unwrap();
    let text = render_rules("success: status.state in [\"Done\", \"Finished\", \"Over\"]");
    assert_eq!(found_in(&workspace, &text), ["unknown-enum-value \"Over\""]);
}

#[test]
fn a_lone_crd_is_not_taken_for_the_kind_of_other_steps() {
    let mut workspace = Workspace::new(Linter::new().schema(Schema::from_yaml(CRD).unwrap()));
    workspace.update("crd.yaml", CRD).unwrap();
    let text =
        workflow("successCondition: status.frobs > 0\n        failureCondition: status.errors > 0");
    assert_eq!(
        found_in(
            &workspace,
            &text.replace("Pod", "'{{inputs.parameters.kind}}'")
        ),
        [""; 0]
    );
}

#[test]
fn a_template_in_another_file_gives_the_kind() {
    let mut workspace = workspace();
    let templates =
        "kind: ConfigMap\nmetadata: {name: t}\ndata: {pod: '{apiVersion: v1, kind: Pod}'}";
    workspace.update("templates.yaml", templates).unwrap();
    let file = "kind: Experiment\nspec:\n  trialTemplate:\n    configMap: {configMapName: t, templatePath: pod}
    successCondition: status.[@this].#(phase==\"Su‸";
    assert_eq!(offered_in(&workspace, file), ["Succeeded"]);
}

#[test]
fn crds_are_refused_past_their_limit() {
    let huge = format!("{CRD}{}", " ".repeat(64 << 20));
    let error = workspace().update("crd.yaml", &huge).unwrap_err();
    assert_eq!(error.kind(), jobcond::ErrorKind::Limit);
}

#[test]
fn a_kind_that_is_nearly_a_crds_is_found() {
    let mut workspace = workspace();
    workspace.update("crd.yaml", CRD).unwrap();
    let text = rules("example.com", "Rendr", "success: status.done");
    assert_eq!(found_in(&workspace, &text), ["misspelt-kind Rendr"]);
}

#[test]
fn what_was_found_in_one_setting_is_not_taken_for_another() {
    let conditions =
        "successCondition: status.succeeded > 0\n        failureCondition: status.failed > 2";
    let of_job = workflow(conditions)
        .replace("apiVersion: v1", "apiVersion: batch/v1")
        .replace("Pod", "Job");
    let workspace = workspace();
    for text in [
        workflow(conditions),
        format!("{of_job}          spec: {{backoffLimit: 2}}\n"),
        format!("{of_job}          spec: {{backoffLimit: 4}}\n"),
        job_rules("success: status.succeeded > 0\n    failure: status.failed > 2"),
        job_rules("failure: status.succeeded > 0\n    success: status.failed > 2"),
    ] {
        for _ in 0..2 {
            assert_eq!(workspace.open(&text).findings(), Linter::new().file(&text));
        }
    }
}
