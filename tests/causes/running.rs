//! Pods whose containers have started: loops, sidecars, silent nodes, deletions that don't end, and disruptions.

use serde_json::{Value, json};

use crate::causes::objects::*;

const LAST_WEEK: &str = "2025-12-25T12:00:00Z";

fn server(container: Value) -> Value {
    pod_with("a", "Running", &[container]).spec(json!({"restartPolicy": "Always"}))
}

/// It ran from 600 to 900, and has run again since 950.
fn restarted(reason: &str, exit_code: i32, restarts: u32) -> Value {
    let last = exit(reason, exit_code, 900).with(json!({"terminated": {"startedAt": at(600)}}));
    running("main", 950).with(json!({"restartCount": restarts, "lastState": last}))
}

fn week_old(pod: Value) -> Value {
    pod.status(json!({"startTime": LAST_WEEK}))
}

/// A Job's Pod, with an entry in its spec for each of these containers.
fn pod_of(containers: &[Value]) -> Value {
    let specs = Vec::from_iter(containers.iter().map(|it| json!({"name": it["name"]})));
    pod_with("a", "Running", containers).spec(json!({"containers": specs}))
}

fn done(name: &str, seconds: u64) -> Value {
    exited(name, "Completed", 0, seconds)
}

fn restart_rule(action: &str, operator: &str, code: i32) -> Value {
    let rule = json!({"action": action, "exitCodes": {"operator": operator, "values": [code]}});
    json!({"name": "main", "restartPolicy": "Never", "restartPolicyRules": [rule]})
}

fn silent_pod(seconds: u64) -> Value {
    let ready = json!({"type": "Ready", "status": "False", "lastTransitionTime": at(seconds)});
    let conditions = [condition("ContainersReady", "True", "", "", 2), ready];
    pod_with("a", "Running", &[running("main", 2)]).status(json!({"conditions": conditions}))
}

fn node(ready: &str, seconds: u64) -> Value {
    let ready = condition("Ready", ready, "", "Kubelet stopped posting", seconds);
    object("v1", "Node", "n")
        .metadata(json!({"namespace": null}))
        .status(json!({"conditions": [ready]}))
}

#[test]
fn a_healthy_server_is_no_crash_loop_after_its_node_restarts() {
    for (reason, code) in [
        ("Unknown", 255),
        ("Error", 255),
        ("Error", 2),
        ("Completed", 0),
    ] {
        finds(&job(), &[week_old(server(restarted(reason, code, 4)))], "");
    }
    finds(&job(), &[server(restarted("Error", 255, 4))], "");
    let starting = restarted("Unknown", 255, 40).with(json!({"ready": false}));
    finds(&job(), &[server(starting)], "");
}

#[test]
fn a_ready_server_is_in_a_loop_if_it_restarts_often_or_was_backed_off() {
    let often = server(restarted("Error", 255, 40));
    finds(&job(), &[often], "CrashLoop x1 main 255");

    let lately = week_old(server(restarted("Error", 1, 4)));
    let back_off = |seconds| container_event(&lately, "BackOff", "Back-off restarting", seconds);
    let expected = "CrashLoop x1 main 1";
    finds(&job(), &[lately.clone(), back_off(910)], expected);
    finds(&job(), &[lately.clone(), back_off(500)], "");
}

#[test]
fn a_loop_of_ooms_keeps_its_cause_while_the_container_is_ready() {
    let pod = week_old(server(restarted("OOMKilled", 137, 4)));
    let expected = "CrashLoop x1 main 137; OutOfMemory x1 main 137";
    let found = finds(&job(), &[pod], expected);
    assert_eq!(found[1].since(), Some(time(900)));
    assert!(found[1].failed_run().unwrap().is_previous);

    let slowly =
        restarted("OOMKilled", 137, 4).with(json!({"lastState": exit("OOMKilled", 137, 900)}));
    finds(&job(), &[server(slowly)], "OutOfMemory x1 main 137");
    let cured = running("main", 80)
        .with(json!({"restartCount": 4, "lastState": exit("OOMKilled", 137, 70)}));
    finds(&job(), &[server(cured)], "");
}

