//! What is fetched for the causes: little, and enough for the answer that a whole dump gives.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::causes::complete;
use super::cluster::{Cluster, field_selector, forbidding};
use super::server::{Reply, Request, refusal};
use super::store::run;
use crate::causes::objects::*;
use crate::common::{Run, jobcond};
use crate::process::{Process, expect};

fn why(cluster: &Cluster, arguments: &str) -> Run {
    run(&cluster.server, &format!("why {arguments} --now {NOW}"), "")
}

/// The field selector of each List of a type, in order of the alphabet. `*` stands for none.
fn selectors(cluster: &Cluster, plural: &str) -> Vec<String> {
    let requests = cluster.requests_with(&format!("/{plural}?"));
    let lists = requests.iter().filter(|it| !it.contains("watch=true"));
    let mut selectors: Vec<_> = lists
        .map(|it| field_selector(it).unwrap_or("*".into()))
        .map(|it| it.replace("involvedObject.", ""))
        .collect();
    selectors.sort();
    selectors
}

/// Checks that the cluster gives the causes that a dump of it does, and that they start with this one.
#[track_caller]
fn agrees_with_dump(workload: &str, objects: &[Value], first_cause: &str) -> Cluster {
    let stranger = object("v1", "Pod", "stranger");
    let unrelated = event(&stranger, "FailedMount", "not ours", 900);
    let objects = [objects, &[unrelated]].concat();
    let cluster = Cluster::typed(&objects, |_| None);
    let asked = why(&cluster, &format!("{workload} -o json"));
    let dump = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    let dumped = jobcond(&["why", "-o", "json", "--now", NOW], dump.to_string());
    let causes = &asked.json_lines()[0]["causes"];
    assert_eq!(causes, &dumped.json_lines()[0]["causes"]);
    assert!(
        causes[0]["cause"] == first_cause && asked.stderr.is_empty(),
        "{asked:#?}"
    );
    assert!(!selectors(&cluster, "events").contains(&"*".into()));
    cluster
}

fn creating(name: &str) -> Value {
    pod_with(name, "Pending", &[waiting("ContainerCreating", "")])
}

fn ready(name: &str) -> Value {
    let ready = json!({"conditions": [condition("Ready", "True", "", "", 5)]});
    pod_with(name, "Running", &[running("main", 2)]).status(ready)
}

fn with_claim(pod: &str, claim: &str) -> Value {
    let volume = json!({"name": "data", "persistentVolumeClaim": {"claimName": claim}});
    unschedulable_pod(pod).spec(json!({"volumes": [volume]}))
}

fn claim(name: &str) -> Value {
    object("v1", "PersistentVolumeClaim", name).status(json!({"phase": "Pending"}))
}

fn node(name: &str) -> Value {
    let ready = json!({"conditions": [condition("Ready", "True", "", "", 0)]});
    let node = object("v1", "Node", name).metadata(json!({"namespace": null}));
    node.status(ready)
}

#[test]
fn the_events_of_a_few_pods_are_asked_for_by_name_even_if_one_is_gone() {
    let gone = pod("gone");
    let objects = [
        failed_job("DeadlineExceeded"),
        event(&job(), "SuccessfulCreate", "Created pod: gone", 1),
        event(&gone, "FailedScheduling", "no room", 400),
        failed_pod("a", "Error", 1, 70),
    ];
    let cluster = agrees_with_dump("job/etl", &objects, "Unschedulable");
    assert_eq!(
        selectors(&cluster, "events"),
        ["name=a", "name=etl", "name=gone"]
    );
}

#[test]
fn among_many_pods_only_those_in_trouble_are_asked_about() {
    let mut objects = vec![job(), creating("a")];
    objects.push(event(&creating("a"), "FailedMount", "no volume", 990));
    objects.extend((0..50).map(|number| ready(&format!("ready-{number}"))));
    // Without its later Event, this warning would seem to last.
    objects.push(event(&ready("ready-7"), "FailedScheduling", "no room", 1));
    objects.push(event(&ready("ready-7"), "Scheduled", "", 2));
    let cluster = agrees_with_dump("job/etl", &objects, "VolumeMount");
    assert_eq!(
        selectors(&cluster, "events"),
        [
            "kind=Pod,type=Warning",
            "name=a",
            "name=etl",
            "name=ready-7"
        ]
    );
}

