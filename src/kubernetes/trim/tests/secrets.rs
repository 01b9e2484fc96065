//! What must not be kept.

use serde_json::json;

use super::*;

/// A rule goes through all the members of these, so none of them is a field.
const MAPS: [&str; 4] = ["nodes", "partitions", "stateTransitionHistory", "statuses"];

fn pod_template() -> Value {
    let header = json!({"name": "Authorization", "value": "SECRET"});
    let action = json!({"exec": {"command": ["SECRET"]}, "httpGet": {"path": "SECRET", "httpHeaders": [header]}});
    let container = json!({
        "name": "main",
        "command": ["SECRET"],
        "args": ["SECRET-0", "SECRET-1"],
        "env": [{"name": "TEAM", "value": "SECRET-team"}, {"name": "TOKEN", "value": "SECRET"}],
        "envFrom": [{"secretRef": {"name": "SECRET"}}],
        "lifecycle": {"postStart": action, "preStop": action},
        "livenessProbe": action,
        "readinessProbe": action,
        "startupProbe": action,
    });
    json!({
        "metadata": {
            "resourceVersion": "SECRET",
            "managedFields": [{"manager": "SECRET"}],
            "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "SECRET", "team": "SECRET-note"},
        },
        "spec": {"containers": [container], "initContainers": [container], "ephemeralContainers": [container]},
    })
}

fn merge(value: &mut Value, other: &Value) {
    for (key, member) in other.as_object().unwrap() {
        match &mut value[key] {
            own @ Value::Object(_) if member.is_object() => merge(own, member),
            own => *own = member.clone(),
        }
    }
}

/// Puts a template and a container's fields in each object at any depth, but for those at some keys.
fn plant_everywhere(value: &mut Value, spared: &[&str]) {
    match value {
        Value::Array(elements) => {
            for element in elements {
                plant_everywhere(element, spared);
            }
        }
        Value::Object(members) => {
            for (key, member) in members.iter_mut() {
                match member {
                    _ if spared.contains(&key.as_str()) => {}
                    Value::Object(map) if MAPS.contains(&key.as_str()) => {
                        map.values_mut().for_each(|it| plant_everywhere(it, spared));
                    }
                    _ => plant_everywhere(member, spared),
                }
            }
            let template = pod_template();
            for key in ["command", "args", "env", "envFrom"] {
                members.insert(key.into(), template["spec"]["containers"][0][key].clone());
            }
            members.insert("template".into(), template);
        }
        _ => {}
    }
}

#[test]
fn the_built_in_rules_keep_no_secret_of_any_kind() {
    let custom = json!({"apiVersion": "films.example/v1", "kind": "Render", "data": {"key": "SECRET"}, "spec": {},
        "status": {"state": {}, "status": {}, "error": {}, "health": {}, "conditions": [{}], "output": "SECRET"}});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "data": {"key": "SECRET"}});
    let mut trimmer = Trimmer::new(&builtin());
    let mut count = 0;
    for mut whole in stages().chain([custom, secret]) {
        // These are read whole, and Kubernetes' own schemas allow nothing else in them.
        let mut spared = vec!["selector", "terminated"];
        match whole["kind"].as_str().unwrap() {
            "Job" => spared.push("conditions"),
            // Its rule compares the sources in its spec with those in its status.
            "Application" => spared.extend(["source", "sources"]),
            _ => {}
        }
        plant_everywhere(&mut whole, &spared);
        merge(&mut whole, &pod_template());
        let part = trimmed(&mut trimmer, &whole);
        assert!(!part.contains("SECRET"), "{part}");
        count += 1;
    }
    assert!(count > 1000, "{count}");
}

#[test]
fn what_is_large_in_a_status_goes() {
    let node = json!({"apiVersion": "v1", "kind": "Node", "status": {
        "images": [{"names": ["LARGE"]}], "nodeInfo": {"osImage": "LARGE"},
        "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "LARGE"}]}});
    let workflow = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "status": {
        "compressedNodes": "LARGE", "storedTemplates": {"a": {"script": {"source": "LARGE"}}},
        "nodes": {"a": {"phase": "Failed", "inputs": {"parameters": [{"name": "p", "value": "LARGE"}]}}}}});
    let mut trimmer = Trimmer::new(&builtin());
    for (whole, kept) in [(node, "Ready"), (workflow, "Failed")] {
        let part = trimmed(&mut trimmer, &whole);
        assert!(part.contains(kept) && !part.contains("LARGE"), "{part}");
    }
}

/// The secrets that are left of a Pod, each once.
fn secrets_kept(judge: &Judge) -> Vec<String> {
    let mut pod = json!({"apiVersion": "v1", "kind": "Pod"});
    merge(&mut pod, &pod_template());
    let part = trimmed(&mut Trimmer::new(judge), &pod);
    let secrets = part.split('"').filter(|it| it.starts_with("SECRET"));
    let secrets: std::collections::BTreeSet<_> = secrets.map(String::from).collect();
    secrets.into_iter().collect()
}

#[test]
fn a_users_expression_keeps_just_the_secret_that_it_reads() {
    let cause = |keys: &str| format!("causes: [{{cause: Mine, outlook: stuck, {keys}}}]");
    let rule =
        |keys: &str| format!("rules: [{{group: films.example, kind: Render, success: a, {keys}}}]");
    for (file, expected) in [
        (
            cause(r#"each: container, when: 'spec.env.#(name == "TEAM").value == "a"'"#),
            &["SECRET-team"][..],
        ),
        (
            cause(r#"each: container, when: 'spec.env.#(name == "TOKEN")'"#),
            &[],
        ),
        (
            cause("each: container, when: 'len(spec.args) > 1', message: spec.args.1"),
            &["SECRET-1"],
        ),
        (
            cause("each: container, when: init, message: pod.metadata.annotations.team"),
            &["SECRET-note"],
        ),
        (
            cause(
                "each: pod, group: batch, kind: Job, when: ended, message: metadata.annotations.te*",
            ),
            &["SECRET-note"],
        ),
        (
            cause("each: object, when: owned, message: metadata.annotations.team"),
            &[],
        ),
        (
            rule("children: {alias: metadata.annotations.team}"),
            &["SECRET-note"],
        ),
        (
            rule("children: {latestRevision: metadata.annotations.team}"),
            &[],
        ),
        (rule("progress: metadata.annotations.team"), &[]),
    ] {
        let judge = judge_with(&format!("version: 1\n{file}"));
        assert_eq!(secrets_kept(&judge), expected, "{file}");
    }
    let overlay = Overlay {
        or_failure: vec![r#"spec.containers.0.args.0 == "a""#.into()],
        ..Overlay::default()
    };
    assert_eq!(secrets_kept(&with_overlay(overlay)), ["SECRET-0"]);
}