#[test]
fn the_memory_limit_is_the_one_in_force() {
    let limit = |amount| json!({"resources": {"limits": {"memory": amount}}});
    let oom = exited("main", "OOMKilled", 137, 70);
    let of_pod = |container: Value| pod_with("a", "Failed", &[container]).spec(limit("2Gi"));
    let wanted = json!({"containers": [limit("8Gi").with(json!({"name": "main"}))]});
    for (pod, expected) in [
        (of_pod(oom.clone()), "2Gi"),
        (of_pod(oom.clone()).status(limit("1Gi")), "1Gi"),
        (of_pod(oom.clone()).spec(wanted.clone()), "8Gi"),
        (of_pod(oom.with(limit("512Mi"))).spec(wanted), "512Mi"),
    ] {
        let found = finds(&job(), &[pod], "OutOfMemory x1 main 137");
        assert_eq!(found[0].limit(), Some(expected));
    }
}

#[test]
fn a_reboot_is_no_failed_container() {
    let dead = exited("main", "Unknown", 255, 900).with(json!({"restartCount": 5}));
    let found = finds(&job(), &[server(dead.clone())], "NodeLost x1");
    assert!(found[0].message().unwrap().contains("restart of the node"));
    let cleared_away = pod_with("a", "Failed", &[dead]).deleted(950);
    finds(&job(), &[cleared_away], "NodeLost x1");

    let retried = pod_with("a", "Running", &[restarted("Unknown", 255, 1)]);
    finds(
        &job(),
        &[retried.spec(json!({"restartPolicy": "OnFailure"}))],
        "",
    );
    let stopped =
        exited("main", "Error", 137, 990).with(json!({"lastState": exit("Error", 255, 70)}));
    finds(&job(), &[server(stopped).deleted(960)], "");
}

#[test]
fn an_exit_that_no_rule_restarts_is_no_crash_loop() {
    let (looping, ended) = (
        "CrashLoop x1 main 1; ContainerFailed x1 main 1",
        "ContainerFailed x1 main 1",
    );
    let failed = exited("main", "Error", 1, 990).with(json!({"restartCount": 4}));
    for (spec, expected) in [
        (restart_rule("Restart", "In", 42), ended),
        (restart_rule("Restart", "NotIn", 1), ended),
        (json!({"name": "main", "restartPolicy": "Never"}), ended),
        (restart_rule("Restart", "In", 1), looping),
        (restart_rule("Restart", "NotIn", 42), looping),
        (json!({"name": "main", "restartPolicy": "Always"}), looping),
    ] {
        let pod = server(failed.clone()).spec(json!({"containers": [spec]}));
        finds(&job(), &[pod], expected);
    }
}

#[test]
fn restarting_all_containers_is_a_cause_only_as_a_loop() {
    let made_up = json!({"terminated": {"reason": "RestartingAllContainers", "exitCode": 137, "startedAt": null}});
    let pod = |state: Value, restarts: u32| {
        let containers = ["loader", "main"].map(|name| {
            let own = json!({"name": name, "restartCount": restarts, "lastState": made_up});
            state.clone().with(own)
        });
        let specs = [
            json!({"name": "loader"}),
            restart_rule("RestartAllContainers", "In", 88),
        ];
        pod_with("a", "Running", &containers).spec(json!({"containers": specs}))
    };
    let removed = || waiting("RestartingAllContainers", "");
    finds(&job(), &[pod(running("", 990), 1)], "");
    finds(&job(), &[pod(removed(), 1)], "");
    finds(&job(), &[pod(running("", 100), 5)], "");
    finds(&job(), &[week_old(pod(running("", 990), 5))], "");
    for state in [running("", 990), removed()] {
        let found = finds(&job(), &[pod(state, 5)], "CrashLoop x1 main");
        assert!(found[0].message().unwrap().ends_with("containers 5 times"));
    }
}

