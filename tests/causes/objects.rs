//! Small objects to find causes in. Times are seconds after noon, and it is now 1000.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::time::{Duration, SystemTime};

use jobcond::causes::{Cause, CauseRules, Evidence};
use jobcond::objects::Object;
use jobcond::{Document, Options, RuleSet};
use serde_json::{Value, json};

const NOON: u64 = 1_767_268_800;
pub const NOW: &str = "2026-01-01T12:16:40Z";

pub fn time(seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(NOON + seconds)
}

pub fn at(seconds: u64) -> String {
    format!("2026-01-01T12:{:02}:{:02}Z", seconds / 60, seconds % 60)
}

pub trait Patch {
    /// A JSON merge patch.
    fn with(self, patch: Value) -> Value;
    fn status(self, status: Value) -> Value;
    fn spec(self, spec: Value) -> Value;
    fn metadata(self, metadata: Value) -> Value;
    fn created(self, seconds: u64) -> Value;
    /// Its deletion began then, with the usual grace period.
    fn deleted(self, seconds: u64) -> Value;
    fn owned_by(self, owner: &Value) -> Value;
}

impl Patch for Value {
    fn with(mut self, patch: Value) -> Value {
        let (Some(own), Some(members)) = (self.as_object_mut(), patch.as_object()) else {
            return patch;
        };
        for (key, value) in members {
            let earlier = own.remove(key).unwrap_or_default();
            if !value.is_null() {
                own.insert(key.clone(), earlier.with(value.clone()));
            }
        }
        self
    }

    fn status(self, status: Value) -> Value {
        self.with(json!({"status": status}))
    }

    fn spec(self, spec: Value) -> Value {
        self.with(json!({"spec": spec}))
    }

    fn metadata(self, metadata: Value) -> Value {
        self.with(json!({"metadata": metadata}))
    }

    fn created(self, seconds: u64) -> Value {
        self.metadata(json!({"creationTimestamp": at(seconds)}))
    }

    fn deleted(self, seconds: u64) -> Value {
        self.metadata(
            json!({"deletionTimestamp": at(seconds + 30), "deletionGracePeriodSeconds": 30}),
        )
    }

    fn owned_by(self, owner: &Value) -> Value {
        self.metadata(json!({"ownerReferences": [reference(owner)]}))
    }
}

fn reference(object: &Value) -> Value {
    let metadata = &object["metadata"];
    json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "name": metadata["name"], "uid": metadata["uid"]})
}

pub fn object(api_version: &str, kind: &str, name: &str) -> Value {
    let metadata = json!({"name": name, "namespace": "one", "uid": format!("{kind}-{name}")});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}).created(0)
}

pub fn condition(type_: &str, status: &str, reason: &str, message: &str, seconds: u64) -> Value {
    json!({"type": type_, "status": status, "reason": reason, "message": message, "lastTransitionTime": at(seconds)})
}

pub fn job() -> Value {
    object("batch/v1", "Job", "etl").spec(json!({"parallelism": 1, "backoffLimit": 6}))
}

/// It began to fail at 500.
pub fn failed_job(reason: &str) -> Value {
    let conditions = ["FailureTarget", "Failed"].map(|it| condition(it, "True", reason, "", 500));
    job().status(json!({"conditions": conditions}))
}

/// One of the Job's, on a node.
pub fn pod(name: &str) -> Value {
    let spec = json!({"restartPolicy": "Never", "nodeName": "n", "containers": [{"name": "main"}]});
    let status = json!({"phase": "Pending", "startTime": at(1)});
    let pod = object("v1", "Pod", name).owned_by(&job());
    pod.spec(spec).status(status)
}

pub fn pod_with(name: &str, phase: &str, containers: &[Value]) -> Value {
    pod(name).status(json!({"phase": phase, "containerStatuses": containers}))
}

pub fn unschedulable_pod(name: &str) -> Value {
    let no_node = condition("PodScheduled", "False", "Unschedulable", "no room", 1);
    let pod = pod(name).spec(json!({"nodeName": null}));
    pod.status(json!({"conditions": [no_node]}))
}

pub fn failed_pod(name: &str, reason: &str, exit_code: i32, seconds: u64) -> Value {
    pod_with(
        name,
        "Failed",
        &[exited("main", reason, exit_code, seconds)],
    )
}

pub fn waiting(reason: &str, message: &str) -> Value {
    json!({"name": "main", "ready": false, "state": {"waiting": {"reason": reason, "message": message}}})
}

