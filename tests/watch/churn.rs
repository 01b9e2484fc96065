//! What came and went is not kept, but for the failures that explain something.

use serde_json::{Value, json};

use super::objects::*;
use super::watching::Watching;
use crate::process::Process;
use crate::wait::mock::cluster::Cluster;

/// Less than the least that could be kept of the Pods that pass.
const LIMIT: &str = "--limit document_bytes=30000";
const PODS: usize = 200;

fn name(number: usize) -> String {
    format!("{number:060}")
}

/// As the Pod ends. Some are another Job's, and some nobody's.
const ENDINGS: [fn(&str) -> Value; 5] = [
    |name| pod_with(name, "Succeeded", &[exited("main", "Completed", 0, 900)]),
    |name| failed_pod(name, "Error", 1, 900),
    |name| failed_pod(name, "Error", 1, 900).owned_by(&new_job("other")),
    |name| failed_pod(name, "Error", 1, 900).metadata(json!({"ownerReferences": null})),
    ready_pod,
];

fn come_and_go(cluster: &Cluster, ending: fn(&str) -> Value) {
    for number in 0..PODS {
        let pod = ending(&name(number));
        cluster.put(pod.clone());
        cluster.delete(pod);
    }
}

fn last_failure() -> Value {
    failed_pod("last", "OOMKilled", 137, 990).created(950)
}

#[track_caller]
fn assert_had_room(process: &Process) {
    let said = process.stderr();
    assert!(!said.contains("document_bytes"), "{said}");
}

fn has_cause(line: &Value, cause: &str) -> bool {
    let mut causes = line["causes"].as_array().unwrap().iter();
    causes.any(|it| it["cause"] == cause)
}

#[test]
fn a_wait_explains_the_last_failure_after_many_pods() {
    in_parallel(ENDINGS, |ending| {
        let cluster = Cluster::live(&[job()]);
        let wait = cluster.start(&format!("wait job/etl -o json {LIMIT}"));
        cluster.await_watch("/pods?");
        come_and_go(&cluster, ending);
        cluster.put(last_failure());
        cluster.delete(last_failure());
        wait.until("the last failure", || {
            assert_had_room(&wait);
            wait.stderr().contains("OutOfMemory").then_some(())
        });
        cluster.put(failed(job()));
        let run = wait.finish();
        assert!(has_cause(&run.json_lines()[0], "OutOfMemory"), "{run:?}");
    });
}

#[test]
fn a_watch_explains_the_last_failure_after_many_pods() {
    in_parallel(ENDINGS, |ending| {
        let cluster = Cluster::live(&[job()]);
        let watch = Watching::start(&cluster, &format!("jobs {LIMIT}"));
        cluster.await_watch("/pods?");
        come_and_go(&cluster, ending);
        cluster.put(last_failure());
        cluster.delete(last_failure());
        watch.process.await_stdout("OutOfMemory");
        cluster.put(failed(job()));
        let line = watch.process.until("the failure", || {
            watch.lines().pop().filter(|it| it["standing"] == "failed")
        });
        assert!(has_cause(&line, "OutOfMemory"), "{line}");
        assert_had_room(&watch.process);
    });
}

#[test]
fn an_early_failure_of_another_sort_outlasts_the_pods_that_follow() {
    let cluster = Cluster::live(&[job()]);
    let wait = cluster.start(&format!("wait job/etl -o json {LIMIT}"));
    cluster.await_watch("/pods?");
    let first = failed_pod("first", "OOMKilled", 137, 70);
    cluster.put(first.clone());
    cluster.delete(first);
    come_and_go(&cluster, ENDINGS[0]);
    cluster.put(pulling_pod("last"));
    wait.await_stderr("ImagePull");
    cluster.put(failed(job()));
    let run = wait.finish();
    assert!(has_cause(&run.json_lines()[0], "OutOfMemory"), "{run:?}");
}

#[test]
fn a_watch_forgets_jobs_that_are_gone_with_their_pods_and_events() {
    let cluster = Cluster::live(&[]);
    let mut watch = Watching::start(&cluster, &format!("jobs {LIMIT}"));
    cluster.await_watch("/jobs?");
    for batch in 0..12 {
        let mut objects = Vec::new();
        for number in batch * 5..(batch + 1) * 5 {
            let job = new_job(&name(number));
            let pod = failed_pod(&name(number), "Error", 1, 900).owned_by(&job);
            objects.extend([event(&pod, "Failed", "no", 900), pod, failed(job)]);
        }
        objects.iter().for_each(|it| cluster.put(it.clone()));
        let last = name(batch * 5 + 4);
        watch.skip_to(&format!("{last} failed ContainerFailed"));
        objects.into_iter().for_each(|it| cluster.delete(it));
    }
    assert_had_room(&watch.process);
}

#[test]
fn events_that_have_expired_are_not_kept() {
    let cluster = Cluster::live(&[job(), creating_pod("a")]);
    let mut watch = Watching::start(&cluster, &format!("jobs {LIMIT}"));
    cluster.await_watch("/events?");
    for number in 0..PODS {
        let about = [job(), creating_pod("a"), ready_pod(&name(number))];
        let passing = event(&about[number % 3], "Noted", &name(number).repeat(4), 900);
        let passing = passing.metadata(json!({"name": name(number), "uid": name(number)}));
        cluster.put(passing.clone());
        cluster.delete(passing);
    }
    cluster.put(event(&creating_pod("a"), "FailedMount", "no volume", 999));
    watch.skip_to("etl stuck VolumeMount");
    assert_had_room(&watch.process);
}

#[test]
fn what_had_no_room_is_taken_in_when_there_is_room_again() {
    let commands = ["watch jobs", "wait job/etl"];
    in_parallel(commands, |command| {
        let cluster = Cluster::live(&[job()]);
        let process = cluster.start(&format!("{command} {LIMIT}"));
        cluster.await_watch("/pods?");
        let crowd = Vec::from_iter((0..PODS).map(|number| ready_pod(&name(number))));
        crowd.iter().for_each(|it| cluster.put(it.clone()));
        cluster.put(pulling_pod("z"));
        process.await_stderr("document_bytes");
        crowd.into_iter().for_each(|it| cluster.delete(it));
        process.until("the cause", || {
            let said = process.stdout() + &process.stderr();
            said.contains("ImagePull").then_some(())
        });
    });
}
