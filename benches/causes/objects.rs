//! Writes objects with the fields that `kubectl get -o json` shows of them.

use serde_json::{Value, json};

const CREATED: &str = "2026-01-01T12:00:00Z";
const STARTED: &str = "2026-01-01T12:00:05Z";
const EXITED: &str = "2026-01-01T12:20:00Z";
const FAILED: &str = "2026-01-01T12:20:03Z";
const IMAGE: &str = "registry.example.com/research/trainer:2.14.0";
const NO_NODE: &str =
    "0/120 nodes are available: 8 node(s) had untolerated taint, 112 Insufficient nvidia.com/gpu.";

pub struct Identity {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub uid: String,
}

/// What happens to all the Pods of a workload.
#[derive(Clone, Copy)]
pub enum Fate {
    Healthy,
    Unschedulable,
    ImagePull,
    OutOfMemory,
    Crashed,
}

impl Fate {
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Self::Healthy => None,
            Self::Unschedulable => Some("Unschedulable"),
            Self::ImagePull => Some("ImagePull"),
            Self::OutOfMemory => Some("OutOfMemory"),
            Self::Crashed => Some("ContainerFailed"),
        }
    }

    /// The reason and the message of each of a Pod's Events.
    pub fn events(self) -> [(&'static str, &'static str); 4] {
        let scheduled = ("Scheduled", "Successfully assigned the Pod to gpu-node-017");
        match self {
            Self::Unschedulable => [("FailedScheduling", NO_NODE); 4],
            Self::ImagePull => [
                scheduled,
                ("Pulling", "Pulling image \"trainer:2.14.0\""),
                (
                    "Failed",
                    "Failed to pull image \"trainer:2.14.0\": not found",
                ),
                ("BackOff", "Back-off pulling image \"trainer:2.14.0\""),
            ],
            Self::Healthy | Self::OutOfMemory | Self::Crashed => [
                scheduled,
                (
                    "Pulled",
                    "Container image \"trainer:2.14.0\" already present on machine",
                ),
                ("Created", "Created container: main"),
                ("Started", "Started container main"),
            ],
        }
    }
}

pub fn job_set(identity: &Identity, jobs: usize, pods: usize) -> String {
    let mut job_set = object(identity, None);
    let template = json!({"spec": job_spec(pods)});
    job_set["spec"] =
        json!({"replicatedJobs": [{"name": "workers", "replicas": jobs, "template": template}]});
    job_set["status"] =
        json!({"replicatedJobsStatus": [{"name": "workers", "active": jobs}], "restarts": 0});
    job_set.to_string()
}

pub fn job(identity: &Identity, owner: Option<&Identity>, pods: usize, fate: Fate) -> String {
    let mut job = object(identity, owner);
    job["spec"] = job_spec(pods);
    job["status"] = match fate {
        Fate::Healthy | Fate::Unschedulable | Fate::ImagePull => {
            json!({"startTime": CREATED, "active": pods, "terminating": 0})
        }
        Fate::OutOfMemory | Fate::Crashed => {
            let conditions = ["FailureTarget", "Failed"].map(|type_| {
                json!({"type": type_, "status": "True", "lastTransitionTime": FAILED,
                    "reason": "BackoffLimitExceeded", "message": "Job has reached the specified backoff limit"})
            });
            json!({"startTime": CREATED, "failed": pods, "conditions": conditions})
        }
    };
    job.to_string()
}

pub fn pod(identity: &Identity, job: &Identity, fate: Fate) -> String {
    let exit = |code: u8, reason: &str| json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": STARTED, "finishedAt": EXITED}});
    let mut pod = object(identity, Some(job));
    pod["metadata"]["labels"] = json!({
        "batch.kubernetes.io/controller-uid": job.uid, "batch.kubernetes.io/job-name": job.name,
        "controller-uid": job.uid, "job-name": job.name,
    });
    pod["spec"] = pod_spec();
    pod["status"] = match fate {
        Fate::Healthy => pod_status("Running", json!({"running": {"startedAt": STARTED}})),
        Fate::ImagePull => pod_status(
            "Pending",
            json!({"waiting": {"reason": "ImagePullBackOff"}}),
        ),
        Fate::OutOfMemory => pod_status("Failed", exit(137, "OOMKilled")),
        Fate::Crashed => pod_status("Failed", exit(1, "Error")),
        Fate::Unschedulable => json!({"phase": "Pending", "qosClass": "Burstable", "conditions": [{
            "type": "PodScheduled", "status": "False", "lastTransitionTime": CREATED,
            "reason": "Unschedulable", "message": NO_NODE,
        }]}),
    };
    if !matches!(fate, Fate::Unschedulable) {
        pod["spec"]["nodeName"] = json!("gpu-node-017");
    }
    pod.to_string()
}

