//! What Argo, Kueue, Volcano, the Spark operators and Tekton say in their own words.

use jobcond::causes::{Outlook, Scope};
use jobcond::objects::Object;
use jobcond::{Document, RuleSet};
use serde_json::{Value, json};

use super::objects::*;

const OVER_QUOTA: &str = r#"pods "a" is forbidden: exceeded quota: team"#;
const NO_ACCOUNT: &str = r#"pods "a" is forbidden: error looking up service account one/spark"#;

/// Checks the outline, and the message of the first cause.
#[track_caller]
fn says(workload: &Value, related: &[Value], expected: &str, message: &str) {
    assert_eq!(
        finds(workload, related, expected)[0].message(),
        Some(message)
    );
}

fn repeated_warning(about: &Value, reason: &str) -> Value {
    event(about, reason, "no room", 990)
        .with(json!({"type": "Warning", "count": 9, "firstTimestamp": at(5)}))
}

fn workflow(phase: &str, steps: &[Value]) -> Value {
    let by_id = |step: &Value| (step["id"].as_str().unwrap().to_owned(), step.clone());
    let nodes: serde_json::Map<_, _> = steps.iter().map(by_id).collect();
    object("argoproj.io/v1alpha1", "Workflow", "w").status(json!({"phase": phase, "nodes": nodes}))
}

/// Its id is its name.
fn step(name: &str, phase: &str, message: &str) -> Value {
    json!({"id": name, "name": name, "type": "Pod", "phase": phase, "message": message, "startedAt": at(990)})
}

fn retry(name: &str, phase: &str, children: &[&str]) -> Value {
    step(name, phase, "").with(json!({"type": "Retry", "children": children}))
}

fn of_step(pod: Value, name: &str) -> Value {
    let annotations =
        json!({"workflows.argoproj.io/node-id": name, "workflows.argoproj.io/node-name": name});
    pod.owned_by(&workflow("", &[]))
        .metadata(json!({"annotations": annotations}))
}

#[test]
fn a_workflow_or_a_step_waits_for_a_lock_or_its_turn() {
    let lock = "Waiting for one/Mutex/deploy lock. Lock status: 0/1";
    let turn =
        "Workflow processing has been postponed because too many workflows are already running";
    for message in [lock, turn] {
        let pending = workflow("Pending", &[]).status(json!({"message": message}));
        says(&pending, &[], "Queued x0", message);
    }

    let waits = json!({"synchronizationStatus": {"waiting": "one/Mutex/deploy"}});
    let locked = step("w.a", "Pending", lock).with(waits.clone());
    let expected = format!("w.a: {lock}");
    says(&workflow("Running", &[locked]), &[], "Queued x0", &expected);

    let too_late = "Step exceeded its deadline";
    let failed = workflow("Failed", &[step("w", "Failed", too_late).with(waits)]);
    let failed = failed.status(json!({"message": too_late}));
    says(
        &failed,
        &[],
        "Queued x0",
        "w: Waiting for one/Mutex/deploy lock",
    );
}

#[test]
fn a_workflow_is_suspended_at_a_step() {
    let approval = step("w.approve", "Running", "").with(json!({"type": "Suspend"}));
    let paused = workflow("Running", &[approval]);
    says(&paused, &[], "Suspended x0", "at the step w.approve");
    let suspended = workflow("Running", &[]).spec(json!({"suspend": true}));
    finds(&suspended, &[], "Suspended x0");
}

#[test]
fn a_workflow_is_refused_a_claim_or_a_pod() {
    for (why, expected) in [
        ("exceeded quota", "QuotaExceeded x0"),
        ("no", "Rejected x0"),
    ] {
        let message = format!(
            r#"Waiting for a PVC to be created. persistentvolumeclaims "c" is forbidden: {why}"#
        );
        let pending = workflow("Pending", &[]).status(json!({"message": message}));
        says(&pending, &[], expected, &message);
    }
    let refused = [step("w", "Error", NO_ACCOUNT)];
    says(
        &workflow("Error", &refused),
        &[],
        "PodRejected x0",
        NO_ACCOUNT,
    );

    let own_error = format!("wait: Error (exit code 1): {OVER_QUOTA}");
    let failed = workflow("Error", &[step("w", "Error", &own_error)]);
    finds(&failed, &[], "ContainerFailed x0 1");
}

