//! Holds the cases of the other tests to the same causes on just what a monitor keeps of their objects.

use std::sync::{LazyLock, Mutex};

use jobcond::causes::Cause;
use jobcond::diagnosis::{Judge, Monitor};
use jobcond::objects::Object;
use jobcond::{Document, Limits, RuleSet};
use serde_json::Value;

use super::objects::{evidence, options, time};

/// One object at a time, so that no case meets another's namesakes.
fn kept_by(monitor: &mut Monitor, whole: &Value) -> Value {
    let json = whole.to_string();
    let object = Object::new(Document::parse(json.as_bytes()).unwrap());
    let handle = monitor.add(&object, None).unwrap();
    let kept = handle.object().map(|id| {
        let kept = monitor.evidence().get(id).unwrap();
        serde_json::from_slice(kept.document().as_bytes()).unwrap()
    });
    monitor.release(handle);
    monitor.start_round(time(1000));
    assert!(monitor.next_update(time(1000)).is_none());
    assert_eq!(monitor.evidence().objects().count(), 0);

    let mut kept = kept.unwrap_or_else(|| whole.clone());
    // The monitor has it beside the text.
    if let Some(version) = whole["metadata"].get("resourceVersion") {
        kept["metadata"]["resourceVersion"] = version.clone();
    }
    kept
}

fn monitor_of(rules: &RuleSet) -> Monitor {
    Monitor::new(&Judge::new(rules.clone()), &Limits::default())
}

/// `rules` are the built-in ones if there are none.
#[track_caller]
pub fn check(rules: Option<&RuleSet>, workload: &Value, related: &[Value], expected: &[Cause]) {
    static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::builtin_with(&options()));
    static MONITOR: LazyLock<Mutex<Monitor>> = LazyLock::new(|| monitor_of(&RULES).into());
    let keep_all = |monitor: &mut Monitor| {
        let related: Vec<_> = related.iter().map(|it| kept_by(monitor, it)).collect();
        (kept_by(monitor, workload).to_string(), related)
    };
    let (json, related) = match rules {
        Some(rules) => keep_all(&mut monitor_of(rules)),
        None => keep_all(&mut MONITOR.lock().unwrap()),
    };

    let rules = rules.unwrap_or(&RULES);
    let workload = Object::new(Document::parse(json.as_bytes()).unwrap());
    let verdict = rules.verdict(workload.document()).unwrap();
    let found = rules.causes_of(&workload, &verdict, &evidence(&related));
    assert_eq!(found.unwrap(), expected, "on trimmed objects");
}
