//! Objects as the Python client's `to_dict()` gives them.

use jobcond::{Document, RuleSet};
use serde_json::{Value, json};

use crate::causes::objects::*;
use crate::common::jobcond;

fn deployment() -> Value {
    json!({"api_version": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "status": {"ready_replicas": 1}})
}

fn assert_named(arguments: &[&str], input: &str) {
    let run = jobcond(arguments, input);
    let is_named =
        run.stderr.contains("snake_case") && run.stderr.contains("sanitize_for_serialization");
    assert!(
        run.status == 2 && is_named,
        "{arguments:?} on {input}: {run:?}"
    );
}

#[test]
fn each_command_names_it() {
    let item = json!({"api_version": null, "kind": null, "metadata": {"name": "web"}});
    for input in [
        deployment(),
        json!({"api_version": "apps/v1", "kind": "DeploymentList", "items": [item]}),
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"creation_timestamp": NOW}}),
        json!({"metadata": [{"name": "web", "resource_version": "1"}]}),
    ] {
        for command in [&["check"][..], &["why"], &["wait", "-"]] {
            assert_named(command, &input.to_string());
            assert_named(
                &[command, &["--kind", "apps/Deployment"]].concat(),
                &input.to_string(),
            );
        }
    }
    assert_named(
        &["check", "--kind", "apps/Deployment"],
        r#"{"status": {"ready_replicas": 1}}"#,
    );
}

#[test]
fn so_it_is_among_the_evidence() {
    let job = job().spec(json!({"completionMode": "Indexed", "completions": 1}));
    for kind in ["Pod", "Event"] {
        let evidence = json!({"api_version": "v1", "kind": kind, "metadata": {"name": "a"}});
        assert_named(&["why"], &format!("{job}{evidence}"));
        assert_named(&["indexes", "-"], &format!("{job}{evidence}"));
    }
}

#[test]
fn a_rule_set_names_it() {
    let json = deployment().to_string();
    let error = RuleSet::builtin().verdict(&Document::parse(json.as_bytes()).unwrap());
    assert!(error.unwrap_err().message().contains("`api_version`"));
}

#[test]
fn conditions_and_custom_resources_may_use_such_names() {
    let own = [
        "check",
        "--success",
        "status.ready_replicas == 1",
        "--failure",
        "status.gave_up == true",
    ];
    assert_eq!(jobcond(&own, deployment().to_string()).status, 0);
    let status = json!({"last_seen": 1, "conditions": [condition("Ready", "True", "", "", 1)]});
    let custom = json!({"apiVersion": "films.example/v1", "kind": "Render", "status": status});
    assert_eq!(jobcond(&["check"], custom.to_string()).status, 0);
}
