//! The kubelet's steps in starting a Pod: which one fails, which one is slow, and what has cleared.

use serde_json::{Value, json};

use crate::causes::objects::*;

fn creating() -> Value {
    pod_with("a", "Pending", &[waiting("ContainerCreating", "")])
}

fn told(reason: &str, message: &str, seconds: u64) -> Value {
    event(&pod("a"), reason, message, seconds)
}

fn warned(reason: &str, message: &str, seconds: u64) -> Value {
    told(reason, message, seconds).with(json!({"type": "Warning"}))
}

fn of_main(reason: &str, message: &str, seconds: u64) -> Value {
    container_event(&pod("a"), reason, message, seconds)
}

fn of_init(name: &str, reason: &str, seconds: u64) -> Value {
    let field_path = format!("spec.initContainers{{{name}}}");
    told(reason, name, seconds).with(json!({"involvedObject": {"fieldPath": field_path}}))
}

fn sandbox(status: &str, seconds: u64) -> Value {
    json!({"conditions": [condition("PodReadyToStartContainers", status, "", "", seconds)]})
}

/// What the kubelet writes over a waiting state when the Pod ends.
fn overwritten(name: &str) -> Value {
    let made_up = json!({"reason": "ContainerStatusUnknown", "exitCode": 137, "startedAt": null, "finishedAt": null});
    json!({"name": name, "ready": false, "restartCount": 0, "state": {"terminated": made_up}})
}

/// Its own deadline ran out at 401.
fn timed_out(pod: Value) -> Value {
    pod.spec(json!({"activeDeadlineSeconds": 400}))
        .status(json!({"phase": "Failed", "reason": "DeadlineExceeded"}))
}

fn initializing(spec: Value, status: Value) -> Value {
    pod_with("a", "Pending", &[waiting("PodInitializing", "")])
        .spec(json!({"initContainers": [spec]}))
        .status(json!({"initContainerStatuses": [status]}))
}

fn probed(container: Value) -> Value {
    let spec = json!({"containers": [{"name": "main", "startupProbe": {"periodSeconds": 10}}]});
    let unready = container.with(json!({"started": false, "ready": false}));
    pod_with("a", "Running", &[unready]).spec(spec)
}

/// Checks the causes of a Job that deleted its Pod at its deadline, and gives the first one's message.
#[track_caller]
fn once_gone(events: &[Value], expected: &str) -> String {
    let created = event(&job(), "SuccessfulCreate", "Created pod: a", 1);
    let related = [&[created, told("Scheduled", "", 1)], events].concat();
    message(&failed_job("DeadlineExceeded"), &related, expected)
}

#[track_caller]
fn message(workload: &Value, related: &[Value], expected: &str) -> String {
    let found = finds(workload, related, expected);
    let first = found.first().and_then(|it| it.message());
    first.unwrap_or_default().to_owned()
}

#[test]
fn a_pod_that_has_just_begun_has_no_cause() {
    let setup = json!({"name": "setup"});
    for (pod, events) in [
        (creating(), vec![]),
        (creating(), vec![of_main("Pulling", "", 955)]),
        (initializing(setup, running("setup", 955)), vec![]),
        (probed(running("main", 955)), vec![]),
    ] {
        let fresh = pod.created(950).status(json!({"startTime": at(950)}));
        let related = [vec![fresh], events].concat();
        finds(&job(), &related, "");
        // A deadline may be shorter than that.
        assert_eq!(causes(&failed_job("DeadlineExceeded"), &related).len(), 1);
    }
}

#[test]
fn a_slow_pull_is_waiting_until_it_is_over() {
    let pulling = of_main("Pulling", "Pulling image \"big\"", 20);
    let found = finds(
        &job(),
        &[creating(), pulling.clone()],
        "PullingImage x1 main",
    );
    assert_eq!(found[0].outlook().name(), "waiting");
    assert_eq!(found[0].message(), Some("Pulling image \"big\""));
    assert_eq!(found[0].since(), Some(time(20)));

    let pulled = [creating(), pulling.clone(), of_main("Pulled", "", 20)];
    let said = message(&job(), &pulled, "ContainerCreating x1");
    assert!(said.contains("the image of main is there"), "{said}");
    let started = pod_with("a", "Running", &[running("main", 30)]);
    finds(&job(), &[started, pulling.clone()], "");
    once_gone(&[pulling], "PullingImage x1 main");
}

