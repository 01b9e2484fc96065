//! `jobcond wait` on pipes, and on a scripted API server on loopback.
#![cfg(feature = "cli")]

mod kubectl_for;
#[cfg(feature = "kube")]
pub mod mock;
#[cfg(unix)]
mod signals;
mod stream;
mod tracker;

use serde_json::{Value, json};

/// A Job with this true condition, or with none for `""`.
fn job(name: &str, condition: &str) -> Value {
    let conditions =
        json!([{"type": condition, "status": "True", "reason": "Why", "message": "Because"}]);
    json!({
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name, "uid": name, "resourceVersion": "7"},
        "status": if condition.is_empty() { json!({"active": 2}) } else { json!({"conditions": conditions}) },
    })
}

/// A Deployment that has its two new Pods, of which this many are ready.
fn deployment(ready: u32) -> Value {
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "uid": "web", "resourceVersion": "7", "generation": 1},
        "spec": {"replicas": 2},
        "status": {"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2, "readyReplicas": ready, "availableReplicas": ready},
    })
}

/// An object of a kind with no rule, whose condition `Ready` has this status.
fn render(ready: Option<&str>) -> Value {
    let metadata = json!({"name": "intro", "uid": "intro", "resourceVersion": "7"});
    let mut render =
        json!({"apiVersion": "films.example/v1", "kind": "Render", "metadata": metadata});
    if let Some(status) = ready {
        render["status"] = json!({"conditions": [{"type": "Ready", "status": status}]});
    }
    render
}

fn deleting(mut object: Value) -> Value {
    object["metadata"]["deletionTimestamp"] = json!("2026-01-01T00:00:00Z");
    object["metadata"]["finalizers"] = json!(["example.com/keep"]);
    object
}

fn event(type_: &str, object: Value) -> Value {
    json!({"type": type_, "object": object})
}