#[test]
fn a_sidecar_takes_more_than_a_word_that_workers_have_too() {
    let beside = |name: &str| pod_of(&[done("dump", 100), running(name, 2)]);
    for name in [
        "data-exporter",
        "garbage-collector",
        "build-agent",
        "proxy-test",
        "order-shipper",
        "log-exporter",
        "metrics-collector",
    ] {
        finds(&job(), &[beside(name)], "");
    }
    for name in [
        "linkerd-proxy",
        "vault-agent",
        "log-shipper",
        "otel-collector",
    ] {
        finds(
            &job(),
            &[beside(name)],
            &format!("SidecarRunning x1 {name}"),
        );
    }

    let serving = json!({"name": "metrics-exporter", "ports": [{"containerPort": 9100}]});
    let pod = beside("metrics-exporter").spec(json!({"containers": [{"name": "dump"}, serving]}));
    finds(&job(), &[pod], "SidecarRunning x1 metrics-exporter");

    let expected = "SidecarRunning x1 helper";
    for spec in [
        json!({"name": "helper", "image": "gcr.io/cloud-sql-connectors/cloud-sql-proxy:2"}),
        json!({"name": "helper", "restartPolicy": "Always"}),
    ] {
        let specs = json!({"containers": [{"name": "dump"}, spec]});
        finds(&job(), &[beside("helper").spec(specs)], expected);
    }
    let default = |name| json!({"annotations": {"kubectl.kubernetes.io/default-container": name}});
    let marked = beside("helper").metadata(default("dump"));
    finds(&job(), std::slice::from_ref(&marked), expected);
    let by_istio = json!({"annotations": {"sidecar.istio.io/status": "{}"}});
    finds(&job(), &[marked.metadata(by_istio)], "");
    finds(
        &job(),
        &[beside("my-proxy").metadata(default("my-proxy"))],
        "",
    );
}

#[test]
fn a_sidecar_is_still_needed_by_a_container_that_will_be_restarted() {
    let pod = pod_of(&[exited("main", "Error", 1, 800), running("istio-proxy", 2)]);
    let ended = "ContainerFailed x1 main 1";
    let expected = format!("SidecarRunning x1 istio-proxy; {ended}");
    finds(&job(), std::slice::from_ref(&pod), &expected);
    finds(
        &job(),
        &[pod.spec(json!({"restartPolicy": "OnFailure"}))],
        ended,
    );
}

#[test]
fn argo_may_take_its_time_after_a_step_that_succeeded_but_not_after_one_that_died() {
    let label = json!({"labels": {"workflows.argoproj.io/workflow": "w"}});
    for executor in ["wait", "supervisor"] {
        let step = |main| [pod_of(&[running(executor, 2), main]).metadata(label.clone())];
        let oom = |seconds| exited("main", "OOMKilled", 137, seconds);
        finds(&job(), &step(done("main", 600)), "");
        finds(
            &job(),
            &step(done("main", 100)),
            &format!("SavingOutputs x1 {executor}"),
        );
        finds(&job(), &step(oom(600)), "OutOfMemory x1 main 137");
        let expected = "ContainerDied x1 main 137; OutOfMemory x1 main 137";
        let found = finds(&job(), &step(oom(100)), expected);
        let message = format!(
            "it ran out of memory and won't be restarted, but the Pod goes on because these containers still run: {executor}"
        );
        assert_eq!(found[0].message(), Some(&*message));
    }
    let of_another = pod_of(&[done("main", 600), running("supervisor", 2)]);
    finds(&job(), &[of_another], "SidecarRunning x1 supervisor");
}

