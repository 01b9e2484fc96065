//! Whose evidence an object is.

use jobcond::causes::{Evidence, Scope};
use jobcond::objects::{self, EventType, Object};
use jobcond::{Document, ErrorKind, Limits, RuleSet};
use serde_json::{Value, json};

use crate::causes::objects::*;

fn labelled(label: &str, value: &str) -> Value {
    unschedulable_pod("a").metadata(json!({"labels": {label: value}}))
}

#[test]
fn owners_are_followed_by_uid_through_any_kind() {
    let middle = object("films.example/v1", "Scene", "s").owned_by(&job());
    let pod = unschedulable_pod("a").owned_by(&middle);
    finds(&job(), &[middle, pod], "Unschedulable x1");

    let namesake = job().metadata(json!({"uid": "earlier"}));
    let its_pod = labelled("batch.kubernetes.io/job-name", "etl").owned_by(&namesake);
    let its_event = event(&namesake, "FailedCreate", "no", 5);
    finds(&job(), &[its_pod, its_event], "");
}

#[test]
fn objects_without_uids_go_by_name_and_time() {
    let by_hand = job().metadata(json!({"uid": null})).created(100);
    let pod = unschedulable_pod("a").owned_by(&by_hand);
    finds(&by_hand, std::slice::from_ref(&pod), "Unschedulable x1");
    finds(&job(), std::slice::from_ref(&pod), "Unschedulable x1");
    finds(&by_hand, &[pod.metadata(json!({"namespace": "two"}))], "");
    finds(
        &by_hand,
        &[event(&by_hand, "FailedCreate", "no", 150)],
        "PodRejected x0",
    );
    finds(&by_hand, &[event(&by_hand, "FailedCreate", "no", 50)], "");
}

#[test]
fn a_label_stands_in_for_the_objects_between() {
    let set = object("jobset.x-k8s.io/v1alpha2", "JobSet", "set");
    let pod = labelled("jobset.sigs.k8s.io/jobset-name", "set");
    finds(&set, std::slice::from_ref(&pod), "Unschedulable x1");
    finds(&set.clone().created(50), std::slice::from_ref(&pod), "");
    // Its Job is there, and is not the JobSet's.
    finds(&set, &[pod, job()], "");

    let ray = object("ray.io/v1", "RayJob", "r").status(json!({"rayClusterName": "r-x"}));
    finds(
        &ray,
        &[labelled("ray.io/cluster", "r-x")],
        "Unschedulable x1",
    );

    let torch = object("kubeflow.org/v1", "PyTorchJob", "t");
    let of_tf = labelled("training.kubeflow.org/job-name", "t").owned_by(&object(
        "kubeflow.org/v1",
        "TFJob",
        "t",
    ));
    finds(&torch, &[of_tf], "");

    let replicas = object("apps/v1", "ReplicaSet", "web-5d4");
    let pod = labelled("pod-template-hash", "5d4").owned_by(&replicas);
    finds(
        &object("apps/v1", "Deployment", "web"),
        &[pod],
        "Unschedulable x1",
    );
}

#[test]
fn a_rollout_is_not_blamed_for_the_revision_that_it_replaces() {
    let revised = |object: Value, revision| {
        object.metadata(json!({"annotations": {"deployment.kubernetes.io/revision": revision}}))
    };
    let web = |revision, generation| {
        let web = revised(object("apps/v1", "Deployment", "web"), revision);
        let status = json!({"observedGeneration": 1});
        web.metadata(json!({"generation": generation}))
            .spec(json!({"replicas": 1}))
            .status(status)
    };
    let replicas = revised(object("apps/v1", "ReplicaSet", "web-1"), "9").owned_by(&web("9", 1));
    let related = [unschedulable_pod("a").owned_by(&replicas), replicas];
    finds(&web("9", 1), &related, "Unschedulable x1");
    finds(&web("10", 1), &related, "");
    finds(&web("9", 2), &related, "");
}

#[test]
fn a_failed_part_holds_nothing_up() {
    let set = object("jobset.x-k8s.io/v1alpha2", "JobSet", "set");
    let refused = event(&job(), "FailedCreate", "no", 5);
    finds(
        &set,
        &[job().owned_by(&set), refused.clone()],
        "PodRejected x0",
    );
    finds(
        &set,
        &[failed_job("DeadlineExceeded").owned_by(&set), refused],
        "",
    );
}

#[test]
fn both_apis_of_events_and_typed_lists_are_read() {
    let newer = json!({
        "metadata": {"name": "e", "namespace": "one"},
        "regarding": {"kind": "Job", "name": "etl", "uid": "Job-etl"},
        "reason": "FailedCreate",
        "note": "(combined from similar events): no",
        "eventTime": "2026-01-01T12:00:05.123456Z",
        "series": {"count": 9, "lastObservedTime": at(900)},
    });
    let pod = pod("a")
        .created(100)
        .with(json!({"apiVersion": null, "kind": null}));
    let mut evidence = Evidence::new();
    for list in [
        json!({"apiVersion": "events.k8s.io/v1", "kind": "EventList", "items": [newer]}),
        json!({"apiVersion": "v1", "kind": "PodList", "items": [pod]}),
    ] {
        let json = list.to_string();
        for object in objects::open(&Document::parse(json.as_bytes()).unwrap()) {
            evidence.add(&object.unwrap()).unwrap();
        }
    }
    let found = try_causes(&rules(), &job(), &evidence).unwrap();
    assert_eq!(outline(&found), "PodRejected x0");
    assert_eq!(
        (found[0].message(), found[0].since()),
        (Some("no"), Some(time(100)))
    );
}

