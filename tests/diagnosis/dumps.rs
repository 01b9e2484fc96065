//! Which objects of a dump are workloads.

use super::*;

fn with_ready(object: Value, status: &str) -> Value {
    object.status(json!({"conditions": [condition("Ready", status, "", "", 1)]}))
}

fn widget(ready: &str) -> Value {
    with_ready(object("example.com/v1", "Widget", "w"), ready)
}

fn service(name: &str, type_: &str) -> Value {
    let spec = json!({"type": type_, "clusterIP": "10.0.0.9"});
    object("v1", "Service", name)
        .spec(spec)
        .status(json!({"loadBalancer": {}}))
}

fn claim(name: &str, phase: &str) -> Value {
    object("v1", "PersistentVolumeClaim", name).status(json!({"phase": phase}))
}

fn node(ready: &str) -> Value {
    with_ready(object("v1", "Node", "n"), ready).metadata(json!({"namespace": null}))
}

fn with_replicas(object: Value, ready: u32) -> Value {
    let status = json!({
        "observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "fullyLabeledReplicas": 1,
        "readyReplicas": ready, "availableReplicas": ready,
    });
    let object = object.metadata(json!({"generation": 1}));
    object.spec(json!({"replicas": 1})).status(status)
}

fn deployment(ready: u32) -> Value {
    with_replicas(object("apps/v1", "Deployment", "web"), ready)
}

fn replica_set(ready: u32) -> Value {
    with_replicas(object("apps/v1", "ReplicaSet", "web-1"), ready)
}

fn crashing_pod() -> Value {
    pod_with("p", "Running", &[waiting("CrashLoopBackOff", "back-off")])
}

#[test]
fn an_object_is_judged_by_convention_and_speaks_for_what_it_owns() {
    let objects = [widget("False"), crashing_pod().owned_by(&widget("False"))];
    let found = diagnose(&RuleSet::builtin(), &objects);
    assert_eq!(names(&found), ["w"]);
    assert_eq!(found.workloads[0].basis, Basis::Convention);
    assert_eq!(found.workloads[0].causes[0].name(), "CrashLoop");
}

#[test]
fn an_object_with_no_verdict_is_a_gap_unless_it_is_all_there_is() {
    let mute = object("example.com/v1", "Widget", "w").status(json!({"colour": "green"}));
    let set = replica_set(0).owned_by(&mute);
    let objects = [mute.clone(), crashing_pod().owned_by(&set), set];
    assert_eq!(standings(&objects), "p stuck");
    let gaps = diagnose(&RuleSet::builtin(), &objects).gaps;
    assert_eq!(gaps, [Gap::NoRule(vec!["example.com/Widget".into()])]);

    let found = diagnose(&RuleSet::builtin(), &[mute, service("s", "ClusterIP")]);
    assert_eq!((names(&found), found.errors.len()), (vec!["s"], 1));
}

#[test]
fn what_only_serves_a_workload_is_not_listed_beside_it() {
    let volumes = json!([{"persistentVolumeClaim": {"claimName": "used"}}]);
    let objects = [
        job(),
        unschedulable_pod("etl-1").spec(json!({"volumes": volumes})),
        node("Unknown"),
        claim("used", "Pending"),
        claim("bound", "Bound"),
        object("v1", "PersistentVolume", "v").status(json!({"phase": "Failed"})),
        service("fine", "ClusterIP"),
        claim("spare", "Pending"),
        service("unassigned", "LoadBalancer"),
    ];
    assert_eq!(
        standings(&objects),
        "etl stuck, spare running, unassigned running"
    );

    let found = judge(Some("status.done"), None).diagnose(&evidence(&objects), time(1000));
    assert_eq!(names(&found), ["etl"]);
}

#[test]
fn by_itself_it_is_diagnosed() {
    assert_eq!(standings(&[claim("c", "Pending")]), "c running");
    assert_eq!(
        standings(&[node("True"), service("s", "ClusterIP")]),
        "n succeeded, s succeeded"
    );
}

