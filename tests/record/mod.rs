//! Recordings, and `jobcond why` on their files. tests/watch/record.rs has the commands that write them.

#[cfg(feature = "cli")]
mod command;
mod evidence;
mod succession;

use std::time::SystemTime;

use jobcond::causes::Evidence;
use jobcond::diagnosis::{Judge, Recording};
use jobcond::objects::{self, Object};
use jobcond::{Diagnosis, Document, RuleSet, Standing};
use serde_json::{Value, json};

use crate::causes::objects::*;

fn judge() -> Judge {
    Judge::new(RuleSet::builtin())
}

/// Some may be watch events.
fn watched(items: &[Value]) -> Evidence {
    let json = Value::from(items).to_string();
    let mut evidence = Evidence::new();
    for object in objects::open(&Document::parse(json.as_bytes()).unwrap()) {
        evidence.add(&object.unwrap()).unwrap();
    }
    evidence
}

fn gone(object: Value) -> Value {
    json!({"type": "DELETED", "object": object})
}

fn diagnose_first(judge: &Judge, evidence: &Evidence, seconds: u64) -> Diagnosis {
    let (id, _) = evidence.objects().next().unwrap();
    let mut found = judge.diagnose_each(&[id], evidence, time(seconds));
    found.workloads.remove(0)
}

/// Of the first of the objects.
fn recording_by(judge: &Judge, items: &[Value], seconds: u64) -> Recording {
    let evidence = watched(items);
    let diagnosis = diagnose_first(judge, &evidence, seconds);
    Recording::new(&diagnosis, &evidence, judge.rules(), time(seconds))
}

fn recording(items: &[Value], seconds: u64) -> Recording {
    recording_by(&judge(), items, seconds)
}

fn text(recording: &Recording) -> String {
    recording.to_json(usize::MAX).unwrap()
}

fn read(json: &str) -> Recording {
    Recording::read(&Object::new(Document::parse(json.as_bytes()).unwrap())).unwrap()
}

fn all_said(diagnosis: &Diagnosis) -> Value {
    let fallbacks = Vec::from_iter(diagnosis.causes.iter().map(|it| it.is_fallback()));
    json!([diagnosis, diagnosis.schedule, fallbacks])
}

/// Records each workload, and checks that both its answer and its evidence say the same when read back.
/// Gives how many there were.
#[track_caller]
pub fn check_round_trip(rules: &RuleSet, evidence: &Evidence, now: SystemTime) -> usize {
    let judge = Judge::new(rules.clone());
    let workloads = judge.diagnose(evidence, now).workloads;
    for diagnosis in &workloads {
        let json = text(&Recording::new(diagnosis, evidence, rules, now));
        let stored = read(&json);
        assert_eq!(all_said(&stored.answer()), all_said(diagnosis), "{json}");
        let again = stored.judge_again(&judge, None);
        assert_eq!(all_said(&again), all_said(diagnosis), "{json}");
        assert_eq!(again.causes, diagnosis.causes, "{json}");
    }
    workloads.len()
}

fn stuck_job() -> Vec<Value> {
    let pod = unschedulable_pod("p");
    vec![job(), event(&pod, "FailedScheduling", "no room", 1), pod]
}

fn job_out_of_memory(pods: usize) -> Vec<Value> {
    let pods = (0..pods).map(|it| failed_pod(&format!("p{it}"), "OOMKilled", 137, 400));
    Vec::from_iter([failed_job("BackoffLimitExceeded")].into_iter().chain(pods))
}
