//! A monitor looks again when time alone changes a cause, and seldom otherwise.

use std::cell::Cell;
use std::time::{Duration, SystemTime};

use jobcond::causes::ObjectId;
use jobcond::diagnosis::{Diagnosis, Handle, Interest, Judge, Monitor, Update};
use jobcond::objects::Object;
use jobcond::{Document, Limits, RuleSet};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::objects::*;
use crate::testing::seeded;

/// A monitor of one Job.
struct Watch {
    monitor: Monitor,
    job: ObjectId,
    handles: Vec<(Value, Handle)>,
    latest: Option<Diagnosis>,
}

impl Watch {
    fn of(job: &Value, related: &[Value]) -> Self {
        let judge = Judge::new(RuleSet::builtin());
        let mut monitor = Monitor::new(&judge, &Limits::default());
        let handle = add(&mut monitor, job, None);
        monitor.follow(handle, Interest::Always, &judge);
        let mut watch = Self {
            monitor,
            job: handle.object().unwrap(),
            handles: vec![(job["metadata"]["uid"].clone(), handle)],
            latest: None,
        };
        related.iter().for_each(|it| watch.put(it));
        watch
    }

    fn put(&mut self, object: &Value) {
        let uid = &object["metadata"]["uid"];
        let held = self.handles.iter().find(|it| it.0 == *uid).map(|it| it.1);
        let handle = add(&mut self.monitor, object, held);
        self.handles.push((uid.clone(), handle));
    }

    /// Whether the Job was diagnosed again.
    fn go_to(&mut self, now: SystemTime) -> bool {
        self.monitor.pass_time(now);
        self.monitor.start_round(now);
        let mut has_looked = false;
        while let Some(update) = self.monitor.next_update(now) {
            let Update::Diagnosed(_, diagnosis) = update else {
                panic!("{update:?}");
            };
            (self.latest, has_looked) = (Some(diagnosis), true);
        }
        has_looked
    }

    /// With nothing remembered.
    fn afresh(&self, now: SystemTime) -> Diagnosis {
        let all = self.monitor.diagnose_among(&[self.job], |_, _| true, now);
        all.into_iter().next().unwrap()
    }
}

fn add(monitor: &mut Monitor, object: &Value, held: Option<Handle>) -> Handle {
    let json = object.to_string();
    let object = Object::new(Document::parse(json.as_bytes()).unwrap());
    monitor.add(&object, held).unwrap()
}

fn active_job() -> Value {
    job().status(json!({"active": 1, "startTime": at(0)}))
}

fn readiness(is_ready: bool, seconds: u64) -> Value {
    let status = if is_ready { "True" } else { "False" };
    let conditions = ["Ready", "ContainersReady"].map(|it| condition(it, status, "", "", seconds));
    json!({"conditions": conditions})
}

fn healthy_pod(name: &str) -> Value {
    pod_with(name, "Running", &[running("main", 5)]).status(readiness(true, 5))
}

fn starting_pod(name: &str) -> Value {
    pod_with(name, "Pending", &[waiting("ContainerCreating", "")]).status(readiness(false, 1))
}

/// It exited three times, last at 100.
fn restarted_pod(name: &str, container: Value) -> Value {
    let container = container.with(json!({"restartCount": 3, "lastState": exit("Error", 1, 100)}));
    pod_with(name, "Running", &[container]).spec(json!({"restartPolicy": "OnFailure"}))
}

/// The seconds of an hour at which the Job is looked at again, though nothing changes.
fn wake_ups(job: &Value, related: &[Value], start: u64) -> Vec<u64> {
    let mut watch = Watch::of(job, related);
    let mut look = |second| watch.go_to(time(second) + Duration::from_millis(500));
    assert!(look(start));
    (start + 1..start + 3600).filter(|&it| look(it)).collect()
}

