//! Holds the manifests in deploy/ to the built-in rule files and to the crate. The cluster tests apply them.
#![cfg(feature = "yaml")]

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::Path;

use jobcond::{Limits, RuleSet, stream};
use serde_json::{Value, json};

fn documents(path: impl AsRef<Path>) -> Vec<Value> {
    let mut documents = Vec::new();
    stream::read(File::open(path).unwrap(), &Limits::default(), |frame| {
        documents.push(serde_json::from_slice(frame.document().as_bytes()).unwrap());
        Ok(ControlFlow::Continue(()))
    })
    .unwrap();
    documents
}

fn manifest(path: &str, kind: &str) -> Value {
    let mut documents = documents(path).into_iter();
    documents.find(|it| it["kind"] == kind).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// As in `jobs.batch`. Every built-in kind has a regular plural.
fn resource(group: &str, kind: &str) -> String {
    let kind = kind.to_lowercase();
    let plural = match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{stem}ies"),
        _ if kind.ends_with(['s', 'x']) || kind.ends_with("ch") => format!("{kind}es"),
        _ => format!("{kind}s"),
    };
    format!("{plural}.{group}")
}

fn resources_that_watch_may_list() -> BTreeSet<String> {
    let rules = RuleSet::builtin();
    let parts = rules.kinds().map(|it| &**it).filter(|it| it.is_part());
    let kinds = rules.surveyed_kinds().chain(parts);
    let kinds = kinds.filter(|it| !it.is_wildcard());
    let mut resources = BTreeSet::from_iter(kinds.map(|it| resource(it.group(), it.name())));
    resources.insert(resource("", "Event"));

    let named_by =
        |it: &Value| resource(it["group"].as_str().unwrap(), it["kind"].as_str().unwrap());
    for file in fs::read_dir("src/kubernetes/builtin").unwrap() {
        for rule in items(&documents(file.unwrap().path())[0]["rules"]) {
            resources.extend(items(&rule["waitsOn"]).map(named_by));
            // A schedule is listed as the owner of its runs.
            if !rule["evidenceFor"].is_null() || !rule["runs"].is_null() {
                resources.insert(named_by(rule));
            }
        }
    }
    resources
}

#[test]
fn the_role_grants_what_watch_may_list_and_no_more() {
    let mut granted = BTreeSet::new();
    for rule in items(&manifest("deploy/rbac.yaml", "ClusterRole")["rules"]) {
        assert_eq!(rule["verbs"], json!(["list", "watch"]));
        for group in items(&rule["apiGroups"]) {
            let name = |it: &Value| format!("{}.{}", it.as_str().unwrap(), group.as_str().unwrap());
            granted.extend(items(&rule["resources"]).map(name));
        }
    }
    let needed = resources_that_watch_may_list();
    let (lacking, needless) = (&needed - &granted, &granted - &needed);
    assert!(
        lacking.is_empty() && needless.is_empty(),
        "deploy/rbac.yaml lacks {lacking:?}, and has no need of {needless:?}"
    );
    assert!(!granted.contains("secrets.") && !granted.contains("configmaps."));
}

#[test]
fn the_image_has_the_version_of_the_crate() {
    let deployment = manifest("deploy/watch.yaml", "Deployment");
    assert_eq!(
        deployment["spec"]["template"]["spec"]["containers"][0]["image"],
        concat!("jobcond:", env!("CARGO_PKG_VERSION"))
    );
}
