//! Objects as of the time at which a live cluster's clock starts.

use serde_json::{Value, json};

pub use crate::causes::objects::*;

/// Too young to be slow.
pub fn new_job(name: &str) -> Value {
    let job = object("batch/v1", "Job", name).created(1000);
    job.spec(json!({"parallelism": 1, "backoffLimit": 6}))
}

pub fn ended(workload: Value, type_: &str, reason: &str) -> Value {
    workload.status(json!({"conditions": [condition(type_, "True", reason, "", 1000)]}))
}

pub fn completed(job: Value) -> Value {
    ended(job, "Complete", "CompletionsReached")
}

pub fn failed(job: Value) -> Value {
    ended(job, "Failed", "BackoffLimitExceeded")
}

pub fn ready_pod(name: &str) -> Value {
    let ready = json!({"conditions": [condition("Ready", "True", "", "", 5)]});
    pod_with(name, "Running", &[running("main", 2)]).status(ready)
}

pub fn creating_pod(name: &str) -> Value {
    pod_with(name, "Pending", &[waiting("ContainerCreating", "")])
}

pub fn pulling_pod(name: &str) -> Value {
    pod_with(name, "Pending", &[waiting("ErrImagePull", "no such image")])
}

pub fn labelled(object: Value, team: &str) -> Value {
    object.metadata(json!({"labels": {"team": team}}))
}

pub fn in_namespace(object: Value, namespace: &str) -> Value {
    let uid = format!(
        "{namespace}-{}",
        object["metadata"]["uid"].as_str().unwrap()
    );
    object.metadata(json!({"namespace": namespace, "uid": uid}))
}

pub fn deployment(name: &str, ready: u32) -> Value {
    let status = json!({
        "observedGeneration": 1, "replicas": 1, "updatedReplicas": 1,
        "readyReplicas": ready, "availableReplicas": ready,
    });
    let deployment = object("apps/v1", "Deployment", name).created(1000);
    let deployment = deployment.metadata(json!({"generation": 1}));
    deployment.spec(json!({"replicas": 1})).status(status)
}

pub fn replica_set(deployment: &Value) -> Value {
    let name = format!("{}-1", deployment["metadata"]["name"].as_str().unwrap());
    let set = object("apps/v1", "ReplicaSet", &name).created(1000);
    set.owned_by(deployment)
}

pub fn job_set(name: &str) -> Value {
    object("jobset.x-k8s.io/v1alpha2", "JobSet", name).created(1000)
}

pub fn tf_job(name: &str) -> Value {
    object("kubeflow.org/v1", "TFJob", name).created(1000)
}

/// Runs the cases side by side, as each mostly waits.
pub fn in_parallel<T: Send>(cases: impl IntoIterator<Item = T>, test: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| test(case));
        }
    });
}