#[test]
fn a_pending_step_speaks_for_a_pod_that_is_not_at_hand() {
    let pending = |message| workflow("Running", &[step("w", "Pending", message)]);
    let no_node = pending("Unschedulable: no room");
    says(
        &no_node,
        &[],
        "Unschedulable x0",
        "w: Unschedulable: no room",
    );
    finds(
        &pending("ImagePullBackOff: no such tag"),
        &[],
        "ImagePull x0",
    );
    let started = of_step(pod_with("a", "Running", &[running("main", 995)]), "w");
    finds(&no_node, &[started], "");
}

#[test]
fn the_pod_of_a_step_that_has_succeeded_is_no_cause() {
    let containers = [
        exited("main", "Completed", 0, 100),
        exited("wait", "Completed", 0, 101),
        exited("nginx", "Error", 143, 103),
    ];
    let stopped = of_step(pod_with("a", "Failed", &containers), "w.a");
    let going_on = workflow("Running", &[step("w.a", "Succeeded", "")]);
    finds(&going_on, &[stopped], "");
}

#[test]
fn an_attempt_counts_until_its_retry_succeeds() {
    let oom = "OOMKilled (exit code 137)";
    let nested = step("w.a(0).b", "Failed", oom).with(json!({"boundaryID": "w.a(0)"}));
    for failed in [step("w.a(0)", "Failed", oom), nested] {
        let name = failed["name"].as_str().unwrap();
        let pods = [of_step(failed_pod("a", "OOMKilled", 137, 100), name)];
        let retrying = |phase| {
            let retry = retry("w.a", phase, &["w.a(0)", "w.a(1)"]);
            workflow("Running", &[retry, failed.clone()])
        };
        finds(&retrying("Running"), &pods, "OutOfMemory x1 main 137");
        finds(&retrying("Running"), &[], "OutOfMemory x0 137");
        finds(&retrying("Succeeded"), &pods, "");
        finds(&retrying("Succeeded"), &[], "");
    }
}

#[test]
fn the_hook_of_a_retry_that_has_succeeded_still_counts() {
    let done = retry("w.a", "Succeeded", &["w.a(0)", "w.a.onExit"]);
    let hook = of_step(unschedulable_pod("a"), "w.a.onExit");
    finds(&workflow("Running", &[done]), &[hook], "Unschedulable x1");
}

#[test]
fn a_step_tells_how_its_collected_pod_ended() {
    for (message, expected) in [
        ("main: OOMKilled (exit code 137)", "OutOfMemory x0 137"),
        (
            "main: Error (exit code 2): a child was OOMKilled (exit code 137)",
            "ContainerFailed x0 2",
        ),
        ("failed with exit code 1", "ContainerFailed x0 1"),
        (
            "Pod was active on the node longer than the specified deadline",
            "PodDeadline x0",
        ),
        ("Step exceeded its deadline", "PodDeadline x0"),
        ("The node was low on resource: memory.", "Evicted x0"),
        (
            "Pod was terminated in response to imminent node shutdown.",
            "NodeLost x0",
        ),
        ("Pod was rejected: no GPU", "NodeRejected x0"),
        ("pod deleted", "PodDeleted x0"),
    ] {
        let failed = workflow("Failed", &[step("w.a", "Failed", message)]);
        says(&failed, &[], expected, &format!("w.a: {message}"));
    }
}

#[test]
fn the_step_that_failed_the_workflow_is_chosen() {
    let failed = |name, code: i32, seconds| {
        let message = format!("Error (exit code {code})");
        step(name, "Failed", &message).with(json!({"finishedAt": at(seconds)}))
    };
    let steps = [failed("w.a", 1, 100), failed("w.onExit", 2, 200)];
    let named = workflow("Failed", &steps).status(json!({"message": "child 'w.a' failed"}));
    finds(&named, &[], "ContainerFailed x0 1");

    let steps = [
        retry("w.a", "Failed", &["w.a(0)", "w.a(1)"]).with(json!({"finishedAt": at(200)})),
        failed("w.a(0)", 1, 100),
        failed("w.a(1)", 2, 200),
        retry("w.b", "Succeeded", &["w.b(0)", "w.b(1)"]),
        failed("w.b(0)", 3, 300),
    ];
    finds(&workflow("Failed", &steps), &[], "ContainerFailed x0 2");
}

fn kueue_job() -> Value {
    let labels = json!({"labels": {"kueue.x-k8s.io/queue-name": "q"}});
    job().spec(json!({"suspend": true})).metadata(labels)
}

fn kueue_workload(conditions: &[Value]) -> Value {
    let workload = object("kueue.x-k8s.io/v1beta2", "Workload", "w").owned_by(&job());
    workload.status(json!({"conditions": conditions}))
}

fn unreserved(reason: &str, message: &str) -> Value {
    condition("QuotaReserved", "False", reason, message, 100)
}