#[test]
fn an_uploader_may_take_its_time_after_the_main_container() {
    for name in ["uploader", "s3-upload", "db-backup", "results-exporter"] {
        let after = |main| [pod_of(&[main, running(name, 2), running("istio-proxy", 2)])];
        finds(&job(), &after(done("main", 600)), "");
        let slow = format!("SavingOutputs x1 {name}");
        finds(&job(), &after(done("main", 100)), &slow);
        let died = "ContainerDied x1 main 1; ContainerFailed x1 main 1";
        finds(&job(), &after(exited("main", "Error", 1, 100)), died);
    }
    for name in ["upload-proxy", "metrics-exporter", "git-sync"] {
        let pod = pod_of(&[done("main", 600), running(name, 2)]);
        finds(&job(), &[pod], &format!("SidecarRunning x1 {name}"));
    }
}

#[test]
fn only_a_container_that_the_others_need_hangs_its_pod() {
    let died = |name| exited(name, "Error", 1, 100);
    let up = |name| running(name, 2);
    for (containers, name, is_stuck) in [
        (vec![died("train"), up("board")], "train", true),
        (
            vec![up("istio-proxy"), died("train"), up("board")],
            "train",
            true,
        ),
        (
            vec![done("step-get", 50), died("step-build"), up("step-push")],
            "step-build",
            true,
        ),
        (vec![up("train"), died("board")], "board", false),
        (vec![died("board"), up("main")], "board", false),
        (vec![died("istio-proxy"), up("train")], "istio-proxy", false),
        (vec![up("wait"), died("a"), up("b")], "a", false),
    ] {
        let mut expected = format!("ContainerFailed x1 {name} 1");
        if is_stuck {
            expected.insert_str(0, &format!("ContainerDied x1 {name} 1; "));
        }
        finds(&job(), &[pod_of(&containers)], &expected);
    }
}

#[test]
fn a_silent_node_shows_without_an_event_and_is_stuck_once_no_eviction_came() {
    let found = finds(&job(), &[silent_pod(900)], "NodeLost x1");
    assert_eq!(found[0].message(), Some("node n stopped reporting on it"));
    let found = finds(&job(), &[silent_pod(100)], "NodeNotReady x1; NodeLost x1");
    assert_eq!(found[0].since(), Some(time(100)));

    let tolerant = |seconds: Option<u32>| {
        let toleration = json!({"key": "node.kubernetes.io/unreachable", "effect": "NoExecute", "tolerationSeconds": seconds});
        [silent_pod(100).spec(json!({"tolerations": [toleration]}))]
    };
    finds(&job(), &tolerant(Some(3600)), "NodeLost x1");
    finds(&job(), &tolerant(None), "NodeNotReady x1; NodeLost x1");
    let gates = json!({"readinessGates": [{"conditionType": "example.com/target"}]});
    finds(&job(), &[silent_pod(100).spec(gates)], "");
}

#[test]
fn a_node_says_itself_that_it_is_not_ready() {
    let related = [silent_pod(100), node("Unknown", 100)];
    let found = finds(&job(), &related, "NodeNotReady x1; NodeLost x1");
    assert_eq!(found[0].message(), Some("Node n: Kubelet stopped posting"));
    finds(&job(), &[pod("a"), node("False", 100)], "NodeNotReady x1");
    finds(
        &job(),
        &[silent_pod(900), node("Unknown", 900)],
        "NodeLost x1",
    );

    let related = [silent_pod(100), node("True", 500)];
    let found = finds(&job(), &related, "NodeNotReady x1; NodeLost x1");
    assert!(found[0].message().unwrap().contains("is back"));

    let replacement =
        pod_with("b", "Running", &[running("main", 410)]).spec(json!({"nodeName": "m"}));
    let related = [
        silent_pod(100).deleted(400),
        replacement,
        node("Unknown", 100),
    ];
    finds(&job(), &related, "NodeLost x1");
}

