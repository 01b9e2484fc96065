//! The causes that hold a workload up, and what only looks like them.

use serde_json::{Value, json};

use crate::causes::objects::*;

fn pending(reason: &str, message: &str) -> Value {
    pod_with("a", "Pending", &[waiting(reason, message)])
}

fn server(container: Value) -> Value {
    pod_with("a", "Running", &[container]).spec(json!({"restartPolicy": "Always"}))
}

#[test]
fn a_waiting_reason_names_its_cause() {
    for (reason, cause) in [
        ("InvalidImageName", "InvalidImage"),
        ("ErrImageNeverPull", "InvalidImage"),
        ("ErrImagePull", "ImagePull"),
        ("ImagePullBackOff", "ImagePull"),
        ("RegistryUnavailable", "ImagePull"),
        ("CreateContainerConfigError", "ContainerConfig"),
        ("CreateContainerError", "ContainerStart"),
        ("PostStartHookError", "ContainerStart"),
        ("CrashLoopBackOff", "CrashLoop"),
    ] {
        let found = finds(
            &job(),
            &[pending(reason, "why")],
            &format!("{cause} x1 main"),
        );
        assert_eq!(found[0].message(), Some("why"));
        assert_eq!(found[0].is_hopeless(), cause == "InvalidImage");
    }
    for reason in ["ContainerCreating", "PodInitializing"] {
        finds(&job(), &[pending(reason, "")], "ContainerCreating x1");
    }
}

#[test]
fn a_pull_has_the_registrys_words_and_the_time_of_its_first_failure() {
    let pod = pending("ImagePullBackOff", "Back-off pulling image");
    let failure = container_event(&pod, "Failed", "Failed to pull image \"x\": denied", 40)
        .with(json!({"lastTimestamp": at(900)}));
    let back_off = container_event(&pod, "BackOff", "Back-off pulling image \"x\"", 950);
    let found = finds(&job(), &[pod, failure, back_off], "ImagePull x1 main");
    assert_eq!(
        found[0].message(),
        Some("Failed to pull image \"x\": denied")
    );
    assert_eq!(found[0].since(), Some(time(40)));
}

#[test]
fn a_rate_limit_message_is_withheld_as_it_quotes_a_token() {
    let said = "Failed to pull image: You have reached your pull rate limit as 'me': dckr_secret";
    let pod = pending("ImagePullBackOff", "Back-off");
    let in_event = container_event(&pod, "Failed", said, 40);
    for related in [vec![pod, in_event], vec![pending("ErrImagePull", said)]] {
        let found = finds(&job(), &related, "ImagePull x1 main");
        let message = found[0].message().unwrap();
        assert!(message.contains("rate limit") && !message.contains("dckr_"));
    }
}

#[test]
fn a_later_problem_does_not_date_from_one_that_has_cleared() {
    let pod = pending("CreateContainerConfigError", "secret \"s\" not found");
    let related = [
        container_event(&pod, "Failed", "Failed to pull image \"x\"", 10),
        container_event(&pod, "Failed", "Error: ErrImagePull", 10),
        container_event(&pod, "Pulled", "Successfully pulled image", 990),
        container_event(&pod, "Failed", "Error: secret \"s\" not found", 990),
        pod,
    ];
    let found = finds(&job(), &related, "ContainerConfig x1 main");
    assert_eq!(found[0].since(), Some(time(990)));
}

#[test]
fn a_crash_loop_lasts_through_each_crash() {
    let crashed =
        |restarts| exited("main", "Error", 1, 990).with(json!({"restartCount": restarts}));
    let expected = "CrashLoop x1 main 1; ContainerFailed x1 main 1";
    finds(&job(), &[server(crashed(2))], expected);
    finds(&job(), &[server(crashed(0))], "ContainerFailed x1 main 1");

    let backing_off =
        waiting("CrashLoopBackOff", "back-off").with(json!({"lastState": exit("Error", 137, 990)}));
    let pod = server(backing_off);
    let probe = container_event(&pod, "Unhealthy", "Liveness probe failed: timeout", 980);
    let found = finds(&job(), &[pod, probe], "CrashLoop x1 main 137");
    assert_eq!(found[0].message(), Some("Liveness probe failed: timeout"));
}