#[test]
fn a_deactivated_workload_needs_a_person() {
    let why = "The workload is deactivated due to exceeding the maximum execution time";
    let inactive = kueue_workload(&[
        unreserved("Deactivated", "The workload is deactivated"),
        condition(
            "Evicted",
            "True",
            "DeactivatedDueToMaximumExecutionTimeExceeded",
            why,
            100,
        ),
    ]);
    let inactive = inactive.spec(json!({"active": false}));
    says(
        &kueue_job(),
        std::slice::from_ref(&inactive),
        "Deactivated x0",
        why,
    );

    let reactivated = inactive.clone().spec(json!({"active": true}));
    finds(&kueue_job(), &[reactivated], "Queued x0");

    let parent = kueue_workload(&[condition("Admitted", "True", "Admitted", "", 5)]);
    let variant = inactive.metadata(json!({"name": "v", "uid": "v"}));
    finds(&job(), &[variant.owned_by(&parent), parent], "");
}

#[test]
fn kueue_tells_waiting_from_what_can_never_be_admitted() {
    let too_big = "insufficient quota for cpu in flavor a, request > maximum capacity (9 > 8)";
    let one_is_full = format!("{too_big}, insufficient unused quota for cpu in flavor b");
    for (reason, message, expected) in [
        (
            "Misconfigured",
            "LocalQueue q doesn't exist",
            "Inadmissible x0",
        ),
        (
            "Inadmissible",
            "ClusterQueue q is inactive",
            "Inadmissible x0",
        ),
        ("Suspended", "LocalQueue q is inactive", "Inadmissible x0"),
        ("Pending", "The ClusterQueue is stopped", "Inadmissible x0"),
        ("ExceedsMaxQuota", too_big, "Inadmissible x0"),
        ("Pending", too_big, "Inadmissible x0"),
        ("Pending", &one_is_full, "Queued x0"),
        ("WaitingForQuota", &one_is_full, "Queued x0"),
    ] {
        let workload = kueue_workload(&[unreserved(reason, message)]);
        says(&kueue_job(), &[workload], expected, message);
    }
}

#[test]
fn an_unknown_priority_class_holds_a_job_or_a_pod_until_it_has_a_workload() {
    let gates = json!([{"name": "kueue.x-k8s.io/admission"}]);
    let gated = pod("a").spec(json!({"nodeName": null, "schedulingGates": gates}));
    for held in [kueue_job(), gated] {
        let unknown = event(&held, "WorkloadPriorityClassNotFound", "no urgent", 100);
        let first = causes(&held, std::slice::from_ref(&unknown)).remove(0);
        assert_eq!(
            (first.name(), first.message()),
            ("Inadmissible", Some("no urgent"))
        );
        let created = event(&held, "CreatedWorkload", "", 200);
        assert_eq!(
            causes(&held, &[unknown, created])[0].outlook(),
            Outlook::Waiting
        );
    }
}

#[test]
fn an_eviction_by_kueue_is_told_while_the_job_waits_again() {
    let why = "Preempted to accommodate a workload";
    let requeued = kueue_workload(&[
        unreserved("WaitingForQuota", "no quota"),
        condition("Evicted", "True", "Preempted", why, 100),
    ]);
    let found = finds(&kueue_job(), &[requeued], "Queued x0; Preempted x0");
    assert_eq!(
        [found[0].message(), found[1].message()],
        [Some("no quota"), Some(why)]
    );

    let stopping = kueue_workload(&[
        condition("Admitted", "True", "Admitted", "", 5),
        condition("Evicted", "True", "PodsReadyTimeout", "too slow", 100),
    ]);
    says(
        &kueue_job(),
        &[stopping],
        "Queued x0; Evicted x0",
        "too slow",
    );

    let stopped = event(&job(), "Stopped", why, 100);
    says(
        &kueue_job(),
        std::slice::from_ref(&stopped),
        "Queued x0",
        why,
    );
    let since_started = [stopped, event(&job(), "Started", "", 200)];
    assert_eq!(
        finds(&kueue_job(), &since_started, "Queued x0")[0].message(),
        None
    );
}

#[test]
fn a_replaced_slice_is_no_cause() {
    let replaced =
        ["Evicted", "Finished"].map(|it| condition(it, "True", "WorkloadSliceReplaced", "", 100));
    let slice = kueue_workload(&replaced);
    let passed_over = repeated_warning(&slice, "Pending");
    finds(&job(), &[slice, passed_over], "");
}