#[test]
fn a_pod_that_stays_in_terminating_says_what_holds_it() {
    let waits_for_it = job().spec(json!({"podReplacementPolicy": "Failed"}));
    let live = pod_with("a", "Running", &[running("main", 2)]).deleted(400);
    let busy = event(&live, "FailedKillPod", "device is busy", 900);
    for (related, message) in [
        (
            vec![live.clone()],
            "the kubelet of node n has not confirmed that it has stopped",
        ),
        (vec![live.clone(), busy], "device is busy"),
        (
            vec![live.clone(), node("Unknown", 100)],
            "node n is not ready, so nothing confirms that it has stopped",
        ),
    ] {
        let found = finds(&waits_for_it, &related, "Terminating x1");
        assert_eq!(
            (found[0].message(), found[0].since()),
            (Some(message), Some(time(400)))
        );
    }
    finds(&waits_for_it, &[live.clone().deleted(900)], "");
    finds(&job(), std::slice::from_ref(&live), "");
    finds(&failed_job("DeadlineExceeded"), &[live], "");
}

#[test]
fn a_stopped_pod_that_a_finalizer_keeps_holds_up_only_what_needs_its_place() {
    let finalizers = json!({"finalizers": ["example.com/backup"]});
    let stopped = pod_with("a", "Succeeded", &[])
        .deleted(400)
        .metadata(finalizers);
    let job = job().spec(json!({"podReplacementPolicy": "Failed"}));
    finds(&job, std::slice::from_ref(&stopped), "");

    let set = object("apps/v1", "StatefulSet", "db");
    let stopped = stopped
        .owned_by(&set)
        .spec(json!({"restartPolicy": "Always"}));
    let found = finds(&set, &[stopped], "Terminating x1");
    assert_eq!(
        found[0].message(),
        Some("it has the finalizers example.com/backup")
    );
}

#[test]
fn a_pod_in_terminating_holds_up_only_a_deployment_that_recreates() {
    let revision = |number| json!({"annotations": {"deployment.kubernetes.io/revision": number}});
    let deployment = object("apps/v1", "Deployment", "web").metadata(revision("2"));
    let earlier = object("apps/v1", "ReplicaSet", "web-1").metadata(revision("1"));
    let pod = server(running("main", 2)).deleted(400).owned_by(&earlier);
    let related = [earlier.owned_by(&deployment), pod];
    for (strategy, expected) in [("Recreate", "Terminating x1"), ("RollingUpdate", "")] {
        let spec = json!({"replicas": 1, "strategy": {"type": strategy}});
        finds(&deployment.clone().spec(spec), &related, expected);
    }
}

#[test]
fn the_events_of_a_pod_that_is_gone_tell_what_disrupted_it() {
    let created = event(&job(), "SuccessfulCreate", "Created pod: etl-x", 1);
    let told = |reason, message, seconds| event(&pod("etl-x"), reason, message, seconds);
    for (reason, message, expected) in [
        (
            "Preempting",
            "Preempted in order to admit critical pod",
            "Preempted x1",
        ),
        (
            "Stopped",
            "Preempted to accommodate a workload",
            "Preempted x1",
        ),
        ("Stopped", "The ClusterQueue is stopped", "Evicted x1"),
        ("Evicted", "Evicted pod: Underutilized", "Evicted x1"),
        ("Disrupted", "Deleting the pod to accommodate", "Evicted x1"),
    ] {
        let found = finds(
            &job(),
            &[created.clone(), told(reason, message, 400)],
            expected,
        );
        assert_eq!(
            (found[0].message(), found[0].since()),
            (Some(message), Some(time(400)))
        );
    }

    let taint = |message, seconds| told("DeviceTaintManagerEviction", message, seconds);
    let mut related = vec![created, taint("Marking for deletion", 400)];
    let found = finds(&job(), &related, "Evicted x1");
    assert_eq!(
        found[0].message(),
        Some("a device that it uses has a NoExecute taint")
    );
    related.push(taint("Cancelling deletion", 410));
    finds(&job(), &related, "");
}

