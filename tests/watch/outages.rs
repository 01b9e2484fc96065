//! A type that stops answering costs only its own part of the evidence, and a restart costs nothing.

use std::time::Duration;

use serde_json::json;

use super::objects::*;
use super::watching::Watching;
use crate::process::{Process, expect};
use crate::wait::mock::cluster::Cluster;
use crate::wait::mock::server::refusal;

const CODES: [u16; 2] = [500, 403];

#[track_caller]
fn await_warning(process: &Process, subject: &str) {
    process.until(&format!("a warning about {subject}"), || {
        (warnings_about(process, subject) > 0).then_some(())
    });
}

fn warnings_about(process: &Process, subject: &str) -> usize {
    let said = process.stderr().to_lowercase();
    let is_about = |line: &&str| line.starts_with("warning") && line.contains(subject);
    said.lines().filter(is_about).count()
}

#[test]
fn a_wait_goes_on_with_the_pods_when_events_fail() {
    in_parallel(CODES, |code| {
        let cluster = Cluster::live(&[job(), ready_pod("a")]);
        let wait = cluster.start("wait job/etl -o json");
        cluster.await_watch("/events?");
        cluster.refuse("/events?", code);
        await_warning(&wait, "events");
        cluster.put(unschedulable_pod("b"));
        wait.await_stderr("is stuck: Unschedulable");
        cluster.put(ready_pod("b"));
        wait.await_stderr("has cleared");
        cluster.put(failed_pod("a", "OOMKilled", 137, 990));
        wait.await_stderr("lost an attempt: OutOfMemory");
        assert_eq!(warnings_about(&wait, "events"), 1, "{}", wait.stderr());

        cluster.put(failed(job()));
        let line = &wait.finish().json_lines()[0];
        assert_eq!(line["causes"][0]["cause"], "OutOfMemory");
        assert!(line["warnings"].to_string().contains("Events"), "{line}");
    });
}

#[test]
fn a_wait_still_gives_up_on_a_stuck_pod_when_events_fail() {
    in_parallel(CODES, |code| {
        let cluster = Cluster::live(&[job(), ready_pod("a")]);
        let wait = cluster.start("wait job/etl -o json --fail-if-stuck=1m");
        cluster.await_watch("/events?");
        cluster.refuse("/events?", code);
        await_warning(&wait, "events");
        cluster.put(pulling_pod("b"));
        expect(&wait.finish(), 1, &["etl Running"], "(ImagePull)");
    });
}

#[test]
fn a_wait_takes_events_up_again_when_they_come_back() {
    let cluster = Cluster::live(&[job(), creating_pod("a")]);
    let wait = cluster.start("wait job/etl -o json");
    cluster.await_watch("/events?");
    cluster.refuse("/events?", 500);
    await_warning(&wait, "events");
    cluster.put(event(&creating_pod("a"), "FailedMount", "no volume", 999));
    cluster.heal();
    wait.await_stderr("is stuck: VolumeMount");
}

#[test]
fn a_wait_goes_on_when_nodes_or_claims_fail() {
    let node = object("v1", "Node", "n").metadata(json!({"namespace": null}));
    let claim = object("v1", "PersistentVolumeClaim", "data").status(json!({"phase": "Pending"}));
    let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": "data"}});
    let claiming = unschedulable_pod("a").spec(json!({"volumes": [volume]}));
    let cases = [
        ("/nodes?", [job(), creating_pod("a"), node]),
        ("/persistentvolumeclaims?", [job(), claiming, claim]),
    ];
    let cases = cases.iter().flat_map(|case| CODES.map(|code| (case, code)));
    in_parallel(cases, |((part, objects), code)| {
        let cluster = Cluster::live(objects);
        let wait = cluster.start("wait job/etl -o json");
        cluster.await_watch(part);
        cluster.refuse(part, code);
        await_warning(&wait, part.trim_matches(['/', '?']));
        cluster.put(pulling_pod("b"));
        wait.await_stderr("is stuck: ImagePull");
    });
}

#[test]
fn a_watch_goes_on_with_the_pods_when_events_fail_and_takes_them_up_again() {
    in_parallel(CODES, |code| {
        let cluster = Cluster::live(&[job(), ready_pod("a")]);
        let mut watch = Watching::start(&cluster, "jobs");
        watch.expect(&["etl running"]);
        cluster.await_watch("/events?");
        cluster.refuse("/events?", code);
        await_warning(&watch.process, "events");
        cluster.put(pulling_pod("b"));
        let lines = watch.expect(&["etl stuck ImagePull"]);
        assert!(lines[0]["warnings"].to_string().contains("Events"));

        cluster.put(new_job("late"));
        watch.expect(&["late running"]);
        let message = "exceeded quota: none";
        cluster.put(event(&new_job("late"), "FailedCreate", message, 1000));
        cluster.heal();
        watch.expect(&["late stuck QuotaExceeded"]);
        assert_eq!(warnings_about(&watch.process, "events"), 1);
    });
}

#[test]
fn a_watch_starts_without_the_events_that_it_may_not_list() {
    let cluster = Cluster::live(&[job(), pulling_pod("a")]);
    cluster.refuse("/events?", 403);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl stuck ImagePull"]);
    await_warning(&watch.process, "events");
}