#[test]
fn requests_are_few_however_many_pods_wait_on_claims_of_their_own() {
    let mut objects = vec![job()];
    for number in 0..300 {
        let name = format!("data-{number}");
        objects.push(with_claim(&format!("pod-{number}"), &name));
        objects.push(event(&claim(&name), "ProvisioningFailed", "no disk", 990));
        objects.push(claim(&name));
    }
    let cluster = Cluster::typed(&objects, |_| None);
    assert!(why(&cluster, "job/etl").stdout.contains("no disk"));
    assert_eq!(
        selectors(&cluster, "events"),
        ["kind=PersistentVolumeClaim", "kind=Pod", "name=etl"]
    );
    assert_eq!(selectors(&cluster, "persistentvolumeclaims"), ["*"]);
    assert_eq!(cluster.server.requests().len(), 6);
}

#[test]
fn a_child_that_no_pod_leads_to_is_found_by_its_warning() {
    let web = object("apps/v1", "Deployment", "web").spec(json!({"replicas": 1}));
    let set = object("apps/v1", "ReplicaSet", "web-5d8").owned_by(&web);
    let set = set.spec(json!({"replicas": 1}));
    let refused = event(&set, "FailedCreate", "exceeded quota: none", 990);
    let cluster = agrees_with_dump("deployment/web", &[web, set, refused], "QuotaExceeded");
    assert_eq!(
        selectors(&cluster, "events"),
        ["kind!=Pod,type=Warning", "name=web", "name=web-5d8"]
    );

    let unready = json!({"conditions": [condition("Ready", "False", "Pending", "", 5)]});
    let film = object("films.example/v1", "Film", "intro").status(unready);
    let scene = object("films.example/v1", "Scene", "intro-1").owned_by(&film);
    let warning = event(&scene, "FailedSync", "no licence", 990)
        .with(json!({"firstTimestamp": at(5), "count": 30}));
    agrees_with_dump("film/intro", &[film, scene, warning], "LastingWarning");
}

#[test]
fn a_secret_is_never_listed_and_a_guess_may_be_refused() {
    let web = object("apps/v1", "Deployment", "web");
    let secret = object("v1", "Secret", "web-tls");
    let scaler = object("autoscaling/v2", "HorizontalPodAutoscaler", "web");
    let warnings = [&secret, &scaler].map(|it| event(it, "FailedSync", "no", 990));
    let objects = [&[web, secret, scaler], &warnings[..]].concat();
    let cluster = Cluster::typed(&objects, forbidding(&["/horizontalpodautoscalers?"]));
    assert_eq!(why(&cluster, "deployment/web").stderr, "");
    assert_eq!(selectors(&cluster, "horizontalpodautoscalers"), ["*"]);
    assert_eq!(selectors(&cluster, "secrets"), [""; 0]);
}

#[test]
fn what_a_pod_waits_on_is_fetched_only_while_it_waits() {
    let failing = event(&claim("data"), "ProvisioningFailed", "no disk", 990);
    let mut objects = [
        job(),
        with_claim("a", "data"),
        claim("data"),
        failing,
        node("n"),
    ];
    let cluster = Cluster::typed(&objects, |_| None);
    assert!(why(&cluster, "job/etl").stdout.contains("no disk"));
    assert_eq!(
        selectors(&cluster, "persistentvolumeclaims"),
        ["metadata.name=data"]
    );
    assert_eq!(selectors(&cluster, "nodes"), [""; 0]);

    let wait = cluster.start_wait(&[]);
    wait.await_stderr("no disk");
    assert!(!selectors(&cluster, "events").contains(&"*".into()));

    let cluster = Cluster::typed(&objects, forbidding(&["/persistentvolumeclaims?"]));
    let refused = why(&cluster, "job/etl");
    assert!(refused.stdout.contains("no disk"), "{refused:?}");
    assert!(refused.stderr.contains("can't see PersistentVolumeClaims"));

    objects[1] = ready("a").spec(json!({"volumes": objects[1]["spec"]["volumes"]}));
    let cluster = Cluster::typed(&objects, |_| None);
    assert_eq!(why(&cluster, "job/etl").status, 3);
    // The Job, its Pods, and the Events of each.
    assert_eq!(cluster.server.requests().len(), 4);
}

