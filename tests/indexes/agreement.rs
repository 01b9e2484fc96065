//! The index report and the causes say the same of whose a Pod is, and of how it ended.

use jobcond::causes::Evidence;
use jobcond::indexes::{PodListing, Report};
use jobcond::objects;
use jobcond::{Document, Error, RuleSet};
use serde_json::{Value, json};

use crate::causes::objects::{
    Patch, condition, exited, job, object, outline, pod_with, rules, running, time, try_causes,
    waiting,
};

const FAILED: &str = "WaitingToRetry 1 main 1 Error";
const CAUSE: &str = "ContainerFailed x1 main 1";

fn indexed_job() -> Value {
    let spec = json!({"completionMode": "Indexed", "completions": 1, "backoffLimitPerIndex": 2});
    job().spec(spec.with(json!({"podReplacementPolicy": "Failed"})))
}

/// A Pod of index 0 that the controller has yet to count.
fn attempt(name: &str, phase: &str, containers: &[Value]) -> Value {
    pod_with(name, phase, containers).metadata(json!({
        "annotations": {"batch.kubernetes.io/job-completion-index": "0"},
        "finalizers": ["batch.kubernetes.io/job-tracking"],
    }))
}

fn failed() -> Value {
    attempt("a", "Failed", &[exited("main", "Error", 1, 10)])
}

fn earlier_namesake() -> Value {
    job().metadata(json!({"uid": "earlier"}))
}

/// With all the text, and kept briefly.
fn evidence(related: &[Value]) -> [Evidence; 2] {
    let (mut whole, mut brief) = (Evidence::new(), Evidence::new());
    let json = json!(related).to_string();
    for object in objects::open(&Document::parse(json.as_bytes()).unwrap()) {
        let object = object.unwrap();
        whole.add(&object).unwrap();
        brief.add_briefly(&object);
    }
    [whole, brief]
}

fn try_report(job: &Value, related: &[Value]) -> Result<Report, Error> {
    let json = job.to_string();
    let job = objects::Object::new(Document::parse(json.as_bytes())?);
    let rules = RuleSet::builtin();
    let [whole, brief] = evidence(related).map(|evidence| {
        Report::from_evidence(&job, &evidence, PodListing::IfAny, &rules, time(1000))
    });
    assert_eq!(whole, brief);
    whole
}

/// `index` has the state, the failures and the last exit of index 0. `causes` is the outline of the Job's.
#[track_caller]
fn says(job: &Value, related: &[Value], index: &str, causes: &str) {
    let report = try_report(job, related).unwrap();
    let mut words = Vec::new();
    if let Some(index) = report.details.first() {
        words.push(format!("{:?} {}", index.state, index.failures));
        if let Some(failure) = &index.last_failure {
            words.extend(failure.container.clone());
            words.extend(failure.exit_code.map(|code| code.to_string()));
            words.extend(failure.reason.clone());
        }
    }
    let found = try_causes(&rules(), job, &evidence(related)[0]).unwrap();
    assert_eq!((&*words.join(" "), &*outline(&found)), (index, causes));

    let of_report = report.causes().iter();
    let of_report = of_report.filter_map(|it| Some((it.cause.as_deref()?, it.exit_code)));
    let of_job = found.iter().map(|it| (it.name(), it.exit_code()));
    assert_eq!(Vec::from_iter(of_report), Vec::from_iter(of_job));
}

#[test]
fn the_pods_of_a_namesake_are_left_out() {
    says(&indexed_job(), &[failed()], FAILED, CAUSE);
    let of_namesake = failed().owned_by(&earlier_namesake());
    says(&indexed_job(), &[of_namesake], "", "");
}

#[test]
fn a_job_without_a_uid_goes_by_its_name_and_any_namespace_that_it_states() {
    for metadata in [
        json!({"uid": null}),
        json!({"uid": ""}),
        json!({"uid": null, "namespace": null}),
    ] {
        let job = indexed_job().metadata(metadata);
        says(&job, &[failed()], FAILED, CAUSE);
    }
    let elsewhere = indexed_job().metadata(json!({"uid": null, "namespace": "two"}));
    says(&elsewhere, &[failed()], "", "");
}

#[test]
fn a_job_without_a_uid_is_not_credited_with_the_success_of_a_namesake() {
    let job = indexed_job().metadata(json!({"uid": null}));
    let earlier = attempt("b", "Succeeded", &[]).owned_by(&earlier_namesake());
    let error = try_report(&job, &[earlier, failed()]).unwrap_err();
    assert!(error.message().contains("several Jobs"), "{error}");
}

#[test]
fn labels_count_only_without_owner_references() {
    let labelled = |uid: Option<&str>| {
        let labels = json!({"batch.kubernetes.io/job-name": "etl", "batch.kubernetes.io/controller-uid": uid});
        failed().metadata(json!({"labels": labels, "ownerReferences": null}))
    };
    let job = indexed_job();
    says(&job, &[labelled(Some("Job-etl"))], FAILED, CAUSE);
    says(&job, &[labelled(None)], FAILED, CAUSE);
    says(&job, &[labelled(Some("earlier"))], "", "");
    let adopted = labelled(Some("Job-etl")).owned_by(&object("apps/v1", "ReplicaSet", "r"));
    says(&job, &[adopted], "", "");
}