pub fn event(identity: &Identity, about: &Identity, reason: &str, message: &str) -> String {
    let mut event = object(identity, None);
    event["involvedObject"] = reference(about);
    event["involvedObject"]["namespace"] = json!(about.namespace);
    if about.kind == "Pod" && !reason.contains("Schedul") {
        event["involvedObject"]["fieldPath"] = json!("spec.containers{main}");
    }
    let is_warning = reason.starts_with("Failed");
    for (key, value) in [
        ("type", if is_warning { "Warning" } else { "Normal" }),
        ("reason", reason),
        ("message", message),
        ("firstTimestamp", STARTED),
        ("lastTimestamp", STARTED),
        ("reportingComponent", "kubelet"),
        ("reportingInstance", "gpu-node-017"),
    ] {
        event[key] = json!(value);
    }
    event["count"] = json!(1);
    event["source"] = json!({"component": "kubelet", "host": "gpu-node-017"});
    event.to_string()
}

fn object(identity: &Identity, owner: Option<&Identity>) -> Value {
    let mut metadata = json!({
        "name": identity.name, "namespace": identity.namespace, "uid": identity.uid,
        "resourceVersion": "48211907", "creationTimestamp": CREATED,
    });
    if let Some(owner) = owner {
        let mut owner = reference(owner);
        owner["controller"] = json!(true);
        metadata["ownerReferences"] = json!([owner]);
    }
    json!({"apiVersion": identity.api_version, "kind": identity.kind, "metadata": metadata})
}

fn reference(to: &Identity) -> Value {
    json!({"apiVersion": to.api_version, "kind": to.kind, "name": to.name, "uid": to.uid})
}

fn job_spec(pods: usize) -> Value {
    json!({
        "completions": pods, "parallelism": pods, "backoffLimit": pods - 1, "suspend": false,
        "completionMode": "NonIndexed", "template": {"spec": pod_spec()},
    })
}

fn pod_spec() -> Value {
    let env = ["DATASET", "CHECKPOINTS", "METRICS", "CACHE"].map(
        |name| json!({"name": name, "value": "s3://research-artifacts/experiments/2026/baseline"}),
    );
    let tolerations = ["not-ready", "unreachable"].map(|taint| {
        json!({"key": format!("node.kubernetes.io/{taint}"), "operator": "Exists",
            "effect": "NoExecute", "tolerationSeconds": 300})
    });
    json!({
        "containers": [{
            "name": "main", "image": IMAGE, "imagePullPolicy": "IfNotPresent", "env": env,
            "command": ["python", "-m", "trainer", "--epochs=40", "--batch-size=256"],
            "resources": {"limits": {"memory": "16Gi", "nvidia.com/gpu": "1"}, "requests": {"cpu": "4"}},
            "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
            "volumeMounts": [{"name": "kube-api-access", "readOnly": true,
                "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"}],
        }],
        "dnsPolicy": "ClusterFirst", "enableServiceLinks": true, "priority": 0, "restartPolicy": "Never",
        "schedulerName": "default-scheduler", "securityContext": {}, "serviceAccountName": "default",
        "terminationGracePeriodSeconds": 30, "tolerations": tolerations,
        "volumes": [{"name": "kube-api-access", "projected": {"defaultMode": 420, "sources": [
            {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
            {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
        ]}}],
    })
}

fn pod_status(phase: &str, state: Value) -> Value {
    let is_ready = phase == "Running";
    let conditions = [
        ("PodReadyToStartContainers", true),
        ("Initialized", true),
        ("Ready", is_ready),
        ("ContainersReady", is_ready),
        ("PodScheduled", true),
    ];
    let conditions = conditions.map(|(type_, holds)| {
        let status = if holds { "True" } else { "False" };
        json!({"type": type_, "status": status, "lastProbeTime": null, "lastTransitionTime": STARTED})
    });
    json!({
        "phase": phase, "conditions": conditions, "startTime": CREATED, "qosClass": "Burstable",
        "hostIP": "10.0.4.17", "podIP": "10.244.17.52",
        "containerStatuses": [{
            "name": "main", "image": IMAGE, "ready": is_ready, "started": is_ready, "restartCount": 0,
            "imageID": format!("{IMAGE}@sha256:{}", "9f".repeat(32)),
            "containerID": format!("containerd://{}", "4c".repeat(32)),
            "state": state, "lastState": {},
        }],
    })
}
