//! `watch` reports the workloads that `why` does.

use serde_json::{Value, json};

use super::objects::*;
use super::watching::{Watching, outline};
use crate::wait::mock::cluster::Cluster;

fn cron_job() -> Value {
    object("batch/v1", "CronJob", "nightly").spec(json!({"schedule": "0 0 * * *"}))
}

fn run_of_cron_job(name: &str, created: u64) -> Value {
    new_job(name).created(created).owned_by(&cron_job())
}

fn render(name: &str, phase: &str) -> Value {
    let render = object("films.example/v1", "Render", name).created(1000);
    render.status(json!({"phase": phase}))
}

const RULES: &str = r#"
version: 1
rules:
  - {group: films.example, kind: Render, success: status.phase == "Wrapped", failure: status.phase == "Cut"}
"#;

fn mixed_cluster() -> Cluster {
    let (set, web) = (job_set("set"), deployment("web", 0));
    let worker = new_job("set-worker").owned_by(&set);
    let in_set = json!({"labels": {"jobset.sigs.k8s.io/jobset-name": "set"}});
    let away = in_namespace(labelled(new_job("away"), "red"), "two");
    let cluster = Cluster::live(&[
        labelled(job(), "red"),
        unschedulable_pod("a"),
        labelled(completed(new_job("done")), "blue"),
        failed(new_job("broken")),
        failed_pod("broken-a", "OOMKilled", 137, 990).owned_by(&new_job("broken")),
        in_namespace(pulling_pod("away-a"), "two").owned_by(&away),
        away,
        pulling_pod("set-worker-a")
            .owned_by(&worker)
            .metadata(in_set),
        worker,
        labelled(set, "red"),
        cron_job(),
        failed(run_of_cron_job("nightly-1", 100)),
        completed(run_of_cron_job("nightly-2", 200)),
        unschedulable_pod("web-1-a").owned_by(&replica_set(&web)),
        replica_set(&web),
        web,
        deployment("healthy", 1),
        render("intro", "Cut"),
    ]);
    std::fs::write(cluster.server.file("rules.yaml"), RULES).unwrap();
    cluster
}

#[test]
fn its_first_lines_are_those_of_why() {
    let cluster = mixed_cluster();
    for arguments in [
        "-n one",
        "-n two",
        "-A",
        "--context second",
        "-l team=red",
        "-A -l team=red",
        "jobs",
        "jobs -A",
        "jobs -l team!=red",
        "jobs,jobsets -n one",
        "job/etl job/done",
        "job etl broken",
        "job/set-worker",
        "jobset/set job/set-worker",
        "cronjob/nightly",
        "cronjobs -n one",
        "deployments -n one",
        "deployment/healthy",
        "pod/a",
        "-A --state stuck",
        "-A --state failed,succeeded",
        "-n one --rules rules.yaml",
        "render/intro --rules rules.yaml",
        r#"renders -n one --success status.phase=="Cut" --failure false"#,
        r#"-n one --or-failure metadata.name=="etl""#,
    ] {
        let why = cluster.start(&format!("why -o json --now {NOW} {arguments}"));
        let why = why.finish();
        let mut watch = Watching::start(&cluster, &format!("--now {NOW} {arguments}"));
        let expected = why.json_lines();
        assert!(!expected.is_empty(), "{arguments}: {why:?}");
        let outlines = Vec::from_iter(expected.iter().map(outline));
        let lines = watch.expect(&Vec::from_iter(outlines.iter().map(String::as_str)));
        assert_eq!(lines, expected, "{arguments}");
        if cfg!(unix) {
            watch.process.signal("TERM");
            let all = watch.process.finish().json_lines();
            assert_eq!(all.len(), expected.len(), "{arguments}: {all:#?}");
        }
    }
}

#[test]
fn with_no_argument_it_watches_the_namespace_and_reads_no_input() {
    let cluster = Cluster::live(&[new_job("here"), in_namespace(new_job("away"), "two")]);
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["here running"]);
    cluster.put(failed(in_namespace(new_job("away"), "two")));
    cluster.put(completed(new_job("here")));
    watch.expect(&["here succeeded"]);
    let requests = cluster.server.requests();
    assert!(requests.iter().all(|it| it.contains("/namespaces/one/")));
}

#[test]
fn the_types_that_the_cluster_lacks_do_not_shorten_the_watches() {
    let cluster = Cluster::live(&[new_job("etl")]);
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["etl running"]);
    cluster.await_watch("/jobs?");
    cluster.drop_watches("/jobs?");
    cluster.await_watch("/jobs?");
    let last = cluster.requests_with("/jobs?").pop().unwrap();
    assert!(last.contains("timeoutSeconds=30"), "{last}");
}

#[test]
fn it_may_start_with_nothing_to_show() {
    for arguments in ["", "-A", "jobs", "jobs -l team=red", "-l team=red"] {
        let cluster = Cluster::live(&[]);
        let mut watch = Watching::start(&cluster, arguments);
        cluster.await_watch("/jobs?");
        cluster.put(labelled(new_job("first"), "red"));
        watch.expect(&["first running"]);
    }
}

#[test]
fn a_selector_follows_the_labels_and_leaves_the_evidence_alone() {
    let cluster = Cluster::live(&[job(), pulling_pod("a"), labelled(new_job("b"), "red")]);
    let mut watch = Watching::start(&cluster, "jobs -l team=red");
    watch.expect(&["b running"]);
    cluster.put(labelled(job(), "red"));
    watch.expect(&["etl stuck ImagePull"]);
    cluster.put(failed(labelled(job(), "blue")));
    cluster.put(completed(labelled(new_job("b"), "red")));
    watch.expect(&["b succeeded"]);
}