#[test]
fn a_node_does_not_hide_its_static_pods() {
    let objects = [node("True"), crashing_pod().owned_by(&node("True"))];
    assert_eq!(standings(&objects), "p stuck");
}

#[test]
fn a_ready_owner_hides_only_what_is_well() {
    let owner = widget("True");
    let (broken, set) = (deployment(0).owned_by(&owner), replica_set(0));
    let serving = pod_with("p", "Running", &[running("main", 1)]);
    let evicted = failed_pod("p", "Error", 1, 60);
    for (owned, expected) in [
        (vec![failed_job("Why").owned_by(&owner)], ", etl failed"),
        (vec![crashing_pod().owned_by(&owner)], ", p stuck"),
        (vec![evicted.clone().owned_by(&owner)], ", p failed"),
        (
            vec![
                crashing_pod().owned_by(&set),
                set.clone().owned_by(&broken),
                broken,
            ],
            ", web stuck",
        ),
        (vec![deployment(1).owned_by(&owner)], ""),
        (vec![serving.owned_by(&owner)], ""),
        (
            vec![evicted.owned_by(&set), replica_set(1).owned_by(&owner)],
            "",
        ),
    ] {
        let objects = [vec![owner.clone()], owned].concat();
        assert_eq!(standings(&objects), format!("w succeeded{expected}"));
    }
}

#[test]
fn the_verdict_on_an_ongoing_child_hides_no_cause_in_its_pods() {
    let stalled = condition("Progressing", "False", "ProgressDeadlineExceeded", "", 600);
    for child in [
        replica_set(1),
        deployment(1).spec(json!({"paused": true})),
        deployment(0).status(json!({"conditions": [stalled]})),
    ] {
        let child = child.owned_by(&widget("False"));
        let objects = [widget("False"), crashing_pod().owned_by(&child), child];
        let causes = &diagnose(&RuleSet::builtin(), &objects).workloads[0].causes;
        assert_eq!(causes[0].name(), "CrashLoop");
        assert!(
            causes.iter().all(|it| it.name() != "Suspended"),
            "{causes:?}"
        );
    }
}

#[test]
fn what_is_asked_for_is_not_passed_over() {
    let owned = failed_job("Why").owned_by(&widget("True"));
    let evidence = evidence(&[widget("True"), owned, pod("etl-1"), node("True")]);
    let asked: Vec<_> = evidence.objects().map(|(id, _)| id).collect();
    let chosen = judge(None, None).workloads_among(&asked, &evidence, time(1000));
    assert_eq!(chosen.unwrap(), [asked[0], asked[1], asked[3]]);
}

#[test]
fn a_node_needs_no_list_of_the_whole_cluster() {
    let node = node("False").to_string();
    let node = [Object::new(Document::parse(node.as_bytes()).unwrap())];
    let mut scope = jobcond::causes::Scope::default();
    let listings = scope.new_listings(&RuleSet::builtin(), &node, &Evidence::new(), time(1000));
    let listings = listings
        .iter()
        .map(|it| (&*it.kind, it.namespace.as_deref()));
    assert_eq!(Vec::from_iter(listings), [("Event", Some("default"))]);
}

#[cfg(feature = "cli")]
#[test]
fn the_text_says_when_a_verdict_is_by_convention() {
    let why = |objects: Value| crate::common::jobcond(&["why"], objects.to_string()).stdout;
    assert_eq!(
        why(json!([widget("True")])),
        "Widget one/w: Succeeded, by convention\n"
    );
    let many = why(json!([
        job(),
        widget("False"),
        crashing_pod().owned_by(&widget("False"))
    ]));
    assert!(many.contains("; 1 judged by convention\n"), "{many}");
    assert!(many.contains("Widget one/w (by convention)"), "{many}");
}