#[test]
fn a_stuck_job_is_not_said_to_run_when_its_pods_go_out_of_sight() {
    in_parallel(CODES, |code| {
        let cluster = Cluster::live(&[job(), pulling_pod("a")]);
        let mut watch = Watching::start(&cluster, "jobs");
        watch.expect(&["etl stuck ImagePull"]);
        cluster.await_watch("/pods?");
        cluster.refuse("/pods?", code);
        await_warning(&watch.process, "pods");
        cluster.put(completed(new_job("last")));
        watch.expect(&["last succeeded"]);
    });
}

#[test]
fn a_type_whose_every_watch_expires_is_polled_and_not_flooded() {
    let cluster = Cluster::live(&[new_job("etl")]);
    cluster.intercept(|it| {
        let expires = it.is_watch() && it.path.contains("/pods?");
        expires.then(|| refusal(410, "too old"))
    });
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl running"]);
    watch.process.until("a long pause between two Lists", || {
        let mut lists = cluster.server.log();
        lists.retain(|it| it.path.contains("/pods?") && !it.is_watch());
        assert!(lists.len() < 20);
        let mut pauses = lists.windows(2).map(|it| it[1].time - it[0].time);
        pauses.find(|&it| it > Duration::from_secs(4))
    });
    cluster.put(pulling_pod("a"));
    watch.expect(&["etl stuck ImagePull"]);
}

#[test]
fn a_restart_gives_lines_for_just_what_changed_during_it() {
    in_parallel([false, true], |has_lower_versions| {
        let [same, ends, goes, frees] = ["same", "ends", "goes", "frees"].map(new_job);
        let in_the_way = unschedulable_pod("frees-a").owned_by(&frees);
        let cluster = Cluster::live(&[
            pulling_pod("same-a").owned_by(&same),
            in_the_way.clone(),
            same,
            ends.clone(),
            goes.clone(),
            frees.clone(),
            failed(new_job("over")),
        ]);
        let mut watch = Watching::start(&cluster, "jobs");
        watch.expect(&[
            "same stuck ImagePull",
            "ends running",
            "goes running",
            "frees stuck Unschedulable",
            "over failed",
        ]);

        let meanwhile = || {
            cluster.put(completed(ends));
            cluster.delete(goes);
            cluster.delete(in_the_way);
            cluster.put(completed(new_job("new")));
        };
        match has_lower_versions {
            true => cluster.restore(meanwhile),
            false => cluster.restart(meanwhile),
        }
        watch.expect(&["ends succeeded", "frees running", "new succeeded"]);

        cluster.put(pulling_pod("frees-b").owned_by(&frees));
        watch.expect(&["frees stuck ImagePull"]);
        cluster.put(completed(frees));
        watch.expect(&["frees succeeded"]);
    });
}

#[test]
fn pods_that_are_back_before_their_jobs_show_no_recovery() {
    let [late, gone, witness] = ["late", "gone", "witness"].map(new_job);
    let pods = [
        unschedulable_pod("a").owned_by(&late),
        unschedulable_pod("b").owned_by(&gone),
    ];
    let jobs = [late.clone(), gone.clone(), witness.clone()];
    let cluster = Cluster::live(&[&jobs[..], &pods].concat());
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&[
        "late stuck Unschedulable",
        "gone stuck Unschedulable",
        "witness running",
    ]);
    cluster.await_watch("/jobs?");
    cluster.refuse("/jobs?", 503);
    await_warning(&watch.process, "jobs");

    cluster.put(ended(late, "Failed", "DeadlineExceeded"));
    cluster.delete(gone);
    pods.into_iter().for_each(|it| cluster.delete(it));
    cluster.put(pulling_pod("c").owned_by(&witness));
    watch.expect(&["witness stuck ImagePull"]);
    cluster.heal();
    watch.expect(&["late failed Unschedulable"]);
    cluster.put(completed(witness));
    watch.expect(&["witness succeeded"]);
}

#[test]
fn a_server_that_refuses_as_it_starts_is_outlived() {
    in_parallel([401, 403, 404, 429, 503], |code| {
        let cluster = Cluster::live(&[job(), pulling_pod("a")]);
        let mut watch = Watching::start(&cluster, "jobs");
        watch.expect(&["etl stuck ImagePull"]);
        cluster.await_watch("/jobs?");
        let asked = || cluster.requests_with("/jobs?").len();
        let before = asked();
        cluster.restart(|| cluster.refuse("/", code));
        let process = &watch.process;
        process.until("another try", || (asked() > before).then_some(()));
        cluster.put(completed(new_job("last")));
        cluster.heal();
        watch.expect(&["last succeeded"]);
        cluster.put(ready_pod("a"));
        watch.expect(&["etl running"]);
    });
}

#[test]
fn a_job_that_was_replaced_during_a_restart_is_a_new_one() {
    let cluster = Cluster::live(&[failed(new_job("etl"))]);
    let mut watch = Watching::start(&cluster, "job/etl");
    watch.expect(&["etl failed"]);
    cluster.restart(|| cluster.put(failed(new_job("etl")).metadata(json!({"uid": "second"}))));
    assert_eq!(watch.expect(&["etl failed"])[0]["uid"], "second");
}

#[test]
fn a_wait_follows_its_evidence_through_a_restart_with_lower_versions() {
    let cluster = Cluster::live(&[job(), unschedulable_pod("a")]);
    let wait = cluster.start("wait job/etl -o json");
    wait.await_stderr("is stuck: Unschedulable");
    cluster.restore(|| cluster.put(pulling_pod("a")));
    wait.await_stderr("is stuck: ImagePull");
    cluster.put(completed(job()));
    expect(&wait.finish(), 0, &["etl Succeeded"], "");
}