#[test]
fn a_server_that_is_not_ready_is_given_time() {
    let unready = |started| running("main", started).with(json!({"ready": false}));
    let probe =
        |seconds| container_event(&pod("a"), "Unhealthy", "Readiness probe failed", seconds);
    finds(
        &job(),
        &[server(unready(900)), probe(910)],
        "NotReady x1 main",
    );
    finds(&job(), &[server(unready(990)), probe(995)], "");
    finds(&job(), &[server(unready(900)), probe(800)], "");
    finds(&job(), &[server(running("main", 900)), probe(910)], "");
    let of_job = pod_with("a", "Running", &[unready(900)]);
    finds(&job(), &[of_job, probe(910)], "");

    let probed = |delay| json!({"containers": [{"name": "main", "readinessProbe": {"initialDelaySeconds": delay}}]});
    finds(
        &job(),
        &[server(unready(100)).spec(probed(0))],
        "NotReady x1 main",
    );
    finds(&job(), &[server(unready(100)).spec(probed(900))], "");
}

#[test]
fn a_sidecar_is_told_from_a_slower_worker() {
    let done = |name, seconds| exited(name, "Completed", 0, seconds);
    for (containers, expected) in [
        (
            vec![done("load", 900), running("cloud-sql-proxy", 2)],
            "SidecarRunning x1 cloud-sql-proxy",
        ),
        (
            vec![done("main", 900), running("db", 2)],
            "SidecarRunning x1 db",
        ),
        (vec![done("load", 990), running("istio-proxy", 2)], ""),
        (vec![done("shard-a", 100), running("shard-b", 2)], ""),
        (
            vec![
                done("shard-a", 100),
                running("shard-b", 2),
                running("istio-proxy", 2),
            ],
            "",
        ),
        (vec![done("main", 900), running("wait", 2)], ""),
        (vec![done("step-get", 100), running("step-build", 2)], ""),
        (
            vec![done("vault-agent", 100), running("metrics-collector", 2)],
            "",
        ),
    ] {
        finds(&job(), &[pod_with("a", "Running", &containers)], expected);
    }
}

#[test]
fn a_pod_without_a_node() {
    finds(
        &job(),
        &[unschedulable_pod("a"), unschedulable_pod("b")],
        "Unschedulable x2",
    );

    let nominated = |seconds| {
        let no_node = condition("PodScheduled", "False", "Unschedulable", "", seconds);
        unschedulable_pod("a").status(json!({"nominatedNodeName": "n", "conditions": [no_node]}))
    };
    let told = event(&pod("a"), "FailedScheduling", "no room", 990);
    finds(&job(), &[nominated(990), told], "AwaitingNode x1");
    finds(&job(), &[nominated(100)], "Unschedulable x1");

    let untried = |scheduler, created| {
        pod("a")
            .spec(json!({"nodeName": null, "schedulerName": scheduler}))
            .created(created)
    };
    finds(&job(), &[untried("typo", 970)], "Unschedulable x1");
    finds(&job(), &[untried("typo", 995)], "");
    finds(&job(), &[untried("default-scheduler", 970)], "");
}

#[test]
fn volumes_and_the_sandbox_count_until_a_container_starts() {
    let creating = pending("ContainerCreating", "");
    let told = |reason, message, seconds| event(&creating, reason, message, seconds);
    let attach = told("FailedAttachVolume", "Multi-Attach error", 10);
    let summary = told(
        "FailedMount",
        "Unable to attach or mount volumes: timed out",
        130,
    );
    let related = [creating.clone(), attach.clone(), summary];
    let found = finds(&job(), &related, "VolumeMount x1");
    assert_eq!(found[0].message(), Some("Multi-Attach error"));

    let sandbox = told("FailedCreatePodSandBox", "no IP", 10);
    finds(&job(), &[creating.clone(), sandbox.clone()], "Sandbox x1");
    for problem in [attach, sandbox] {
        let pulling = container_event(&creating, "Pulling", "", 20);
        finds(
            &job(),
            &[creating.clone(), problem.clone(), pulling],
            "PullingImage x1 main",
        );
        finds(
            &job(),
            &[pod_with("a", "Running", &[running("main", 5)]), problem],
            "",
        );
    }
}

