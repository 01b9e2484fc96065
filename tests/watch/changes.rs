//! A line for each change of a standing or of the causes, and for nothing else.
//!
//! A watch keeps its order, so a later change to an object of the same type shows that an earlier one gave no line.

use serde_json::json;

use super::objects::*;
use super::watching::Watching;
use crate::wait::mock::cluster::Cluster;

#[test]
fn a_job_is_followed_from_its_start_to_its_deadline() {
    let job = new_job("etl");
    let cluster = Cluster::live(&[job.clone().spec(json!({"suspend": true}))]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl waiting Suspended"]);
    cluster.put(job.clone());
    watch.expect(&["etl running"]);
    cluster.put(pulling_pod("a"));
    watch.expect(&["etl stuck ImagePull"]);
    cluster.put(ready_pod("a"));
    watch.expect(&["etl running"]);
    cluster.put(unschedulable_pod("a"));
    watch.expect(&["etl stuck Unschedulable"]);
    cluster.put(ended(job, "Failed", "DeadlineExceeded"));
    let lines = watch.expect(&["etl failed Unschedulable"]);
    assert_eq!(lines[0]["causes"][0]["message"], "no room");

    cluster.delete(unschedulable_pod("a"));
    cluster.put(new_job("last"));
    watch.expect(&["last running"]);
    cluster.put(pulling_pod("b").owned_by(&new_job("last")));
    watch.expect(&["last stuck ImagePull"]);
}

#[test]
fn a_deadline_that_deletes_the_pods_first_is_no_recovery() {
    let cluster = Cluster::live(&[new_job("etl"), unschedulable_pod("a")]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl stuck Unschedulable"]);
    cluster.put(ended(new_job("etl"), "FailureTarget", "DeadlineExceeded"));
    cluster.put(new_job("between"));
    watch.skip_to("between running");
    cluster.delete(unschedulable_pod("a"));
    cluster.put(pulling_pod("b").owned_by(&new_job("between")));
    watch.skip_to("between stuck ImagePull");
    cluster.put(failed_job("DeadlineExceeded"));
    watch.process.await_stdout(r#""failed""#);
    let lines = watch.lines().into_iter().filter(|it| it["name"] == "etl");
    assert_eq!(
        Vec::from_iter(lines.map(|it| super::watching::outline(&it))),
        ["etl stuck Unschedulable", "etl failed Unschedulable"]
    );
}

#[test]
fn a_further_cause_is_a_change_though_the_standing_is_the_same() {
    let cluster = Cluster::live(&[new_job("etl"), pulling_pod("a")]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl stuck ImagePull"]);
    cluster.put(failed_pod("b", "OOMKilled", 137, 990));
    watch.expect(&["etl stuck ImagePull OutOfMemory"]);
    cluster.put(unschedulable_pod("a"));
    watch.expect(&["etl stuck Unschedulable OutOfMemory"]);
}

#[test]
fn what_changes_neither_gives_no_line() {
    let unmounted = event(&creating_pod("a"), "FailedMount", "no volume", 990);
    let other = new_job("other");
    let objects = [new_job("etl"), creating_pod("a"), unmounted.clone()];
    let cluster = Cluster::live(&objects);
    cluster.put(other.clone());
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl stuck VolumeMount", "other running"]);

    let noted = json!({"annotations": {"note": "1"}, "labels": {"team": "red"}});
    for object in objects {
        cluster.put(object.clone());
        cluster.put(object.metadata(noted.clone()));
    }
    cluster.put(new_job("etl").status(json!({"active": 1})));
    cluster.put(unmounted.with(json!({"count": 2, "lastTimestamp": at(1000)})));
    cluster.put(ready_pod("b"));

    cluster.put(event(&other, "FailedCreate", "exceeded quota: none", 1000));
    watch.expect(&["other stuck QuotaExceeded"]);
    cluster.put(new_job("last"));
    watch.expect(&["last running"]);
    cluster.put(pulling_pod("c").owned_by(&new_job("last")));
    watch.expect(&["last stuck ImagePull"]);
}

#[test]
fn a_back_off_that_changes_its_words_gives_no_line() {
    let cluster = Cluster::live(&[new_job("etl"), new_job("last"), pulling_pod("a")]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl stuck ImagePull", "last running"]);
    let backing_off = waiting("ImagePullBackOff", "Back-off pulling image");
    cluster.put(pod_with("a", "Pending", &[backing_off]));
    cluster.put(pulling_pod("b").owned_by(&new_job("last")));
    watch.expect(&["last stuck ImagePull"]);
}

#[test]
fn a_new_list_of_the_same_objects_gives_no_line() {
    let refused = event(&new_job("quota"), "FailedCreate", "exceeded quota: x", 1000);
    let cluster = Cluster::live(&[new_job("etl"), pulling_pod("a"), new_job("quota"), refused]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl stuck ImagePull", "quota stuck QuotaExceeded"]);
    for part in ["/jobs?", "/pods?", "/events?"] {
        cluster.await_watch(part);
        cluster.expire_watches(part);
        cluster.await_watch(part);
        cluster.drop_watches(part);
        cluster.await_watch(part);
    }
    cluster.put(new_job("last"));
    watch.expect(&["last running"]);
}

#[test]
fn a_failure_keeps_its_cause_when_its_pods_and_events_go() {
    let scheduling = event(&pod("gone"), "FailedScheduling", "no room", 400);
    let evidence = [
        event(&job(), "SuccessfulCreate", "Created pod: gone", 1),
        scheduling,
        failed_pod("b", "OOMKilled", 137, 990).owned_by(&new_job("oom")),
    ];
    let jobs = [
        failed_job("DeadlineExceeded"),
        failed(new_job("oom")),
        new_job("last"),
    ];
    let cluster = Cluster::live(&[&evidence[..], &jobs].concat());
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&[
        "etl failed Unschedulable",
        "oom failed OutOfMemory",
        "last running",
    ]);
    evidence.into_iter().for_each(|it| cluster.delete(it));
    cluster.put(event(
        &new_job("last"),
        "FailedCreate",
        "exceeded quota: x",
        1000,
    ));
    watch.expect(&["last stuck QuotaExceeded"]);
    cluster.put(pulling_pod("c").owned_by(&new_job("last")));
    watch.process.await_stdout("ImagePull");
    assert_eq!(watch.lines().len(), 5, "{:#?}", watch.lines());
}

#[test]
fn a_job_that_fails_and_is_deleted_at_once_is_reported() {
    let cluster = Cluster::live(&[new_job("etl"), ready_pod("a")]);
    let mut watch = Watching::start(&cluster, "jobs --state failed,succeeded");
    for part in ["/jobs?", "/pods?"] {
        cluster.await_watch(part);
    }
    cluster.put(failed(new_job("etl")));
    cluster.delete(failed(new_job("etl")));
    watch.expect(&["etl failed"]);

    cluster.put(new_job("brief"));
    cluster.put(completed(new_job("brief")));
    cluster.delete(completed(new_job("brief")));
    watch.expect(&["brief succeeded"]);

    cluster.put(new_job("unfinished"));
    cluster.delete(new_job("unfinished"));
    cluster.put(new_job("last"));
    cluster.delete(failed(new_job("last")));
    watch.expect(&["last failed"]);
}

#[test]
fn a_job_that_is_deleted_with_its_pod_as_it_fails_has_its_cause() {
    let killed = failed_pod("a", "OOMKilled", 137, 990);
    let cluster = Cluster::live(&[new_job("etl"), killed.clone()]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["etl running OutOfMemory"]);
    cluster.put(failed(new_job("etl")));
    cluster.delete(failed(new_job("etl")));
    cluster.delete(killed);
    watch.expect(&["etl failed OutOfMemory"]);
}

#[test]
fn time_alone_brings_a_built_in_cause_about() {
    let initializing = pod_with("a", "Pending", &[waiting("PodInitializing", "")])
        .spec(json!({"initContainers": [{"name": "load"}]}))
        .status(json!({"startTime": at(913), "initContainerStatuses": [running("load", 913)]}));
    let cluster = Cluster::live(&[new_job("etl").created(912), initializing.created(912)]);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.skip_to("etl waiting Initializing");
    assert!(cluster.time() >= time(1002));
}

#[test]
fn time_alone_brings_a_verdict_about() {
    let cluster = Cluster::live(&[new_job("etl")]);
    let arguments = "jobs --or-failure age(metadata.creationTimestamp)>3";
    let mut watch = Watching::start(&cluster, arguments);
    watch.skip_to("etl failed");
    assert!(cluster.time() >= time(1003));
}

#[test]
fn a_step_of_the_servers_clock_clears_a_cause() {
    let cluster = Cluster::live(&[new_job("etl"), ready_pod("a")]);
    let when = r#"kind == "Job" && age(metadata.creationTimestamp) < 600"#;
    let cause = json!({"cause": "Held", "outlook": "waiting", "each": "object", "when": when});
    let rules = json!({"version": 1, "causes": [cause]}).to_string();
    std::fs::write(cluster.server.file("rules.yaml"), rules).unwrap();
    let mut watch = Watching::start(&cluster, "jobs --rules rules.yaml");
    watch.expect(&["etl waiting Held"]);
    cluster.await_watch("/jobs?");
    cluster.set_time(time(2000));
    // The next answer tells the time.
    cluster.drop_watches("");
    watch.expect(&["etl running"]);
}

#[test]
fn an_object_that_a_rule_fails_on_leaves_the_others_and_may_be_mended() {
    let sized = |name, size| new_job(name).spec(json!({"size": size}));
    let cluster = Cluster::live(&[sized("bad", json!(7)), sized("good", json!([1]))]);
    let mut watch = Watching::start(&cluster, "jobs --or-failure len(spec.size)>1");
    watch.expect(&["good running"]);
    watch.process.await_stderr("bad");
    cluster.put(sized("bad", json!([1, 2])));
    watch.expect(&["bad failed"]);
}