#[test]
fn a_name_is_followed_through_its_deletion() {
    let cluster = Cluster::live(&[new_job("etl")]);
    let mut watch = Watching::start(&cluster, "job/etl");
    watch.expect(&["etl running"]);
    cluster.put(failed(new_job("another")));
    cluster.delete(new_job("etl"));
    cluster.put(new_job("etl").metadata(json!({"uid": "second"})));
    assert_eq!(watch.expect(&["etl running"])[0]["uid"], "second");
}

#[test]
fn a_job_set_speaks_for_the_jobs_that_it_makes() {
    let cluster = Cluster::live(&[job_set("set")]);
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["set running"]);
    let worker = new_job("worker").owned_by(&job_set("set"));
    cluster.put(worker.clone());
    cluster.put(pulling_pod("a").owned_by(&worker));
    watch.expect(&["set stuck ImagePull"]);
    cluster.put(ended(job_set("set"), "Completed", ""));
    watch.expect(&["set succeeded"]);
}

#[test]
fn the_jobs_of_a_job_set_are_not_reported_as_it_comes_and_goes() {
    let cluster = Cluster::live(&[job_set("first")]);
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["first running"]);
    for name in ["a", "b", "c"] {
        let worker = new_job(&format!("{name}-worker")).owned_by(&job_set(name));
        cluster.put(job_set(name));
        watch.expect(&[&format!("{name} running")]);
        cluster.put(worker.clone());
        cluster.put(new_job(&format!("beside-{name}")));
        watch.expect(&[&format!("beside-{name} running")]);
        // The garbage collector follows the owner.
        cluster.delete(job_set(name));
        cluster.put(job_set(&format!("after-{name}")));
        watch.expect(&[&format!("after-{name} running")]);
        cluster.delete(worker);
    }
    cluster.put(new_job("last"));
    watch.expect(&["last running"]);
}

#[test]
fn a_cron_job_is_followed_from_run_to_run() {
    let cluster = Cluster::live(&[cron_job(), new_job("stranger")]);
    let mut watch = Watching::start(&cluster, "cronjob/nightly");
    watch.expect(&["nightly waiting Recurring"]);
    cluster.put(run_of_cron_job("nightly-1", 999));
    watch.expect(&["nightly-1 running"]);
    cluster.put(failed(run_of_cron_job("nightly-1", 999)));
    watch.expect(&["nightly-1 failed"]);
    let second = run_of_cron_job("nightly-2", 1000);
    cluster.put(second.clone());
    watch.expect(&["nightly-2 running"]);
    cluster.put(pulling_pod("a").owned_by(&second));
    watch.expect(&["nightly-2 stuck ImagePull"]);
}

#[test]
fn a_deployment_is_reported_from_when_it_sticks_until_it_recovers() {
    let cluster = Cluster::live(&[deployment("web", 1), new_job("first")]);
    let set = replica_set(&deployment("web", 1));
    cluster.put(set.clone());
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["first running"]);
    cluster.put(deployment("web", 0));
    cluster.put(pulling_pod("a").owned_by(&set));
    watch.expect(&["web stuck ImagePull"]);
    cluster.put(deployment("web", 1));
    watch.expect(&["web succeeded"]);
}

#[test]
fn a_type_that_is_installed_later_is_taken_up() {
    let cluster = Cluster::live(&[new_job("first")]);
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["first running"]);
    cluster.put(tf_job("train"));
    watch.expect(&["train running"]);
    cluster.put(pulling_pod("a").owned_by(&tf_job("train")));
    watch.expect(&["train stuck ImagePull"]);
}

#[test]
fn a_named_type_that_is_installed_later_is_taken_up() {
    let cluster = Cluster::live(&[new_job("first")]);
    let mut watch = Watching::start(&cluster, "jobs,tfjobs");
    watch.expect(&["first running"]);
    watch.process.await_stderr("tfjobs");
    cluster.put(tf_job("train"));
    watch.expect(&["train running"]);
}

#[test]
fn a_type_of_a_rule_file_that_is_installed_later_is_taken_up() {
    let cluster = Cluster::live(&[new_job("first")]);
    std::fs::write(cluster.server.file("rules.yaml"), RULES).unwrap();
    let mut watch = Watching::start(&cluster, "--rules rules.yaml");
    watch.expect(&["first running"]);
    cluster.put(render("intro", "Cut"));
    watch.expect(&["intro failed"]);
}

#[test]
fn a_type_may_be_removed_and_come_back_in_another_version() {
    in_parallel(["", "jobs,tfjobs"], |arguments| {
        let cluster = Cluster::live(&[tf_job("train")]);
        let mut watch = Watching::start(&cluster, arguments);
        watch.expect(&["train running"]);
        cluster.await_watch("/tfjobs?");
        cluster.uninstall(&tf_job("train"));
        cluster.put(new_job("between"));
        watch.expect(&["between running"]);
        cluster.put(tf_job("again").with(json!({"apiVersion": "kubeflow.org/v2"})));
        watch.expect(&["again running"]);
    });
}

#[test]
fn a_type_that_may_not_be_listed_leaves_the_others() {
    let cluster = Cluster::live(&[tf_job("train"), new_job("etl")]);
    cluster.refuse("/tfjobs?", 403);
    let mut watch = Watching::start(&cluster, "");
    watch.expect(&["etl running"]);
    watch.process.await_stderr("TFJobs");
}

#[test]
fn it_is_ready_only_once_a_schedules_run_has_been_diagnosed() {
    let cluster = Cluster::live(&[cron_job(), run_of_cron_job("nightly-1", 999)]);
    let watch = Watching::start(&cluster, "cronjob/nightly");
    watch.process.await_stderr("1 workload so far");
}