#[test]
fn an_hour_takes_few_looks() {
    let server = healthy_pod("a").spec(json!({"restartPolicy": "Always"}));
    let no_image = pod_with("a", "Pending", &[waiting("ImagePullBackOff", "")]);
    let backing_off = restarted_pod("a", waiting("CrashLoopBackOff", ""));
    // At 91 a start is slow, at 120 an unready Pod's Node is wanted, and at 248 a run has outlived the last.
    let cases: [(&str, Value, u64, &[u64]); 7] = [
        ("healthy", healthy_pod("a"), 5, &[]),
        ("server", server, 5, &[]),
        ("starting", starting_pod("a"), 1, &[91, 120]),
        ("unschedulable", unschedulable_pod("a"), 1, &[91]),
        ("no image", no_image, 5, &[91, 120]),
        ("backing off", backing_off, 100, &[120]),
        (
            "restarted",
            restarted_pod("a", running("main", 140)),
            140,
            &[248],
        ),
    ];
    let expected = cases.each_ref().map(|it| (it.0, it.3.to_vec()));
    let found = cases.map(|(name, pod, start, _)| (name, wake_ups(&active_job(), &[pod], start)));
    assert_eq!(found, expected);
    let failed = [failed_pod("a", "Error", 1, 499)];
    assert_eq!(
        wake_ups(&failed_job("BackoffLimitExceeded"), &failed, 500),
        [0; 0]
    );
}

/// A version of the Job, of one of its two Pods or of their Node, or an Event.
fn change() -> impl Strategy<Value = Value> {
    let mut objects = vec![
        active_job(),
        job(),
        job().metadata(json!({"generation": 1})),
        failed_job("DeadlineExceeded"),
        failed_job("BackoffLimitExceeded"),
        event(&job(), "FailedSync", "no luck", 20),
    ];
    for status in ["True", "Unknown"] {
        let node = object("v1", "Node", "n").metadata(json!({"namespace": null}));
        objects.push(node.status(json!({"conditions": [condition("Ready", status, "", "", 30)]})));
    }
    for name in ["a", "b"] {
        let unplaced = pod(name).spec(json!({"nodeName": null}));
        let unready = running("main", 5).with(json!({"ready": false}));
        let probed = json!({"restartPolicy": "Always", "containers": [{"name": "main", "readinessProbe": {}}]});
        let silent = [("Ready", "False"), ("ContainersReady", "True")];
        let silent = silent.map(|(type_, status)| condition(type_, status, "", "", 30));
        let with_other = |exit_code| {
            let containers = [exited("main", "Error", exit_code, 50), running("other", 5)];
            pod_with(name, "Running", &containers)
        };
        objects.extend([
            healthy_pod(name),
            healthy_pod(name).deleted(40),
            healthy_pod(name).status(json!({"conditions": silent})),
            starting_pod(name),
            unschedulable_pod(name),
            unschedulable_pod(name).status(json!({"nominatedNodeName": "n"})),
            unplaced,
            restarted_pod(name, running("main", 140)),
            pod_with(name, "Running", &[unready]).spec(probed),
            with_other(0),
            with_other(1),
            failed_pod(name, "OOMKilled", 137, 60),
            event(&pod(name), "TriggeredScaleUp", "a node is coming", 10),
            event(&pod(name), "FailedMount", "no volume", 10),
            container_event(&pod(name), "Pulling", "Pulling image", 20),
            container_event(&pod(name), "Unhealthy", "Readiness probe failed", 20),
        ]);
    }
    select(objects)
}

#[test]
fn a_monitor_says_what_a_fresh_diagnosis_says() {
    let changed_by_time = Cell::new(0);
    let pause = prop_oneof![
        (0..40u64).prop_map(|it| it * 1000),
        0..200_000u64,
        0..3_000_000u64
    ];
    let step = (prop::option::weighted(0.4, change()), pause);
    let first = prop::collection::vec(change(), 2..5);
    proptest!(seeded(50), |(first in first, steps in prop::collection::vec(step, 12))| {
        let mut watch = Watch::of(&active_job(), &first);
        let mut now = time(10);
        watch.go_to(now);
        for (change, pause) in steps {
            let before = watch.latest.clone().unwrap();
            change.iter().for_each(|it| watch.put(it));
            now += Duration::from_millis(pause);
            watch.go_to(now);
            let (latest, fresh) = (watch.latest.as_ref().unwrap(), watch.afresh(now));
            prop_assert_eq!((latest.standing, &latest.causes), (fresh.standing, &fresh.causes));
            let is_news = change.is_none() && before.causes != fresh.causes;
            changed_by_time.set(changed_by_time.get() + u32::from(is_news));
        }
    });
    assert!(changed_by_time.get() > 5, "{changed_by_time:?}");
}