#[test]
fn without_events_the_status_tells_the_step() {
    let volumes = json!({"volumes": [{"persistentVolumeClaim": {"claimName": "data"}}]});
    let hooked = json!({"containers": [{"name": "main", "lifecycle": {"postStart": {}}}]});
    let set_up = initializing(json!({"name": "s"}), exited("s", "Completed", 0, 300));
    let unseen = pod("a").status(json!({"startTime": null}));
    for (related, words, since) in [
        (vec![creating().spec(volumes)], "(its claims: data)", 1),
        (vec![creating().status(sandbox("True", 40))], "pulled", 40),
        (vec![set_up], "the image of main is being pulled", 300),
        (vec![unseen], "the kubelet of node n has not reported", 0),
        (
            vec![creating().spec(hooked), of_main("Started", "", 5)],
            "the postStart hook of main",
            1,
        ),
    ] {
        let found = finds(&job(), &related, "ContainerCreating x1");
        let said = found[0].message().unwrap();
        assert!(said.contains(words), "{said}");
        assert_eq!(found[0].since(), Some(time(since)), "{said}");
    }
}

#[test]
fn only_hours_with_no_sign_of_progress_are_stuck() {
    let since = |pod: Value, time| pod.status(json!({"startTime": time}));
    let (earlier, long_ago) = ("2026-01-01T10:00:00Z", "2026-01-01T06:00:00Z");
    finds(
        &job(),
        &[since(creating(), earlier)],
        "ContainerCreating x1",
    );
    let overdue = since(creating(), long_ago);
    let found = finds(&job(), std::slice::from_ref(&overdue), "StartOverdue x1");
    assert_eq!(found[0].outlook().name(), "stuck");
    assert!(found[0].message().unwrap().contains("ContainerCreating"));

    let pulling = of_main("Pulling", "", 1);
    finds(&job(), &[overdue, pulling], "PullingImage x1 main");
    let setup = running("setup", 0).with(json!({"state": {"running": {"startedAt": long_ago}}}));
    let slow = since(initializing(json!({"name": "setup"}), setup), long_ago);
    finds(&job(), &[slow], "Initializing x1 setup");
}

#[test]
fn a_native_sidecar_is_a_step_only_until_its_probe_passes() {
    let spec = json!({"name": "proxy", "restartPolicy": "Always", "startupProbe": {}});
    let up = initializing(spec.clone(), running("proxy", 5));
    finds(&job(), std::slice::from_ref(&up), "ContainerCreating x1");
    let all_up = up.status(json!({"phase": "Running", "containerStatuses": [running("main", 9)]}));
    finds(&job(), &[all_up], "");
    let starting = running("proxy", 5).with(json!({"started": false}));
    let held = initializing(spec, starting);
    finds(&job(), &[held], "StartupProbe x1 proxy");
}

#[test]
fn an_init_container_is_named_after_a_deadline_unless_it_failed() {
    let ended = |status| initializing(json!({"name": "setup"}), status);
    let killed = timed_out(ended(exited("setup", "Error", 137, 431)));
    let expected = "Initializing x1 setup; PodDeadline x1";
    finds(&failed_job("BackoffLimitExceeded"), &[killed], expected);
    let failed = ended(exited("setup", "Error", 1, 50)).status(json!({"phase": "Failed"}));
    let expected = "ContainerFailed x1 setup 1";
    finds(&failed_job("DeadlineExceeded"), &[failed], expected);

    let mut events = vec![
        of_init("proxy", "Started", 3),
        of_init("setup", "Started", 5),
        of_init("proxy", "Killing", 500),
        of_init("setup", "Killing", 500),
    ];
    once_gone(&events, "Initializing x1 setup");
    events.push(of_main("Started", "", 9));
    once_gone(&events, "");
}

#[test]
fn a_startup_probe_is_waiting_until_it_keeps_killing() {
    let failure = |seconds| warned("Unhealthy", "Startup probe failed: refused", seconds);
    let in_main = json!({"involvedObject": {"fieldPath": "spec.containers{main}"}});
    let failure = |seconds| failure(seconds).with(in_main.clone());
    let repeated = failure(20).with(json!({"lastTimestamp": at(990), "count": 90}));
    let slow = probed(running("main", 10));
    let found = finds(&job(), &[slow.clone(), repeated], "StartupProbe x1 main");
    assert_eq!(found[0].message(), Some("Startup probe failed: refused"));
    assert_eq!(found[0].since(), Some(time(10)));

    let killed = of_main("Killing", "Container main failed startup probe", 9);
    let related = [slow, failure(990), killed.with(json!({"count": 2}))];
    assert!(message(&job(), &related, "StartOverdue x1").ends_with("refused"));

    let (started, stopped) = (of_main("Started", "", 10), of_main("Killing", "", 500));
    let to_the_end = [started.clone(), failure(495), stopped.clone()];
    once_gone(&to_the_end, "StartupProbe x1 main");
    once_gone(&[started, failure(30), stopped], "");
}