#[test]
fn kueue_and_karpenter_say_why_they_stop_a_pod() {
    let stopped = |type_, reason| {
        let target = condition(type_, "True", reason, "why", 900);
        let pod = failed_pod("a", "Error", 143, 901).deleted(900);
        pod.status(json!({"conditions": [target]}))
    };
    for (reason, expected) in [
        ("WorkloadEvictedDueToPreempted", "Preempted x1"),
        ("WorkloadEvictedDueToPodsReadyTimeout", "Evicted x1"),
        ("WorkloadDeleted", "Evicted x1"),
    ] {
        let found = finds(&job(), &[stopped("TerminationTarget", reason)], expected);
        assert_eq!(
            (found[0].message(), found[0].since()),
            (Some("why"), Some(time(900)))
        );
    }
    let drained = stopped("DisruptionTarget", "EvictionByEvictionAPI");
    let told = event(&drained, "Evicted", "Evicted pod: Drifted", 900);
    let found = finds(&job(), &[drained, told], "Evicted x1");
    assert_eq!(found[0].message(), Some("Evicted pod: Drifted"));
}

#[test]
fn a_state_that_a_deadline_overwrote_is_no_lost_node() {
    let unknown = json!({"name": "main", "state": {"terminated": {"reason": "ContainerStatusUnknown", "exitCode": 137}}});
    let pod = pod_with("a", "Failed", &[unknown]);
    let endings = |related: &[Value]| {
        let found = causes(&failed_job("BackoffLimitExceeded"), related);
        let names = found.iter().map(|it| it.name().to_owned());
        Vec::from_iter(names.filter(|it| it == "PodDeadline" || it == "NodeLost"))
    };
    let limited = |seconds| pod.clone().spec(json!({"activeDeadlineSeconds": seconds}));
    let told = event(&pod, "DeadlineExceeded", "too long", 400);
    assert_eq!(endings(&[pod.clone(), told]), ["PodDeadline"]);
    assert_eq!(endings(&[limited(400)]), ["PodDeadline"]);
    assert_eq!(endings(&[limited(4000)]), ["NodeLost"]);
}

#[test]
fn a_sidecar_that_argo_stopped_after_its_step_did_not_fail() {
    let label = json!({"labels": {"workflows.argoproj.io/workflow": "w"}});
    let step = |code| {
        let containers = [done("main", 100), exited("db", "Error", code, 110)];
        [pod_with("a", "Failed", &containers).metadata(label.clone())]
    };
    finds(&job(), &step(137), "");
    finds(&job(), &step(1), "ContainerFailed x1 db 1");
}

#[test]
fn a_crash_loop_outlasts_the_deadline_that_overwrote_it() {
    let overwritten = json!({"running": null, "terminated": {"reason": "ContainerStatusUnknown", "exitCode": 137}});
    let container = restarted("Error", 3, 4).with(json!({"ready": false, "state": overwritten}));
    let pod = pod_with("a", "Failed", &[container]).status(json!({"reason": "DeadlineExceeded"}));
    let workload = pod.metadata(json!({"ownerReferences": null}));
    finds(&workload, &[], "CrashLoop x1 main 3; PodDeadline x1");
}

#[test]
fn a_timestamp_that_is_none_does_not_hide_a_crash_loop_of_ooms() {
    let last = exit("OOMKilled", 137, 900).with(json!({"terminated": {"finishedAt": "REDACTED"}}));
    let pod = server(waiting("CrashLoopBackOff", "").with(json!({"lastState": last})));
    let found = jobcond::RuleSet::builtin().diagnose(&evidence(&[job(), pod]), time(1000));
    let expected = "CrashLoop x1 main 137; OutOfMemory x1 main 137";
    assert_eq!(outline(&found.workloads[0].causes), expected);
}

#[test]
fn a_back_off_shows_a_loop_in_an_old_pod_that_is_ready_for_the_moment() {
    for (start, expected) in [(905, ""), (990, "CrashLoop x1 main 1")] {
        let state = json!({"state": {"running": {"startedAt": at(start)}}});
        let pod = week_old(server(restarted("Error", 1, 25).with(state)));
        finds(&job(), &[pod], expected);
    }
}