pub fn running(name: &str, seconds: u64) -> Value {
    json!({"name": name, "ready": true, "started": true, "state": {"running": {"startedAt": at(seconds)}}})
}

pub fn exit(reason: &str, exit_code: i32, seconds: u64) -> Value {
    json!({"terminated": {"reason": reason, "exitCode": exit_code, "startedAt": at(2), "finishedAt": at(seconds)}})
}

pub fn exited(name: &str, reason: &str, exit_code: i32, seconds: u64) -> Value {
    json!({"name": name, "ready": false, "state": exit(reason, exit_code, seconds)})
}

pub fn event(about: &Value, reason: &str, message: &str, seconds: u64) -> Value {
    let name = format!(
        "{}.{reason}.{seconds}.{}",
        about["metadata"]["name"],
        message.len()
    );
    object("v1", "Event", &name).with(json!({
        "involvedObject": reference(about).with(json!({"namespace": "one"})),
        "type": if reason.contains("Fail") { "Warning" } else { "Normal" },
        "reason": reason,
        "message": message,
        "firstTimestamp": at(seconds),
        "lastTimestamp": at(seconds),
    }))
}

/// An Event about the container `main`.
pub fn container_event(pod: &Value, reason: &str, message: &str, seconds: u64) -> Value {
    event(pod, reason, message, seconds)
        .with(json!({"involvedObject": {"fieldPath": "spec.containers{main}"}}))
}

pub fn options() -> Options {
    Options::new().clock(|| time(1000))
}

pub fn evidence(related: &[Value]) -> Evidence {
    let mut evidence = Evidence::new();
    for object in related {
        let json = serde_json::to_vec_pretty(object).unwrap();
        let object = Object::new(Document::parse(&json).unwrap());
        evidence.add(&object).unwrap();
    }
    evidence
}

pub fn try_causes(
    rules: &CauseRules,
    workload: &Value,
    evidence: &Evidence,
) -> Result<Vec<Cause>, jobcond::Error> {
    let json = workload.to_string();
    let workload = Object::new(Document::parse(json.as_bytes())?);
    let verdict = RuleSet::builtin().verdict(workload.document())?;
    rules.causes(&workload, &verdict, evidence)
}

/// The built-in rules and causes, and over them those of a file.
#[cfg(feature = "yaml")]
pub fn rule_set(file: &str) -> RuleSet {
    let mut rules = RuleSet::builtin_with(&options());
    rules.merge(RuleSet::from_yaml(file, &options()).unwrap());
    rules
}

/// By a set's own rules and causes.
pub fn causes_by(rules: &RuleSet, workload: &Value, related: &[Value]) -> Vec<Cause> {
    let json = workload.to_string();
    let object = Object::new(Document::parse(json.as_bytes()).unwrap());
    let verdict = rules.verdict(object.document()).unwrap();
    let found = rules.causes_of(&object, &verdict, &evidence(related));
    let found = found.unwrap();
    super::trimming::check(Some(rules), workload, related, &found);
    found
}

pub fn rules() -> CauseRules {
    static RULES: std::sync::OnceLock<CauseRules> = std::sync::OnceLock::new();
    let compile = || CauseRules::builtin_with(&options());
    RULES.get_or_init(compile).clone()
}

pub fn causes(workload: &Value, related: &[Value]) -> Vec<Cause> {
    try_causes(&rules(), workload, &evidence(related)).unwrap()
}

/// As in `OutOfMemory x2 main 137; Evicted x1`.
pub fn outline(causes: &[Cause]) -> String {
    let outlines = causes.iter().map(|cause| {
        let mut words = vec![cause.name().to_owned(), format!("x{}", cause.count())];
        words.extend(cause.container().map(String::from));
        words.extend(cause.exit_code().map(|code| code.to_string()));
        words.join(" ")
    });
    outlines.collect::<Vec<_>>().join("; ")
}

/// Checks the outline, with the evidence in both orders, and gives the causes.
#[track_caller]
pub fn finds(workload: &Value, related: &[Value], expected: &str) -> Vec<Cause> {
    let reversed: Vec<_> = related.iter().rev().cloned().collect();
    assert_eq!(outline(&causes(workload, &reversed)), expected, "reversed");
    let found = causes(workload, related);
    assert_eq!(outline(&found), expected);
    let all = evidence(&[std::slice::from_ref(workload), related].concat());
    crate::record::check_round_trip(&RuleSet::builtin(), &all, time(1000));
    super::trimming::check(None, workload, related, &found);
    super::incremental::check(workload, related, &found);
    found
}
