//! `jobcond wait` on pipes, and on a scripted API server on loopback.
#![cfg(feature = "cli")]

mod kubectl_for;
#[cfg(feature = "kube")]
mod mock;
#[cfg(unix)]
mod signals;
mod stream;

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

fn event(type_: &str, object: Value) -> Value {
    json!({"type": type_, "object": object})
}
