//! Hold-ups whose evidence is in other objects than a workload's Pods, as real controllers write it.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::causes::{job, template};
use crate::common::Run;
use crate::plane::Plane;
use crate::process::{eventually, expect};

/// As it will look in 10 minutes, if nothing changes.
fn why(plane: &Plane, arguments: &[&str]) -> Run {
    let later = (Timestamp::now() + SignedDuration::from_mins(10)).to_string();
    let arguments = [&["why", "--now", &later], arguments].concat();
    plane.jobcond(&arguments).finish()
}

/// Asks until the workload is stuck, and one of its causes has this name and these words.
fn await_stuck(plane: &Plane, object: &str, name: &str, words: &str) {
    eventually(words, || {
        let run = why(plane, &[object]);
        assert_eq!(run.stderr, "");
        let line = run.json_lines().remove(0);
        let is_it = |it: &Value| it["cause"] == name && it["message"].to_string().contains(words);
        let has_it = line["causes"].as_array().unwrap().iter().any(is_it);
        (has_it && line["standing"] == "stuck").then_some(())
    });
}

fn rollout(kind: &str, name: &str, replicas: u32, mut pods: Value) -> Value {
    pods["metadata"]["labels"] = json!({"app": name});
    let spec =
        json!({"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": pods});
    json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

#[test]
fn a_claim_that_cannot_be_bound_and_a_missing_claim_template_are_named() {
    let plane = Plane::shared_full();
    let spec = json!({"storageClassName": "fast", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    plane.create(&json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": spec}));
    let mut load = job("load", 1);
    load["spec"]["template"]["spec"]["volumes"] =
        json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]);
    plane.create(&load);
    let mut train = job("train", 1);
    train["spec"]["template"]["spec"]["resourceClaims"] =
        json!([{"name": "gpu", "resourceClaimTemplateName": "a100"}]);
    plane.create(&train);

    let words = "PersistentVolumeClaim data: storageclass.storage.k8s.io";
    await_stuck(&plane, "job/load", "Retrying", words);
    await_stuck(&plane, "job/train", "ResourceClaim", "a100");
}

#[test]
fn a_refused_replica_set_is_named() {
    let plane = Plane::shared_full();
    let none = "count/replicasets.apps=0";
    plane.kubectl(&["create", "quota", "none", "--hard", none]);
    eventually("the quota's status", || {
        let quota = plane.get(&["quota/none"]);
        quota["status"]["used"].as_object().map(drop)
    });
    plane.create(&rollout("Deployment", "web", 1, template(0)));
    await_stuck(&plane, "deploy/web", "QuotaExceeded", none);
}

#[test]
fn a_pod_that_a_finalizer_holds_is_named() {
    let plane = Plane::shared_full();
    let mut pods = template(0);
    pods["metadata"] = json!({"finalizers": ["shop.example/backup"]});
    plane.create(&rollout("StatefulSet", "db", 1, pods));
    plane.kubectl(&["wait", "--for=create", "pod/db-0"]);
    plane.kubectl(&["delete", "pod/db-0", "--wait=false", "--force"]);
    await_stuck(&plane, "sts/db", "Terminating", "shop.example/backup");
}

#[test]
fn a_survey_shows_a_stuck_deployment_and_no_healthy_one() {
    let plane = Plane::shared_full();
    plane.create(&rollout("Deployment", "idle", 0, template(0)));
    plane.kubectl(&["rollout", "status", "deploy/idle"]);
    expect(&why(&plane, &[]), 0, &[], "there are no jobs");

    plane.create(&rollout("Deployment", "big", 1, template(64)));
    await_stuck(&plane, "deploy/big", "Unschedulable", "Insufficient cpu");
    let run = why(&plane, &["-A"]);
    let mut lines = run.json_lines();
    lines.retain(|it| it["namespace"] == *plane.namespace);
    assert!(
        lines.len() == 1 && lines[0]["name"] == "big" && run.stderr.is_empty(),
        "{run:#?}"
    );
}