#[test]
fn a_type_that_the_cluster_lacks_is_no_warning() {
    let in_group = json!({"annotations": {"scheduling.k8s.io/group-name": "gang"}});
    let objects = [job(), unschedulable_pod("a").metadata(in_group)];
    agrees_with_dump("job/etl", &objects, "Unschedulable");
}

#[test]
fn a_pod_group_is_found_before_there_are_pods_and_may_be_forbidden_to_a_new_job() {
    let created = json!({"conditions": [condition("Created", "True", "", "", 0)]});
    let train = object("kubeflow.org/v1", "PyTorchJob", "train").status(created);
    let train = train.spec(json!({"runPolicy": {}}));
    let group = object("scheduling.volcano.sh/v1beta1", "PodGroup", "train").owned_by(&train);
    let group = group.status(json!({"phase": "Pending"}));
    let full = event(
        &group,
        "Unschedulable",
        "queue resource quota insufficient",
        990,
    );
    agrees_with_dump(
        "pytorchjob/train",
        &[train.clone(), group.clone(), full],
        "Queued",
    );

    for (created, is_mentioned) in [(990, false), (0, true)] {
        let objects = [train.clone().created(created), group.clone()];
        let cluster = Cluster::typed(&objects, forbidding(&["/podgroups?"]));
        let shown = why(&cluster, "pytorchjob/train");
        assert_eq!(shown.stderr.contains("can't see PodGroups"), is_mentioned);
    }
}

#[test]
fn indexes_asks_for_the_same_evidence() {
    let indexed = job().spec(json!({"completionMode": "Indexed", "completions": 1, "selector": {"matchLabels": {"a": "1"}}}));
    let first = json!({"labels": {"a": "1"}, "annotations": {"batch.kubernetes.io/job-completion-index": "0"}});
    let objects = [
        indexed.clone(),
        creating("a").metadata(first),
        event(&creating("a"), "FailedMount", "no volume", 990),
    ];
    let cluster = Cluster::but(&objects, move |request| {
        let is_for_job = request.path.contains("/jobs/etl");
        is_for_job.then(|| Reply::Whole(200, indexed.to_string()))
    });
    let shown = run(&cluster.server, &format!("indexes job/etl --now {NOW}"), "");
    assert!(shown.stdout.contains("VolumeMount"), "{shown:?}");
    assert_eq!(selectors(&cluster, "events"), ["name=a", "name=etl"]);
    assert_eq!(selectors(&cluster, "pods"), ["*"]);
}

#[test]
fn many_nodes_are_listed_only_once_their_pods_have_waited_for_long() {
    for (created, expected) in [(990, &[][..]), (0, &["*"])] {
        let mut objects = vec![job()];
        for name in (0..20).map(|number| format!("n{number}")) {
            let pod = creating(&name).spec(json!({"nodeName": name}));
            objects.extend([pod.created(created), node(&name)]);
        }
        let cluster = Cluster::typed(&objects, |_| None);
        assert_eq!(why(&cluster, "job/etl").status, 3);
        assert_eq!(selectors(&cluster, "nodes"), expected);
    }
}

#[test]
fn forbidden_nodes_are_mentioned_only_if_nothing_else_explains_a_long_wait() {
    let pulling = pod_with("a", "Pending", &[waiting("ErrImagePull", "no such image")]);
    for (pod, is_mentioned) in [
        (ready("a"), false),
        (creating("a").created(990), false),
        (pulling, false),
        (creating("a"), true),
    ] {
        let cluster = Cluster::typed(&[job(), pod, node("n")], forbidding(&["/nodes?"]));
        let shown = why(&cluster, "job/etl");
        let mentions = shown.stderr.contains("can't see Nodes");
        assert_eq!(mentions, is_mentioned, "{shown:?}");
    }
}

#[test]
fn a_wait_is_quiet_about_the_node_of_a_pod_that_has_just_been_created() {
    let objects = [job(), creating("a").created(990), node("n")];
    let cluster = Cluster::typed(&objects, forbidding(&["/nodes?"]));
    let wait = cluster.start_wait(&[]);
    wait.await_stderr("is waiting: ContainerCreating");
    assert_eq!(selectors(&cluster, "nodes"), ["metadata.name=n"]);
    cluster.change("MODIFIED", complete());
    let run = wait.finish();
    assert!(!run.stderr.contains("warning"), "{run:?}");
}