fn pod_group(phase: &str) -> Value {
    let gang = condition(
        "Unschedulable",
        "True",
        "NotEnoughResources",
        "0/0 tasks",
        990,
    );
    let group = object("scheduling.volcano.sh/v1beta1", "PodGroup", "g");
    group.status(json!({"phase": phase, "conditions": [gang]}))
}

#[test]
fn volcano_queues_a_job_of_any_kind() {
    let training = object("kubeflow.org/v1", "PyTorchJob", "p");
    let group = pod_group("Pending").owned_by(&training);
    says(
        &training,
        std::slice::from_ref(&group),
        "Queued x0",
        "0/0 tasks",
    );

    let why = "queue resource quota insufficient";
    let count = event(&group, "Unschedulable", "0/0 tasks", 995).with(json!({"type": "Warning"}));
    let told = [event(&group, "Unschedulable", why, 990), count, group];
    says(&training, &told, "Queued x0", why);
}

#[test]
fn a_gang_is_unschedulable_only_once_it_is_admitted() {
    let annotations = json!({"annotations": {"scheduling.k8s.io/group-name": "g"}});
    let member = unschedulable_pod("a").metadata(annotations);
    let member = member.spec(json!({"schedulerName": "volcano"}));
    finds(&job(), &[member.clone(), pod_group("Pending")], "Queued x1");
    finds(&job(), &[member, pod_group("Inqueue")], "Unschedulable x1");
}

fn spark(state: &str, error: &str) -> Value {
    let state = json!({"state": state, "errorMessage": error});
    let status = json!({"applicationState": state, "driverInfo": {"podName": "s-0-driver"}});
    object("sparkoperator.k8s.io/v1beta2", "SparkApplication", "s").status(status)
}

/// The last state is the current one.
fn apache_spark(states: &[(&str, &str)]) -> Value {
    let mut history = serde_json::Map::new();
    let mut current = Value::Null;
    for (state, message) in states {
        current = json!({"currentStateSummary": state, "message": message});
        history.insert(history.len().to_string(), current.clone());
    }
    let status = json!({"currentState": current, "stateTransitionHistory": history});
    object("spark.apache.org/v1", "SparkApplication", "s").status(status)
}

#[test]
fn a_failed_submission_is_told_without_its_log() {
    for (line, expected) in [
        (OVER_QUOTA, "QuotaExceeded x0"),
        (NO_ACCOUNT, "PodRejected x0"),
        (
            "Exception in thread main: no such jar",
            "SubmissionFailed x0",
        ),
    ] {
        let printed = format!("{line} Received status: Status(code=403)\n\tat Main.run");
        let error = format!("failed to run spark-submit: WARN no native library\n{printed}");
        for state in ["SUBMISSION_FAILED", "FAILED"] {
            says(&spark(state, &error), &[], expected, line);
        }
        for next in ["ScheduledToRestart", "ResourceReleased"] {
            let failed = apache_spark(&[("SchedulingFailure", &printed), (next, "")]);
            says(&failed, &[], expected, line);
        }
    }
}

#[test]
fn a_submission_that_went_through_clears_those_before_it() {
    let running = spark("RUNNING", "");
    let told = [
        event(
            &running,
            "SparkApplicationSubmissionFailed",
            OVER_QUOTA,
            900,
        ),
        event(&running, "SparkApplicationSubmitted", "", 950),
    ];
    finds(&running, &told, "");
    let states = [
        ("SchedulingFailure", OVER_QUOTA),
        ("ScheduledToRestart", ""),
        ("RunningHealthy", ""),
    ];
    finds(&apache_spark(&states), &[], "");
}

#[test]
fn a_lost_driver_is_found_by_its_name() {
    let removed = apache_spark(&[("Failed", "Driver removed."), ("ResourceReleased", "")]);
    let preempted = [event(&pod("s-0-driver"), "Preempted", "by another", 100)];
    for lost in [spark("FAILED", "driver pod not found"), removed] {
        finds(&lost, &preempted, "Preempted x1");
        finds(&lost, &[], "PodDeleted x0");
    }
    let killed = "driver container failed with ExitCode: 137, Reason: OOMKilled";
    finds(&spark("FAILED", killed), &[], "OutOfMemory x0 137");
    let exited = "driver container failed with ExitCode: 1, Reason: Error";
    finds(&spark("FAILED", exited), &[], "ContainerFailed x0 1");
}