#[test]
fn a_pod_counts_once_for_each_uid() {
    let started = attempt("a", "Running", &[running("main", 2)]);
    says(&indexed_job(), &[started.clone(), failed()], FAILED, CAUSE);

    let again = started.metadata(json!({"uid": "second"})).created(30);
    let expected = "Running 1 main 1 Error";
    says(&indexed_job(), &[failed(), again], expected, CAUSE);

    let foreign = attempt("b", "Running", &[]).owned_by(&earlier_namesake());
    let report = try_report(&indexed_job(), &[failed(), foreign.clone(), foreign]).unwrap();
    assert_eq!(report.notes, ["Pods left out as another Job's: 1"]);
}

#[test]
fn a_deleted_pod_is_counted_by_its_last_version_and_its_exit_is_no_cause() {
    let stopping = attempt("a", "Running", &[running("main", 2)]).deleted(5);
    let stopped = attempt("a", "Failed", &[exited("main", "Error", 143, 6)]).deleted(5);
    let job = indexed_job();
    says(
        &job,
        std::slice::from_ref(&stopping),
        "Running 0",
        "Terminating x1",
    );
    let expected = "WaitingToRetry 1 main 143 Deleted";
    says(&job, &[stopping, stopped], expected, "");

    // The kubelet takes the grace period away once the containers have stopped.
    let at_once = attempt("a", "Failed", &[exited("main", "Error", 143, 35)]).deleted(5);
    let at_once = at_once.metadata(json!({"deletionGracePeriodSeconds": 0}));
    says(&job, &[at_once], expected, "");
}

#[test]
fn an_evicted_pod_that_exits_with_0_is_explained() {
    let eviction = condition("DisruptionTarget", "True", "EvictionByEvictionAPI", "", 5);
    let stopping = attempt("a", "Running", &[running("main", 2)]).deleted(5);
    let stopping = stopping.status(json!({"conditions": [eviction]}));
    let stopped = stopping
        .clone()
        .status(
            json!({"phase": "Succeeded", "containerStatuses": [exited("main", "Completed", 0, 6)]}),
        )
        .metadata(json!({"finalizers": null}));
    let job = indexed_job().spec(json!({"podReplacementPolicy": null}));
    let expected = "WaitingToRetry 1 EvictionByEvictionAPI";
    says(&job, &[stopping, stopped], expected, "Evicted x1");
}

#[test]
fn a_pod_that_a_watch_saw_go_holds_nothing_up() {
    let pulling = attempt("a", "Pending", &[waiting("ErrImagePull", "")]);
    let gone = json!({"type": "DELETED", "object": pulling});
    says(&indexed_job(), &[pulling, gone], "NotStarted 0", "");
}

#[test]
fn an_init_container_that_failed_before_the_deletion_is_why() {
    let pod = attempt("a", "Failed", &[waiting("PodInitializing", "")])
        .status(json!({"initContainerStatuses": [exited("fetch", "Error", 3, 5)]}))
        .deleted(50);
    let expected = "WaitingToRetry 1 fetch 3 Error";
    says(
        &indexed_job(),
        &[pod],
        expected,
        "ContainerFailed x1 fetch 3",
    );
}

#[test]
fn the_container_that_exited_first_is_to_blame() {
    for seconds in [10, 20] {
        let exits = [
            exited("logs", "Error", 1, seconds),
            exited("main", "OOMKilled", 137, 10),
        ];
        let pod = attempt("a", "Failed", &exits);
        let expected = "WaitingToRetry 1 main 137 OOMKilled";
        says(&indexed_job(), &[pod], expected, "OutOfMemory x1 main 137");
    }
}

#[test]
fn a_sidecar_that_was_stopped_in_the_same_second_is_not_to_blame() {
    for code in [137, 143] {
        let sidecar = exited("proxy", "Error", code, 10);
        let pod = failed().status(json!({"initContainerStatuses": [sidecar]}));
        says(&indexed_job(), &[pod], FAILED, CAUSE);
    }
}

#[test]
fn a_malformed_pod_has_causes_but_is_not_counted() {
    let job = indexed_job();
    for (patch, field) in [
        (
            json!({"metadata": {"finalizers": 3}}),
            "`metadata.finalizers`",
        ),
        (json!({"status": {"phase": "Faild"}}), "`status.phase`"),
        (
            json!({"metadata": {"creationTimestamp": "noon"}}),
            "`metadata.creationTimestamp`",
        ),
    ] {
        let related = [failed().with(patch)];
        let error = try_report(&job, &related).unwrap_err();
        let message = error.message();
        assert!(
            message.starts_with("Pod a: ") && message.contains(field),
            "{error}"
        );
        let found = try_causes(&rules(), &job, &evidence(&related)[0]).unwrap();
        assert_eq!(outline(&found), CAUSE);
    }
}

#[test]
fn causes_and_delays_go_by_the_time_that_is_given() {
    let unplaced = |created| {
        let pod =
            attempt("a", "Pending", &[]).spec(json!({"nodeName": null, "schedulerName": "gang"}));
        pod.status(json!({"conditions": []})).created(created)
    };
    says(
        &indexed_job(),
        &[unplaced(900)],
        "Pending 0",
        "Unschedulable x1",
    );
    says(&indexed_job(), &[unplaced(990)], "Pending 0", "");

    let just_failed = attempt("a", "Failed", &[exited("main", "Error", 1, 997)]);
    let report = try_report(&indexed_job(), &[just_failed]).unwrap();
    assert_eq!(report.details[0].retry_in_seconds, Some(7));
}
