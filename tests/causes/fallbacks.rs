//! What is said when no particular cause is found: a refused child, a lasting Warning, the workload's own words.

use jobcond::causes::Outlook;
use serde_json::{Value, json};

use super::objects::*;

fn render() -> Value {
    let render = object("example.com/v1", "Render", "film");
    render.status(json!({"phase": "Pending"}))
}

fn train_job() -> Value {
    object("trainer.kubeflow.org/v1alpha1", "TrainJob", "tune")
}

/// Given over and over, from 10 until `last`.
fn warning(about: &Value, reason: &str, message: &str, last: u64) -> Value {
    event(about, reason, message, last)
        .with(json!({"type": "Warning", "count": 9, "firstTimestamp": at(10)}))
}

fn running_pod_of(owner: &Value) -> Value {
    pod_with("p", "Running", &[running("main", 5)]).owned_by(owner)
}

#[test]
fn any_refused_child_is_stuck() {
    for (message, expected) in [
        (
            r#"admission webhook "w" denied the request: long"#,
            "Rejected x0",
        ),
        (r#"JobSet "tune" is invalid: too long"#, "Rejected x0"),
        (
            r#"services "s" is forbidden: exceeded quota: team"#,
            "QuotaExceeded x0",
        ),
    ] {
        for workload in [train_job(), render()] {
            let refusal = warning(&workload, "ReconcileError", message, 900);
            let found = finds(&workload, std::slice::from_ref(&refusal), expected);
            assert_eq!(found[0].message(), Some(message));
            assert_eq!(found[0].since(), Some(time(10)));

            // Its Pods may run and wait for what it can't create.
            let pod = running_pod_of(&workload);
            finds(&workload, &[refusal.clone(), pod.clone()], expected);
            finds(&workload, &[refusal.clone(), pod.created(900)], "");
            let later = event(&workload, "Created", "created its JobSet", 901);
            finds(&workload, &[refusal, later], "");
        }
    }
}

#[test]
fn a_deployment_that_cannot_create_its_replica_set_never_observes_its_spec() {
    let stuck = |reason, type_, status| {
        let said = condition(type_, status, reason, "is forbidden: exceeded quota", 5);
        object("apps/v1", "Deployment", "web")
            .metadata(json!({"generation": 2}))
            .status(json!({"observedGeneration": 1, "conditions": [said]}))
    };
    let refused = stuck("ReplicaSetCreateError", "Progressing", "False");
    finds(&refused, &[], "QuotaExceeded x0");
    // That is of its last spec.
    finds(&stuck("FailedCreate", "ReplicaFailure", "True"), &[], "");
}

#[test]
fn the_newest_lasting_warning_speaks_for_an_unknown_operator() {
    let older = warning(&render(), "NoScene", "no scene", 800);
    let newer = warning(&render(), "NoLicence", "no licence", 900);
    let found = finds(&render(), &[older, newer.clone()], "LastingWarning x0");
    assert_eq!(found[0].message(), Some("no licence"));
    assert_eq!(found[0].outlook(), Outlook::Stuck);

    let pod = unschedulable_pod("p").owned_by(&render());
    finds(&render(), &[newer, pod], "Unschedulable x1");
}

#[test]
fn a_warning_on_what_it_owns_names_that_object() {
    let frame = object("example.com/v1", "Frame", "f1").owned_by(&render());
    let related = [
        warning(&frame, "NoTexture", "no texture", 900),
        warning(&render(), "Behind", "a frame is late", 950),
        frame,
    ];
    let found = finds(&render(), &related, "LastingWarning x0");
    assert_eq!(found[0].message(), Some("Frame f1: no texture"));
}

#[test]
fn a_warning_on_a_bystander_is_no_cause() {
    let warned = |child: Value| {
        let child = child.owned_by(&render());
        vec![warning(&child, "FailedGetMetric", "no data", 900), child]
    };
    let scaler = object("autoscaling/v2", "HorizontalPodAutoscaler", "h");
    finds(&render(), &warned(scaler), "");

    let frame = object("example.com/v1", "Frame", "f1");
    let ready = json!({"conditions": [condition("Ready", "True", "", "", 5)]});
    finds(&render(), &warned(frame.clone().status(ready)), "");

    let slow = pod_with("p", "Pending", &[waiting("ContainerCreating", "")]);
    let mut related = warned(frame);
    related.push(slow.owned_by(&render()));
    finds(&render(), &related, "ContainerCreating x1");
}

#[test]
fn a_warning_that_holds_nothing_up_is_not_stuck() {
    let job = render();
    let once = event(&job, "FailedSync", "no route", 10);
    finds(&job, std::slice::from_ref(&once), "NoProgress x0");
    finds(&job, &[once, running_pod_of(&job)], "");

    let repeated = warning(&job, "FailedSync", "no route", 900);
    finds(&job, &[repeated, running_pod_of(&job)], "NoProgress x0");
    let slow = warning(&job, "Creating", "Waiting for the instance", 900);
    finds(&job, &[slow], "NoProgress x0");
    for harmless in ["the object has been modified", "spec.x is deprecated"] {
        finds(&job, &[warning(&job, "FailedSync", harmless, 900)], "");
    }
}

#[test]
fn a_pod_that_has_not_started_has_its_unknown_warning() {
    let pod = pod_with("p", "Pending", &[waiting("ContainerCreating", "")]);
    let cgroup = warning(&pod, "FailedSomethingNew", "no cgroup", 990);
    let found = finds(&job(), &[pod.clone(), cgroup], "PodWarning x1");
    assert_eq!(found[0].message(), Some("no cgroup"));

    for reason in ["DNSConfigForming", "VolumePermissionChangeInProgress"] {
        let related = [warning(&pod, reason, "a remark", 990), pod.clone()];
        finds(&job(), &related, "ContainerCreating x1");
    }
}

#[test]
fn what_has_not_moved_for_five_minutes_gives_its_own_words() {
    let since = |seconds| {
        let ready = condition("Ready", "False", "Issuing", "waiting for DNS", seconds);
        render().status(json!({"conditions": [ready]}))
    };
    let found = finds(&since(600), &[], "NoProgress x0");
    assert_eq!(found[0].message(), Some("waiting for DNS"));
    assert_eq!(found[0].outlook(), Outlook::Waiting);
    finds(&since(800), &[], "");
    finds(&since(600), &[running_pod_of(&render())], "");

    let unattended = train_job().metadata(json!({"generation": 1}));
    let found = finds(&unattended, &[], "NoProgress x0");
    assert!(found[0].message().unwrap().contains("its controller"));
    finds(&unattended.created(990), &[], "");
}

#[test]
fn a_failure_with_no_other_cause_has_the_last_warning_that_says_more() {
    let failure = condition("Failed", "True", "Broke", "it gave up", 500);
    let job = job().status(json!({"conditions": [failure]}));
    let echo = event(&job, "JobFailed", "Job etl: it gave up", 500);
    finds(&job, &[echo], "");

    let told = event(&job, "JobFailed", "it gave up: no licence", 500);
    let found = finds(&job, std::slice::from_ref(&told), "LastingWarning x0");
    assert_eq!(found[0].message(), Some("it gave up: no licence"));
    let pod = failed_pod("p", "Error", 1, 400);
    finds(&job, &[told, pod], "ContainerFailed x1 main 1");
}

#[test]
fn an_applications_timeout_does_not_blame_a_hold_up() {
    let failed = |message| {
        let failure = condition("Failed", "True", "AppError", message, 500);
        job().status(json!({"conditions": [failure]}))
    };
    let related = [
        unschedulable_pod("spare"),
        failed_pod("driver", "Error", 1, 400),
    ];
    let expected = "ContainerFailed x1 main 1; Unschedulable x1";
    finds(&failed("the database timed out"), &related, expected);
    finds(&failed("context deadline exceeded"), &related, expected);
}

#[test]
fn the_order_of_the_input_changes_no_message() {
    let pod = |name, message: &str| {
        let no_node = condition("PodScheduled", "False", "Unschedulable", message, 1);
        unschedulable_pod(name).status(json!({"conditions": [no_node]}))
    };
    let tied = [
        (job(), [pod("a", "no GPU"), pod("b", "no memory")]),
        (
            render(),
            ["no scene", "no licence"].map(|it| warning(&render(), "Broken", it, 900)),
        ),
    ];
    for (workload, [first, second]) in tied {
        let forwards = causes(&workload, &[first.clone(), second.clone()]);
        assert_eq!(forwards.len(), 1);
        assert_eq!(forwards, causes(&workload, &[second, first]));
    }
}