#[test]
fn evidence_that_an_error_hid_is_not_taken_for_none() {
    for code in [403, 500] {
        let failing = move |request: &Request| {
            let is_failing = request.path.contains("/events?");
            is_failing.then(|| refusal(code, "no"))
        };
        let cluster = Cluster::typed(&[job(), ready("a")], failing);
        let shown = why(&cluster, "job/etl");
        assert!(
            !shown.stdout.contains("no hold-up found") && shown.stderr.lines().count() == 1,
            "{shown:?}"
        );
        assert!(!selectors(&cluster, "events").contains(&"name=a".into()));
        let line = &why(&cluster, "job/etl -o json").json_lines()[0];
        assert!(line["warnings"].to_string().contains("can't see Events"));
    }
    let cluster = Cluster::typed(&[job()], forbidding(&["/pods?"]));
    let wait = cluster.start_wait(&[]);
    wait.await_stderr("can't see Pods");
    cluster.change("MODIFIED", failed_job("Why"));
    let line = &wait.finish().json_lines()[0];
    assert!(line["warnings"].to_string().contains("can't see Pods"));
}

#[test]
fn evidence_that_comes_after_an_error_is_no_longer_missed() {
    let is_down = Arc::new(AtomicBool::new(true));
    let is_still_down = Arc::clone(&is_down);
    let cluster = Cluster::but(&[job(), unschedulable_pod("a")], move |request| {
        let fails = request.path.contains("/pods?") && is_still_down.load(Ordering::SeqCst);
        fails.then(|| refusal(500, "no"))
    });
    let wait = cluster.start_wait(&[]);
    wait.await_stderr("can't see Pods");
    is_down.store(false, Ordering::SeqCst);
    wait.await_stderr("is stuck: Unschedulable");
    cluster.change("MODIFIED", failed_job("DeadlineExceeded"));
    assert!(!wait.finish().stdout.contains("can't see"));
}

#[test]
fn only_the_workloads_of_a_forbidden_namespace_lack_evidence() {
    let elsewhere = job().metadata(json!({"namespace": "two", "uid": "2"}));
    let cluster = Cluster::typed(&[job(), elsewhere], forbidding(&["/two/pods?"]));
    let lines = why(&cluster, "jobs -A -o json").json_lines();
    let counts = lines
        .iter()
        .map(|it| it["warnings"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(counts), [0, 1]);
}

#[test]
fn a_slow_start_is_told_but_is_no_reason_to_give_up() {
    let pulling = container_event(&creating("a"), "Pulling", "Pulling image \"big\"", 5);
    let initializing = pod_with("a", "Pending", &[waiting("PodInitializing", "")])
        .spec(json!({"initContainers": [{"name": "load"}]}))
        .status(json!({"initContainerStatuses": [running("load", 5)]}));
    for (objects, said) in [
        (
            vec![job(), creating("a"), pulling],
            "is waiting: PullingImage",
        ),
        (vec![job(), initializing], "is waiting: Initializing"),
    ] {
        let cluster = Cluster::of(&objects);
        let wait = cluster.start_wait(&["--fail-if-stuck=0s"]);
        wait.await_stderr(said);
        cluster.change("MODIFIED", complete());
        expect(&wait.finish(), 0, &["etl Succeeded"], "has cleared");
    }
}

#[test]
fn a_cause_that_time_alone_brings_about_is_told() {
    let cluster = Cluster::of(&[job()]);
    let due = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(2);
    let rules = cluster.server.file("rules.yaml");
    let cause = json!({"cause": "Overdue", "outlook": "stuck", "each": "object", "when": format!("age(\"{due}\") > 0")});
    std::fs::write(&rules, json!({"version": 1, "causes": [cause]}).to_string()).unwrap();
    let arguments = [
        "job/etl",
        "--fail-if-stuck=0s",
        "--rules",
        rules.to_str().unwrap(),
    ];
    let run = Process::start(&mut cluster.server.command(&arguments)).finish();
    expect(&run, 1, &["etl Running"], "is stuck: Overdue");
}