#[test]
fn a_refused_pod_counts_until_one_is_created() {
    let quota = |seconds| {
        event(
            &job(),
            "FailedCreate",
            "forbidden: exceeded quota: gpus",
            seconds,
        )
    };
    let invalid = |seconds| {
        event(
            &job(),
            "FailedCreate",
            "forbidden: failed quota: must specify cpu",
            seconds,
        )
    };
    let created = |seconds| event(&job(), "SuccessfulCreate", "Created pod: x", seconds);
    finds(&job(), &[invalid(10), quota(20)], "QuotaExceeded x0");
    finds(&job(), &[quota(10), invalid(20)], "PodRejected x0");
    finds(&job(), &[quota(10), created(20)], "");
    finds(&job(), &[quota(10), pod("a").created(20)], "");
    finds(&job().status(json!({"active": 1})), &[quota(10)], "");
    finds(
        &job().spec(json!({"suspend": true})),
        &[quota(10)],
        "Suspended x0",
    );

    let repeated = quota(10).with(json!({"lastTimestamp": at(900)}));
    let found = finds(&job(), &[repeated, created(800)], "QuotaExceeded x0");
    assert_eq!(found[0].since(), Some(time(800)));
}

#[test]
fn other_controllers_say_it_in_their_own_way() {
    let said = "pods \"x\" is forbidden: exceeded quota: q";
    let deployment = object("apps/v1", "Deployment", "web")
        .spec(json!({"replicas": 1}))
        .status(json!({"replicas": 1, "updatedReplicas": 0, "conditions": [condition("ReplicaFailure", "True", "FailedCreate", said, 5)]}));
    let task = object("tekton.dev/v1", "TaskRun", "t")
        .status(json!({"conditions": [condition("Succeeded", "Unknown", "ExceededResourceQuota", said, 5)]}));
    let workflow = object("argoproj.io/v1alpha1", "Workflow", "w").status(
        json!({"phase": "Running", "nodes": {"w-1": {"phase": "Pending", "message": said}}}),
    );
    let training = object("kubeflow.org/v1", "PyTorchJob", "p");
    let told = [event(&training, "FailedCreatePod", said, 5)];
    for workload in [deployment, task, workflow, training] {
        let found = finds(&workload, &told, "QuotaExceeded x0");
        assert_eq!(found[0].message(), Some(said));
    }
}

#[test]
fn a_queue_explains_a_suspension_and_a_gate() {
    let suspended = job().spec(json!({"suspend": true}));
    let queued = |conditions: Value| {
        let workload = object("kueue.x-k8s.io/v1beta2", "Workload", "w").owned_by(&job());
        workload.status(json!({"conditions": conditions}))
    };
    let pending = queued(json!([condition(
        "QuotaReserved",
        "False",
        "Pending",
        "no quota",
        5
    )]));
    let found = finds(&suspended, std::slice::from_ref(&pending), "Queued x0");
    assert_eq!(found[0].message(), Some("no quota"));
    finds(&suspended, &[queued(json!([]))], "Queued x0");
    finds(
        &job(),
        &[queued(json!([condition("Admitted", "True", "", "", 5)]))],
        "",
    );
    let label = json!({"labels": {"kueue.x-k8s.io/queue-name": "q"}});
    finds(&suspended.metadata(label), &[], "Queued x0");

    let gated = pod("a").spec(json!({"nodeName": null, "schedulingGates": [{"name": "g"}]}));
    finds(&job(), std::slice::from_ref(&gated), "SchedulingGated x1");
    finds(&job(), &[gated, pending], "Queued x0");
}

#[test]
fn stuck_comes_before_waiting_and_waiting_before_ended() {
    let gated = pod("b").spec(json!({"schedulingGates": [{"name": "g"}]}));
    let related = [
        failed_pod("a", "Error", 1, 9),
        gated,
        unschedulable_pod("c"),
    ];
    let expected = "Unschedulable x1; SchedulingGated x1; ContainerFailed x1 main 1";
    finds(&job(), &related, expected);
}

#[test]
fn a_command_that_does_not_exist_counts_until_a_later_pod_runs() {
    let broken = |name, created| failed_pod(name, "StartError", 128, created + 2).created(created);
    let both = [broken("a", 0), broken("b", 20)];
    finds(&job(), &both, "ContainerStart x2 main 128");
    finds(
        &failed_job("BackoffLimitExceeded"),
        &both,
        "ContainerStart x2 main 128",
    );
    let healthy = pod_with("b", "Running", &[running("main", 21)]).created(20);
    finds(
        &job(),
        &[broken("a", 0), healthy],
        "ContainerFailed x1 main 128",
    );
}

