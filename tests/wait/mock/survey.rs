//! `why` with no type named: every job, and what keeps running if it has failed or is stuck.

use serde_json::{Value, json};

use super::cluster::{Cluster, forbidding};
use super::store::run;
use crate::causes::objects::*;
use crate::common::Run;
use crate::process::expect;

fn why(cluster: &Cluster, arguments: &str) -> Run {
    let line = format!("why {arguments} -o json --now {NOW}");
    run(&cluster.server, &line, "")
}

fn deployment(name: &str, ready: u32) -> Value {
    let status = json!({
        "observedGeneration": 1, "replicas": 1, "updatedReplicas": 1,
        "readyReplicas": ready, "availableReplicas": ready,
    });
    let deployment = object("apps/v1", "Deployment", name).metadata(json!({"generation": 1}));
    deployment.spec(json!({"replicas": 1})).status(status)
}

fn failed_deployment(name: &str) -> Value {
    let late = condition("Progressing", "False", "ProgressDeadlineExceeded", "", 600);
    deployment(name, 0).status(json!({"conditions": [late]}))
}

fn stuck_deployment(name: &str) -> [Value; 3] {
    let deployment = deployment(name, 0);
    let set = object("apps/v1", "ReplicaSet", &format!("{name}-1")).owned_by(&deployment);
    let pod = unschedulable_pod(&format!("{name}-1-a")).owned_by(&set);
    [deployment, set, pod]
}

#[test]
fn what_keeps_running_is_shown_only_if_it_has_failed_or_is_stuck() {
    let mut objects = vec![
        deployment("healthy", 1),
        deployment("rolling", 0).created(995),
        deployment("paused", 0).spec(json!({"paused": true})),
        object("batch/v1", "CronJob", "nightly"),
        object("v1", "Service", "web"),
    ];
    let quiet = why(&Cluster::typed(&objects, |_| None), "-A");
    expect(&quiet, 0, &[], "there are no jobs in any namespace");
    assert_eq!(quiet.stderr.lines().count(), 1, "{quiet:?}");

    objects.extend(stuck_deployment("stuck"));
    let cluster = Cluster::typed(&objects, |_| None);
    expect(&why(&cluster, "-A"), 3, &["stuck Running"], "");

    objects.extend([failed_deployment("late"), job()]);
    let cluster = Cluster::typed(&objects, |_| None);
    let all = ["etl Running", "late Failed", "stuck Running"];
    expect(&why(&cluster, "-n one"), 1, &all, "");
    expect(&why(&cluster, "-A --state stuck"), 3, &all[2..], "");
}

#[test]
fn a_healthy_cluster_takes_one_list_for_each_type_that_it_has() {
    let definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "d");
    let objects = [deployment("web", 1), definition, pod("a")];
    let cluster = Cluster::typed(&objects, |_| None);
    assert_eq!(why(&cluster, "-A").status, 0);
    assert_eq!(
        cluster.server.requests(),
        ["/apis/apps/v1/deployments?&limit=500"]
    );
}

#[test]
fn a_namespace_has_no_part_in_the_clusters_own_objects() {
    let namespace = object("v1", "Namespace", "two").metadata(json!({"namespace": null}));
    let cluster = Cluster::typed(&[job(), namespace], forbidding(&["/namespaces?"]));
    let shown = why(&cluster, "-n one");
    assert_eq!((shown.status, &*shown.stderr), (3, ""));
    let shown = why(&cluster, "-A");
    expect(&shown, 3, &["etl Running"], "can't see Namespaces");
}

#[test]
fn an_owner_that_is_left_out_hides_nothing_and_one_that_is_shown_speaks_for_its_parts() {
    let owner = deployment("operator", 0).created(995);
    let objects = [
        failed_job("Why").owned_by(&owner),
        failed_deployment("late").owned_by(&owner),
        failed_deployment("part").owned_by(&failed_deployment("late")),
        failed_deployment("of-job").owned_by(&job()),
        owner,
    ];
    let shown = why(&Cluster::typed(&objects, |_| None), "-A");
    expect(&shown, 1, &["etl Failed", "late Failed"], "");
}

#[test]
fn conditions_on_the_command_line_judge_only_the_jobs() {
    let cluster = Cluster::typed(&[job(), deployment("web", 1)], |_| None);
    let shown = why(&cluster, "-A --or-failure exists(metadata.name)");
    expect(&shown, 1, &["etl Failed"], "");
}

#[test]
fn a_type_that_may_not_be_listed_is_not_said_to_be_empty() {
    let objects = [
        job().metadata(json!({"namespace": "two"})),
        deployment("web", 1),
    ];
    let cluster = Cluster::typed(&objects, forbidding(&["/deployments?"]));
    let shown = why(&cluster, "-n one");
    expect(
        &shown,
        0,
        &[],
        "can't see Deployments, so they are left out",
    );
    assert!(shown.stderr.contains("of the types that may be listed"));
}
