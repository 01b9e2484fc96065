//! The causes that end an attempt, and which of them made a workload fail.

use serde_json::{Value, json};

use crate::causes::objects::*;

fn gave_up() -> Value {
    failed_job("BackoffLimitExceeded")
}

fn disrupted(pod: Value, reason: &str, message: &str, seconds: u64) -> Value {
    let target = condition("DisruptionTarget", "True", reason, message, seconds);
    pod.status(json!({"conditions": [target]}))
}

#[test]
fn an_exit_has_its_code_message_time_and_limit() {
    let limited =
        json!({"containers": [{"name": "main", "resources": {"limits": {"memory": "1Gi"}}}]});
    let oom = |name, seconds| failed_pod(name, "OOMKilled", 137, seconds).spec(limited.clone());
    let found = finds(
        &gave_up(),
        &[oom("b", 90), oom("a", 70)],
        "OutOfMemory x2 main 137",
    );
    assert_eq!(
        serde_json::to_value(&found).unwrap(),
        json!([{"cause": "OutOfMemory", "outlook": "ended", "message": null, "count": 2, "pods": ["a", "b"],
            "container": "main", "exitCode": 137, "since": at(70), "limit": "1Gi", "hopeless": false}])
    );

    let as_float = json!({"state": {"terminated": {"exitCode": 3.0}}});
    let pod = pod_with(
        "a",
        "Failed",
        &[exited("main", "Error", 3, 70).with(as_float)],
    );
    finds(&gave_up(), &[pod], "ContainerFailed x1 main 3");

    for (message, shown) in [
        ("no bucket\n", Some("no bucket")),
        (r#"[{"key":"StartedAt"}]"#, None),
    ] {
        let container = exited("main", "Error", 3, 70)
            .with(json!({"state": {"terminated": {"message": message}}}));
        let pod = pod_with("a", "Failed", &[container]);
        let found = finds(&gave_up(), &[pod], "ContainerFailed x1 main 3");
        assert_eq!(found[0].message(), shown);
    }
}

#[test]
fn what_ends_a_pod_hides_the_exits_that_it_causes() {
    let killed = || failed_pod("a", "Error", 137, 70);
    for (reason, message, cause) in [
        ("Evicted", "The node was low on resource: memory", "Evicted"),
        ("OutOfpods", "Pod was rejected: no room", "NodeRejected"),
        ("UnexpectedAdmissionError", "no device", "NodeRejected"),
        ("DeadlineExceeded", "too long", "PodDeadline"),
        ("Terminated", "imminent node shutdown", "NodeLost"),
        ("Preempting", "for a critical Pod", "Preempted"),
    ] {
        let pod = killed().status(json!({"reason": reason, "message": message}));
        let found = finds(&gave_up(), &[pod], &format!("{cause} x1"));
        assert_eq!(found[0].message(), Some(message));
    }
    for (reason, cause) in [
        ("PreemptionByScheduler", "Preempted"),
        ("EvictionByEvictionAPI", "Evicted"),
        ("TerminationByKubelet", "Evicted"),
        ("DeletionByTaintManager", "NodeLost"),
        ("DeletionByPodGC", "NodeLost"),
    ] {
        let pod = disrupted(killed(), reason, "why", 70);
        let found = finds(&gave_up(), &[pod], &format!("{cause} x1"));
        assert_eq!(
            (found[0].message(), found[0].since()),
            (Some("why"), Some(time(70)))
        );
    }
}

#[test]
fn a_drain_does_not_hide_why_a_pod_had_failed_before() {
    let oom = failed_pod("a", "OOMKilled", 137, 70).deleted(300);
    let drained = disrupted(oom, "EvictionByEvictionAPI", "", 300);
    finds(&gave_up(), &[drained], "OutOfMemory x1 main 137");
}

#[test]
fn a_lost_node_shows_in_several_ways() {
    let silent = pod_with("a", "Running", &[running("main", 2)]);
    let readiness = |ready| json!({"conditions": [condition("ContainersReady", "True", "", "", 2), condition("Ready", ready, "", "", 900)]});
    let told = event(&silent, "NodeNotReady", "Node is not ready", 900);
    let related = [silent.clone().status(readiness("False")), told.clone()];
    let found = finds(&job(), &related, "NodeLost x1");
    assert_eq!(found[0].message(), Some("Node is not ready"));
    finds(&job(), &[silent.status(readiness("True")), told], "");

    let unknown = exited("main", "ContainerStatusUnknown", 137, 70);
    let lost = pod_with("a", "Failed", std::slice::from_ref(&unknown));
    finds(&gave_up(), std::slice::from_ref(&lost), "NodeLost x1");
    finds(&job(), &[lost.deleted(60)], "");
    let beside = pod_with("a", "Failed", &[unknown, exited("load", "Error", 2, 60)]);
    finds(&gave_up(), &[beside], "ContainerFailed x1 load 2");
}

#[test]
fn only_the_first_container_to_fail_counts() {
    let containers = [
        exited("step-push", "Error", 1, 71),
        exited("step-build", "Error", 2, 70),
    ];
    let pod = pod_with("a", "Failed", &containers);
    finds(&gave_up(), &[pod], "ContainerFailed x1 step-build 2");
}

#[test]
fn a_restart_is_news_for_a_job_but_not_for_a_ready_server() {
    let restarted = running("main", 80).with(json!({"lastState": exit("OOMKilled", 137, 70)}));
    let pod = |policy| {
        pod_with("a", "Running", std::slice::from_ref(&restarted))
            .spec(json!({"restartPolicy": policy}))
    };
    finds(&job(), &[pod("OnFailure")], "OutOfMemory x1 main 137");
    finds(&job(), &[pod("Always")], "");
}

#[test]
fn a_pod_that_was_stopped_is_no_cause() {
    let culprit = failed_pod("a", "Error", 1, 499);
    let alone = "ContainerFailed x1 main 1";
    for stopped in [
        failed_pod("b", "Error", 137, 131).deleted(100),
        failed_pod("b", "Error", 143, 100).deleted(100),
        failed_pod("b", "Error", 143, 500),
        failed_pod("b", "Error", 2, 505),
    ] {
        finds(&gave_up(), &[culprit.clone(), stopped], alone);
    }
    finds(&gave_up(), &[failed_pod("a", "Error", 143, 505)], "");
    finds(
        &failed_job("DeadlineExceeded"),
        &[failed_pod("a", "Error", 1, 505)],
        "",
    );
    // Its node's clock is ahead.
    finds(&gave_up(), &[failed_pod("a", "Error", 1, 505)], alone);
    finds(
        &gave_up(),
        &[failed_pod("a", "OOMKilled", 137, 505)],
        "OutOfMemory x1 main 137",
    );
    // It was cleared away after it had failed.
    finds(&gave_up(), &[culprit.deleted(600)], alone);
}

#[test]
fn a_deadline_blames_the_hold_up_and_a_backoff_limit_the_ending() {
    let related = [
        failed_pod("a", "Error", 1, 70),
        unschedulable_pod("b").created(80).deleted(500),
    ];
    let (ending, hold_up) = ("ContainerFailed x1 main 1", "Unschedulable x1");
    finds(
        &failed_job("DeadlineExceeded"),
        &related,
        &format!("{hold_up}; {ending}"),
    );
    finds(&gave_up(), &related, &format!("{ending}; {hold_up}"));
}

#[test]
fn the_ending_that_made_it_fail_comes_first() {
    let related = [
        failed_pod("etl-a", "OOMKilled", 137, 70),
        failed_pod("etl-b", "Error", 1, 75),
        failed_pod("etl-c", "Error", 1, 76),
    ];
    let (first, most) = ("OutOfMemory x1 main 137", "ContainerFailed x2 main 1");
    finds(&gave_up(), &related, &format!("{most}; {first}"));

    let without_retries = gave_up().spec(json!({"backoffLimit": 0}));
    finds(&without_retries, &related, &format!("{first}; {most}"));

    let message = "Container main for pod one/etl-a failed with exit code 137";
    let by_policy = job().status(
        json!({"conditions": [condition("Failed", "True", "PodFailurePolicy", message, 500)]}),
    );
    finds(&by_policy, &related, &format!("{first}; {most}"));
}

#[test]
fn what_has_since_succeeded_is_no_cause() {
    let of_index = |name, index| {
        let annotations =
            json!({"annotations": {"batch.kubernetes.io/job-completion-index": index}});
        failed_pod(name, "Error", 1, 70).metadata(annotations)
    };
    let related = [of_index("a", "2"), of_index("b", "4")];
    let indexed = job().status(json!({"completedIndexes": "0-3"}));
    let found = finds(&indexed, &related, "ContainerFailed x1 main 1");
    assert_eq!(found[0].pods(), ["b"]);

    let complete = job().status(json!({"conditions": [condition("Complete", "True", "", "", 90)]}));
    finds(&complete, &related, "");
    let set = object("jobset.x-k8s.io/v1alpha2", "JobSet", "set");
    finds(&set, &[complete.owned_by(&set), of_index("a", "2")], "");
}

#[test]
fn a_disruption_that_the_job_ignores_did_not_make_it_fail() {
    let lost = |name| disrupted(pod(name), "DeletionByPodGC", "", 70);
    let related = [lost("a"), lost("b"), failed_pod("c", "Error", 1, 80)];
    let rule = json!({"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]});
    let lenient = gave_up().spec(json!({"podFailurePolicy": {"rules": [rule]}}));
    finds(&lenient, &related, "ContainerFailed x1 main 1; NodeLost x2");
    finds(
        &gave_up(),
        &related,
        "NodeLost x2; ContainerFailed x1 main 1",
    );
}

#[test]
fn other_kinds_say_in_their_own_way_what_made_them_fail() {
    let torch = |message| {
        let failed = condition("Failed", "True", "PyTorchJobFailed", message, 500);
        object("kubeflow.org/v1", "PyTorchJob", "t").status(json!({"conditions": [failed]}))
    };
    let of = |owner: &Value, pods: &[Value]| {
        Vec::from_iter(pods.iter().map(|it| it.clone().owned_by(owner)))
    };
    let (oom, peer) = (failed_pod("a", "OOMKilled", 137, 70), |name| {
        failed_pod(name, "Error", 1, 70)
    });
    let related = of(&torch(""), &[oom.clone(), peer("b"), peer("c")]);
    finds(
        &torch(""),
        &related,
        "OutOfMemory x1 main 137; ContainerFailed x2 main 1",
    );

    let late = torch("it was active longer than specified deadline");
    let related = of(&late, &[peer("b"), unschedulable_pod("c")]);
    finds(
        &late,
        &related,
        "Unschedulable x1; ContainerFailed x1 main 1",
    );

    let flow = object("argoproj.io/v1alpha1", "Workflow", "w")
        .status(json!({"phase": "Failed", "message": "child 'w-12' failed"}));
    let expected = "ContainerFailed x1 main 1; OutOfMemory x1 main 137";
    let node = json!({"annotations": {"workflows.argoproj.io/node-id": "w-12"}});
    finds(
        &flow,
        &of(&flow, &[oom.clone(), peer("b").metadata(node)]),
        expected,
    );
    let next_step = failed_pod("b", "Error", 1, 200).created(100);
    let exit_handler = pod_with("c", "Succeeded", &[]).created(300);
    finds(&flow, &of(&flow, &[oom, next_step, exit_handler]), expected);
}