#[test]
fn the_events_of_a_pod_that_is_gone_explain_a_deadline() {
    let gone = pod("etl-x");
    let created = event(&job(), "SuccessfulCreate", "Created pod: etl-x", 1);
    for (reason, message, expected) in [
        ("Failed", "Failed to pull image \"x\"", "ImagePull x1 main"),
        (
            "InspectFailed",
            "Failed to apply default image tag",
            "InvalidImage x1 main",
        ),
        (
            "Failed",
            "Error: secret \"s\" not found",
            "ContainerConfig x1 main",
        ),
        (
            "Failed",
            "Error: executable file not found",
            "ContainerStart x1 main",
        ),
        (
            "BackOff",
            "Back-off restarting failed container",
            "CrashLoop x1 main",
        ),
        ("FailedMount", "no such claim", "VolumeMount x1"),
    ] {
        let related = [
            created.clone(),
            container_event(&gone, reason, message, 400),
        ];
        let found = finds(&failed_job("DeadlineExceeded"), &related, expected);
        assert_eq!(found[0].message(), Some(message));
        finds(&job(), &related, "");
    }

    let no_node = event(&gone, "FailedScheduling", "no room", 5);
    let scheduled = event(&gone, "Scheduled", "", 9);
    finds(
        &failed_job("DeadlineExceeded"),
        &[created, no_node, scheduled],
        "ContainerCreating x1",
    );
}

#[test]
fn a_pull_that_is_under_way_again_is_no_failure() {
    let pod = pending("ErrImagePull", "pull QPS exceeded");
    let failed = container_event(&pod, "Failed", "Failed to pull image", 600);
    let pulling = |seconds| container_event(&pod, "Pulling", "", seconds);
    for (seconds, expected) in [
        (610, "PullingImage x1 main"),
        (600, "ImagePull x1 main"),
        (990, "ImagePull x1 main"),
    ] {
        finds(
            &job(),
            &[pod.clone(), failed.clone(), pulling(seconds)],
            expected,
        );
    }
}

#[test]
fn a_crash_loop_lasts_until_a_run_outlives_the_one_before() {
    let restarted = |seconds: u64, last_run: u64| {
        let last = json!({"terminated": {"exitCode": 0, "startedAt": at(seconds - 1 - last_run), "finishedAt": at(seconds - 1)}});
        server(running("main", seconds).with(json!({"restartCount": 3, "lastState": last})))
    };
    finds(&job(), &[restarted(980, 30)], "CrashLoop x1 main 0");
    finds(&job(), &[restarted(950, 30)], "");
    finds(&job(), &[restarted(980, 700)], "");

    let after_long_run =
        waiting("CrashLoopBackOff", "").with(json!({"lastState": exit("Error", 1, 990)}));
    let earlier = container_event(&pod("a"), "BackOff", "Back-off restarting", 1);
    let found = finds(
        &job(),
        &[server(after_long_run), earlier],
        "CrashLoop x1 main 1",
    );
    assert_eq!(found[0].since(), Some(time(990)));
}

#[test]
fn a_slow_start_does_not_count_as_being_unready() {
    let probes =
        json!({"containers": [{"name": "main", "startupProbe": {}, "readinessProbe": {}}]});
    let slow = server(running("main", 5).with(json!({"ready": false}))).spec(probes);
    let starting = container_event(&slow, "Unhealthy", "Startup probe failed", 10);
    finds(&job(), &[slow.clone(), starting.clone()], "");
    let unready = container_event(&slow, "Unhealthy", "Readiness probe failed", 990);
    let found = finds(&job(), &[slow, starting, unready], "NotReady x1 main");
    assert_eq!(found[0].since(), Some(time(990)));
}

#[test]
fn a_readiness_gate_gets_two_minutes() {
    let gated = |seconds| {
        let conditions = [
            condition("ContainersReady", "True", "", "", seconds),
            condition("Ready", "False", "ReadinessGatesNotReady", "no target", 5),
        ];
        server(running("main", 5)).status(json!({"conditions": conditions}))
    };
    let found = finds(&job(), &[gated(800)], "NotReady x1 main");
    assert_eq!(
        (found[0].message(), found[0].since()),
        (Some("no target"), Some(time(800)))
    );
    finds(&job(), &[gated(950)], "");
}