#[test]
fn a_later_version_replaces_an_earlier_one_until_the_deletion() {
    let pulling = pod_with("a", "Pending", &[waiting("ErrImagePull", "")]);
    let related = [unschedulable_pod("a"), pulling.clone()];
    assert_eq!(outline(&causes(&job(), &related)), "ImagePull x1 main");

    let stopped = failed_pod("a", "ContainerStatusUnknown", 137, 501).deleted(500);
    let related = [pulling.clone().deleted(500), stopped];
    let late = failed_job("DeadlineExceeded");
    assert_eq!(outline(&causes(&late, &related)), "ImagePull x1 main");

    let mut evidence = evidence(&[]);
    let json = pulling.to_string();
    let gone =
        Object::new(Document::parse(json.as_bytes()).unwrap()).with_event_type(EventType::Deleted);
    evidence.add(&gone).unwrap();
    let find = |workload| outline(&try_causes(&rules(), workload, &evidence).unwrap());
    assert_eq!([find(&late), find(&job())], ["ImagePull x1 main", ""]);
}

#[test]
fn too_much_evidence_is_refused_and_the_rest_kept() {
    let mut limits = Limits::default();
    limits.document_bytes = 3000;
    let mut evidence = Evidence::with_limits(&limits);
    let mut add = |name: &str| {
        let json = unschedulable_pod(name).to_string();
        evidence.add(&Object::new(Document::parse(json.as_bytes()).unwrap()))
    };
    for name in ["a", "a", "a", "a", "b"] {
        add(name).unwrap();
    }
    assert_eq!(add("c").unwrap_err().kind(), ErrorKind::Limit);
    let found = try_causes(&rules(), &job(), &evidence).unwrap();
    assert_eq!(outline(&found), "Unschedulable x2");
}

#[test]
fn a_broken_pod_of_an_earlier_revision_counts_only_where_it_blocks_a_stateful_set() {
    let set = object("apps/v1", "StatefulSet", "db").status(json!({"updateRevision": "new"}));
    let of_revision = |revision| [labelled("controller-revision-hash", revision).owned_by(&set)];
    let parallel = set.clone().spec(json!({"podManagementPolicy": "Parallel"}));
    finds(&parallel, &of_revision("old"), "");
    finds(&parallel, &of_revision("new"), "Unschedulable x1");
    finds(&set, &of_revision("old"), "Unschedulable x1");
    for strategy in [
        json!({"type": "OnDelete"}),
        json!({"rollingUpdate": {"partition": 1}}),
    ] {
        let held_back = parallel.clone().spec(json!({"updateStrategy": strategy}));
        finds(&held_back, &of_revision("old"), "Unschedulable x1");
    }
}

#[test]
fn what_could_not_create_a_child_is_asked_for() {
    let set = object("jobset.x-k8s.io/v1alpha2", "JobSet", "s");
    let json = set.to_string();
    let workloads = [Object::new(Document::parse(json.as_bytes()).unwrap())];
    let child = object("films.example/v1", "Scene", "intro");
    let is_listed = |reason| {
        let evidence = evidence(&[event(&child, reason, "no", 5)]);
        let listings =
            Scope::default().new_listings(&RuleSet::builtin(), &workloads, &evidence, time(1000));
        listings.iter().any(|it| it.kind == "Scene")
    };
    for reason in ["FailedCreate", "JobCreationFailed", "FailedToCreateHeadPod"] {
        assert!(is_listed(reason), "{reason}");
    }
    assert!(!is_listed("FailedSync"));
}

#[test]
fn what_is_removed_is_no_evidence_and_leaves_its_room() {
    let mut limits = Limits::default();
    limits.document_bytes = 3000;
    let mut evidence = Evidence::with_limits(&limits);
    let found = |evidence: &Evidence| outline(&try_causes(&rules(), &job(), evidence).unwrap());
    let mut ids = Vec::new();
    for round in 0..10 {
        let texts = [
            unschedulable_pod("a").to_string(),
            event(&job(), "FailedCreate", "no", 5 + round).to_string(),
        ];
        let [pod, event] = [0, 1].map(|it| Object::new(Document::trusted(texts[it].as_bytes())));
        ids.extend(evidence.add(&pod).unwrap());
        assert_eq!(evidence.add(&event).unwrap(), None);
        assert_eq!(found(&evidence), "Unschedulable x1; PodRejected x0");
        assert!(evidence.remove(&pod) && !evidence.remove(&pod));
        assert_eq!(found(&evidence), "PodRejected x0");
        assert!(evidence.remove(&event) && !evidence.has_events());
        assert_eq!(found(&evidence), "");
    }
    assert!(ids.is_sorted_by(|earlier, later| earlier < later));
    assert!(ids.iter().all(|&id| evidence.get(id).is_none()));
}