#[test]
fn a_tekton_run_tells_of_its_pod_or_claim() {
    let no_claim = r#"Waiting for PVC creation to succeed: "c" is forbidden"#;
    for (kind, status, reason, message, expected) in [
        (
            "TaskRun",
            "False",
            "PodCreationFailed",
            NO_ACCOUNT,
            "PodRejected x0",
        ),
        (
            "TaskRun",
            "False",
            "PodAdmissionFailed",
            "violates PodSecurity",
            "PodRejected x0",
        ),
        (
            "TaskRun",
            "Unknown",
            "ExceededNodeResources",
            "no room",
            "Unschedulable x0",
        ),
        (
            "TaskRun",
            "Unknown",
            "PullImageFailed",
            "no such tag",
            "ImagePull x0",
        ),
        ("PipelineRun", "Unknown", "Pending", no_claim, "Rejected x0"),
    ] {
        let said = condition("Succeeded", status, reason, message, 5);
        let run = object("tekton.dev/v1", kind, "t").status(json!({"conditions": [said]}));
        says(&run, &[], expected, message);
    }
    for kind in ["TaskRun", "PipelineRun"] {
        let held = json!({"status": format!("{kind}Pending")});
        finds(
            &object("tekton.dev/v1", kind, "t").spec(held),
            &[],
            "Suspended x0",
        );
    }
}

#[test]
fn a_failed_step_is_not_told_again_by_its_warning() {
    let failed = workflow("Failed", &[step("w", "Failed", "Error (exit code 1)")]);
    let told = [event(&failed, "WorkflowNodeFailed", "Failed node w", 100)];
    finds(&failed, &told, "ContainerFailed x0 1");
}

#[test]
fn a_cluster_is_asked_for_what_no_pod_leads_to() {
    let lists = |workload: &Value, kind: &str| {
        let json = workload.to_string();
        let workloads = [Object::new(Document::parse(json.as_bytes()).unwrap())];
        let listings = Scope::default().new_listings(
            &RuleSet::builtin(),
            &workloads,
            &evidence(&[]),
            time(1000),
        );
        listings.iter().any(|it| it.kind == kind)
    };
    let training = object("kubeflow.org/v1", "PyTorchJob", "p").spec(json!({"runPolicy": {}}));
    assert!(lists(&training, "PodGroup"));
    let running = json!({"conditions": [condition("Running", "True", "", "", 5)]});
    assert!(!lists(&training.status(running), "PodGroup"));
    assert!(lists(
        &object("batch.volcano.sh/v1alpha1", "Job", "v"),
        "PodGroup"
    ));
    assert!(lists(
        &object("tekton.dev/v1", "PipelineRun", "p"),
        "TaskRun"
    ));
    assert!(lists(&job().spec(json!({"suspend": true})), "Workload"));
    for kind in ["PodGroup", "TaskRun", "Workload"] {
        assert!(!lists(&job(), kind));
    }
}

#[test]
fn a_job_tells_of_its_deactivation_only_if_its_workload_is_not_at_hand() {
    let why = "The workload is deactivated due to exceeding the maximum execution time";
    let stopped = event(&job(), "Stopped", why, 100);
    says(
        &kueue_job(),
        std::slice::from_ref(&stopped),
        "Deactivated x0",
        why,
    );
    finds(&kueue_job(), &[stopped, kueue_workload(&[])], "Queued x0");
}

#[test]
fn the_warning_of_a_pod_group_shows_neither_a_queue_nor_a_fault() {
    let warning = repeated_warning(&pod_group(""), "Unschedulable");
    let annotations = json!({"annotations": {"scheduling.k8s.io/group-name": "g"}});
    let member = unschedulable_pod("a").metadata(annotations);
    let mut related = vec![member, warning.clone()];
    finds(&job(), &related, "Unschedulable x1");
    related.push(event(&pod_group(""), "Unschedulable", "queue is full", 980));
    finds(&job(), &related, "Queued x1");

    finds(
        &job(),
        &[pod_group("Inqueue").owned_by(&job()), warning],
        "",
    );
}

#[test]
fn a_pending_task_run_speaks_for_its_pipeline_run() {
    let pipeline = object("tekton.dev/v1", "PipelineRun", "p");
    let resolving = condition(
        "Succeeded",
        "Unknown",
        "ResolvingTaskRef",
        "awaiting git",
        5,
    );
    let task = object("tekton.dev/v1", "TaskRun", "t").status(json!({"conditions": [resolving]}));
    let found = finds(&pipeline, &[task.owned_by(&pipeline)], "NoProgress x0");
    assert!(found[0].message().unwrap().ends_with("awaiting git"));
}

#[test]
fn a_step_with_a_redacted_time_keeps_its_ending() {
    let deleted = step("w", "Error", "pod deleted").with(json!({"finishedAt": "REDACTED"}));
    finds(&workflow("Error", &[deleted]), &[], "PodDeleted x0");
}