#[test]
fn time_behind_a_gate_is_not_time_without_a_node() {
    let related = [
        unschedulable_pod("a"),
        event(&pod("a"), "FailedScheduling", "", 990),
    ];
    assert_eq!(
        finds(&job(), &related, "Unschedulable x1")[0].since(),
        Some(time(990))
    );
}

#[test]
fn an_attached_volume_clears_only_its_own_failure() {
    let creating = pending("ContainerCreating", "");
    let failed = event(
        &creating,
        "FailedAttachVolume",
        "Multi-Attach error for volume \"data\"",
        10,
    );
    for (volume, expected) in [
        ("data", "ContainerCreating x1"),
        ("cache", "VolumeMount x1"),
    ] {
        let message = format!("AttachVolume.Attach succeeded for volume \"{volume}\" ");
        let attached = event(&creating, "SuccessfulAttachVolume", &message, 20);
        finds(
            &job(),
            &[creating.clone(), failed.clone(), attached],
            expected,
        );
    }
}

#[test]
fn a_refusal_does_not_count_once_no_pod_is_wanted() {
    let quota = [event(&job(), "FailedCreate", "exceeded quota", 10)];
    let work_queue = job().status(json!({"succeeded": 1}));
    finds(&work_queue, &quota, "");
    finds(
        &work_queue.spec(json!({"completions": 2})),
        &quota,
        "QuotaExceeded x0",
    );

    let of_earlier_revision = condition("ReplicaFailure", "True", "FailedCreate", "no", 5);
    let status = json!({"updatedReplicas": 1, "conditions": [of_earlier_revision]});
    let fixed = object("apps/v1", "Deployment", "web").spec(json!({"replicas": 1}));
    finds(&fixed.status(status), &[], "");
}

#[test]
fn volcano_queues_and_suspends() {
    let in_phase = |phase| {
        object("batch.volcano.sh/v1alpha1", "Job", "v").status(json!({"state": {"phase": phase}}))
    };
    let told = [event(
        &in_phase(""),
        "PodGroupPending",
        "queue resource quota insufficient",
        5,
    )];
    let found = finds(&in_phase("Pending"), &told, "Queued x0");
    assert_eq!(
        found[0].message(),
        Some("queue resource quota insufficient")
    );
    finds(&in_phase("Running"), &told, "");
    finds(&in_phase("Aborted"), &told, "Suspended x0");
}

#[test]
fn a_hold_up_lasts_while_a_deadline_deletes_the_pods_but_not_past_an_eviction() {
    let pulling = pending("ErrImagePull", "");
    let target = condition("FailureTarget", "True", "DeadlineExceeded", "", 990);
    let ending = job().status(json!({"conditions": [target]}));
    finds(
        &ending,
        &[pulling.clone().deleted(990)],
        "ImagePull x1 main",
    );
    let evicted = pulling.status(json!({"phase": "Failed", "reason": "Evicted"}));
    finds(&job(), &[evicted], "Evicted x1");
}

#[test]
fn a_task_run_names_its_pod_in_its_status() {
    let timed_out = condition("Succeeded", "False", "TaskRunTimeout", "", 500);
    let task = object("tekton.dev/v1", "TaskRun", "t")
        .status(json!({"podName": "t-pod", "conditions": [timed_out]}));
    finds(
        &task,
        &[event(&pod("t-pod"), "FailedScheduling", "", 5)],
        "Unschedulable x1",
    );
}

#[test]
fn a_crash_loop_lasts_while_the_job_that_gave_up_on_it_deletes_the_pods() {
    let crashing =
        waiting("CrashLoopBackOff", "").with(json!({"lastState": exit("Error", 1, 980)}));
    let related = [
        pod_with("a", "Running", &[crashing]).deleted(990),
        unschedulable_pod("b").deleted(990),
    ];
    let target = condition("FailureTarget", "True", "BackoffLimitExceeded", "", 990);
    finds(
        &job().status(json!({"conditions": [target]})),
        &related,
        "CrashLoop x1 main 1",
    );
    finds(&job(), &related, "");
}
