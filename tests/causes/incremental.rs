//! Holds the cases of the other tests to the same causes from a monitor, whichever object comes last.

use std::sync::{LazyLock, Mutex};
use std::time::SystemTime;

use jobcond::causes::Cause;
use jobcond::diagnosis::{Handle, Interest, Judge, Monitor, Update};
use jobcond::objects::Object;
use jobcond::{Document, Limits, RuleSet};
use serde_json::Value;

use super::objects::{options, time};

/// Beyond this, a case has many Pods that are alike.
const MOST_OBJECTS: usize = 10;

static JUDGE: LazyLock<Judge> = LazyLock::new(|| Judge::new(RuleSet::builtin_with(&options())));

fn add(monitor: &mut Monitor, object: &Value) -> Handle {
    let json = object.to_string();
    let object = Object::new(Document::parse(json.as_bytes()).unwrap());
    monitor.add(&object, None).unwrap()
}

/// The causes, if the workload was due.
fn round(monitor: &mut Monitor, now: SystemTime) -> Option<Vec<Cause>> {
    monitor.pass_time(now);
    monitor.start_round(now);
    let updates = std::iter::from_fn(|| monitor.next_update(now));
    let causes = updates.filter_map(|update| match update {
        Update::Diagnosed(_, diagnosis) => Some(diagnosis.causes),
        _ => None,
    });
    causes.last()
}

/// The last word on a workload that is diagnosed with `early` at `start`, and is then given `late`.
fn causes(workload: &Value, early: &[Value], start: SystemTime, late: &[Value]) -> Vec<Cause> {
    static MONITOR: LazyLock<Mutex<Monitor>> =
        LazyLock::new(|| Monitor::new(&JUDGE, &Limits::default()).into());
    let monitor = &mut MONITOR.lock().unwrap();
    let own = add(monitor, workload);
    monitor.follow(own, Interest::Always, &JUDGE);
    let mut handles = Vec::from_iter(early.iter().map(|it| add(monitor, it)));
    let first = round(monitor, start);
    handles.extend(late.iter().map(|it| add(monitor, it)));
    let last = round(monitor, time(1000)).or(first);

    monitor.unfollow(own.object().unwrap());
    for handle in handles.into_iter().chain([own]) {
        monitor.release(handle);
    }
    round(monitor, time(1000));
    round(monitor, time(1000));
    assert_eq!(monitor.evidence().objects().count(), 0);
    last.unwrap()
}

#[track_caller]
pub fn check(workload: &Value, related: &[Value], expected: &[Cause]) {
    let found = causes(workload, related, time(0), &[]);
    assert_eq!(found, expected, "after time has passed");
    for index in (0..related.len()).take(MOST_OBJECTS) {
        let mut early = related.to_vec();
        let late = [early.remove(index)];
        let found = causes(workload, &early, time(1000), &late);
        assert_eq!(found, expected, "with this last: {}", late[0]);
    }
}