#[test]
fn a_hold_up_outlives_the_state_that_the_pods_end_overwrites() {
    let ended = timed_out(pod_with("a", "Failed", &[overwritten("main")]));
    let failed = failed_job("BackoffLimitExceeded");
    for (events, cause) in [
        (vec![], "ContainerCreating x1"),
        (vec![of_main("Pulling", "", 5)], "PullingImage x1 main"),
        (vec![told("FailedMount", "", 390)], "VolumeMount x1"),
        (
            vec![of_main("BackOff", "Back-off pulling image", 390)],
            "ImagePull x1 main",
        ),
        (
            vec![of_main("Failed", "Error: secret \"s\" not found", 390)],
            "ContainerConfig x1 main",
        ),
        (
            vec![of_main("Failed", "Error: no such device", 390)],
            "ContainerStart x1 main",
        ),
    ] {
        let related = [vec![ended.clone()], events].concat();
        finds(&failed, &related, &format!("{cause}; PodDeadline x1"));
    }

    let evicted = ended.status(json!({"reason": "Evicted"}));
    let related = [evicted, of_main("Failed", "Failed to pull image", 390)];
    finds(&failed, &related, "Evicted x1; ImagePull x1 main");
}

#[test]
fn an_image_volumes_events_name_no_container() {
    let failure = told("Failed", "Failed to pull image \"model\": not found", 300);
    let backing_off = of_main("Failed", "Error: ImagePullBackOff", 490);
    let live = pod_with("a", "Pending", &[waiting("ImagePullBackOff", "")]);
    let said = message(&job(), &[live, failure.clone()], "ImagePull x1 main");
    assert!(said.ends_with("not found"));
    assert_eq!(
        once_gone(&[failure, backing_off], "ImagePull x1 main"),
        said
    );

    let malformed = [
        told("InspectFailed", "Failed to apply default image tag", 490),
        of_main("Failed", "Error: InvalidImageName", 490),
    ];
    assert!(once_gone(&malformed, "InvalidImage x1 main").contains("default image tag"));
    let pulling = [creating(), told("Pulling", "Pulling image \"model\"", 5)];
    assert!(message(&job(), &pulling, "ContainerCreating x1").contains("model"));
}

#[test]
fn a_warning_that_has_stopped_does_not_hide_one_that_lasts() {
    let (network, cgroup) = ("NetworkNotReady", "FailedCreatePodContainer");
    let (mount, device) = ("FailedMount", "FailedPrepareDynamicResources");
    let sandbox = "FailedCreatePodSandBox";
    for (earlier, seconds, later, cause, blamed) in [
        (network, 20, mount, "VolumeMount", mount),
        (network, 980, mount, "Sandbox", network),
        (network, 980, device, "ResourceClaim", device),
        (cgroup, 20, mount, "VolumeMount", mount),
        (mount, 20, cgroup, "Sandbox", cgroup),
        (mount, 980, device, "ResourceClaim", device),
        (device, 980, sandbox, "Sandbox", sandbox),
        (device, 20, mount, "VolumeMount", mount),
        (sandbox, 20, mount, "VolumeMount", mount),
        (sandbox, 980, mount, "Sandbox", sandbox),
    ] {
        let events = [warned(earlier, earlier, seconds), warned(later, later, 990)];
        let related = [&[creating()], &events[..]].concat();
        assert_eq!(message(&job(), &related, &format!("{cause} x1")), blamed);
    }

    let symptom = warned(mount, "object \"one\"/\"ca\" not registered", 990);
    let related = [creating(), warned(network, "", 700), symptom];
    finds(&job(), &related, "Sandbox x1");
    let set_up = creating().status(self::sandbox("True", 30));
    let related = [set_up, warned(sandbox, "", 20)];
    finds(&job(), &related, "ContainerCreating x1");
}

#[test]
fn set_up_can_fail_again_after_a_reboot() {
    let stopped = pod_with("a", "Running", &[exited("main", "Completed", 0, 500)])
        .spec(json!({"restartPolicy": "Always"}))
        .status(sandbox("False", 500));
    for (reason, cause) in [
        ("FailedCreatePodSandBox", "Sandbox x1"),
        ("FailedMount", "VolumeMount x1"),
        ("FailedPrepareDynamicResources", "ResourceClaim x1"),
    ] {
        finds(&job(), &[stopped.clone(), told(reason, "", 990)], cause);
        let before = [stopped.clone(), told(reason, "", 400)];
        finds(&job(), &before, "ContainerCreating x1");
    }

    // The kubelet often fails to refresh the volumes of a Pod that is over.
    let related = [failed_pod("a", "Error", 1, 9), told("FailedMount", "", 10)];
    let expected = "ContainerFailed x1 main 1";
    finds(&failed_job("BackoffLimitExceeded"), &related, expected);
}

#[test]
fn a_container_that_never_ran_has_no_exit_code() {
    for exit_code in [0, 137] {
        let made_up = json!({"terminated": {"exitCode": exit_code, "startedAt": null}});
        let container = waiting("CreateContainerError", "").with(json!({"lastState": made_up}));
        let pod = pod_with("a", "Pending", &[container]);
        finds(&job(), &[pod], "ContainerStart x1 main");
    }
}
