//! The causes that name a group and a kind.

use jobcond::causes::Outlook::{Stuck, Waiting};
use jobcond::{RuleSet, kinds};
use serde_json::{Value, json};

use crate::causes::objects::*;

const RENDER: &str = "version: 1
rules:
  - {group: films.example, kind: '*', success: status.done == true}
causes:
  - cause: NoLicence
    outlook: stuck
    each: object
    group: films.example
    kind: [Render, Preview]
    when: exists(status.licenceError)
    message: status.licenceError
  - cause: BadFrame
    outlook: ended
    each: container
    group: films.example
    kind: Render
    when: exit.exitCode == 3
";

fn stage(group: &str, kind: &str, name: &str) -> Value {
    let stages = kinds::get(group, kind).unwrap().life_cycle();
    let stage = stages.iter().find(|it| it.name() == name).unwrap();
    serde_json::from_str(stage.json()).unwrap()
}

fn paused() -> Value {
    stage("apps", "Deployment", "paused")
}

fn found(file: &str, workload: &Value, related: &[Value]) -> String {
    outline(&causes_by(&rule_set(file), workload, related))
}

#[test]
fn what_may_never_end_has_a_cause_at_just_those_stages() {
    let paused = "it is paused, so nothing is rolled out until it is resumed";
    let on_delete = "its update strategy is OnDelete, so its old Pods stay until they are deleted";
    let on_delete = [(
        "waiting for old Pods to be deleted",
        "OnDelete",
        Waiting,
        Some(on_delete),
    )];
    let recurring = |stage| {
        (
            stage,
            "Recurring",
            Waiting,
            Some("it has a schedule, so it never ends"),
        )
    };
    let retrying = (
        "waiting for its database",
        "Retrying",
        Stuck,
        Some("No such database"),
    );
    let of_backup = [
        retrying,
        recurring("scheduled"),
        recurring("in a scheduled run"),
        recurring("after a scheduled run that failed"),
        recurring("between scheduled runs"),
    ];
    let of_snapshot =
        ["waiting for its volume", "retrying"].map(|it| (it, "SnapshotError", Stuck, None));
    for (group, kind, expected) in [
        (
            "apps",
            "Deployment",
            &[("paused", "Suspended", Waiting, Some(paused))][..],
        ),
        ("apps", "StatefulSet", &on_delete),
        ("apps", "DaemonSet", &on_delete),
        ("snapshot.storage.k8s.io", "VolumeSnapshot", &of_snapshot),
        ("k8s.mariadb.com", "Backup", &of_backup),
        ("k8s.mariadb.com", "SqlJob", &of_backup),
        ("k8s.mariadb.com", "Restore", &[retrying]),
    ] {
        for stage in kinds::get(group, kind).unwrap().life_cycle() {
            let object: Value = serde_json::from_str(stage.json()).unwrap();
            let mut found = causes(&object, &[]);
            found.retain(|it| !matches!(it.name(), "QuotaExceeded" | "PodRejected"));
            let found = found
                .first()
                .map(|it| (it.name(), it.outlook(), it.message()));
            let own_words = object["status"]["error"]["message"].as_str();
            let expected = expected.iter().find(|it| it.0 == stage.name());
            let expected =
                expected.map(|&(_, name, outlook, words)| (name, outlook, words.or(own_words)));
            assert_eq!(found, expected, "{kind}: {}", stage.name());
        }
    }
}

#[test]
fn a_kinds_own_cause_holds_before_its_controller_has_seen_the_spec() {
    let unobserved = paused().metadata(json!({"generation": 99}));
    finds(&unobserved, &[], "Suspended x0");
}

#[test]
fn a_built_in_hold_up_stands_in_the_way_of_the_built_in_success_only() {
    let scheduled = stage("k8s.mariadb.com", "Backup", "scheduled");
    let with = |half| {
        format!("version: 1\nrules: [{{group: k8s.mariadb.com, kind: Backup, {half}: status.x}}]")
    };
    assert_eq!(found(&with("failure"), &scheduled, &[]), "Recurring x0");
    assert_eq!(found(&with("success"), &scheduled, &[]), "");
}

#[test]
fn a_cause_for_objects_is_tried_on_its_kinds_alone_at_any_depth() {
    let unlicensed =
        |version, kind| object(version, kind, "a").status(json!({"licenceError": "expired"}));
    for (kind, expected) in [
        ("Render", "NoLicence x0"),
        ("Preview", "NoLicence x0"),
        ("Cut", ""),
    ] {
        let object = unlicensed("films.example/v1", kind);
        assert_eq!(found(RENDER, &object, &[]), expected);
        assert_eq!(found(RENDER, &job(), &[object.owned_by(&job())]), expected);
    }
    let render = object("films.example/v1", "Render", "r");
    for other in [
        unlicensed("other.example/v1", "Render"),
        unlicensed("batch/v1", "Job"),
    ] {
        assert_eq!(found(RENDER, &render, &[other.owned_by(&render)]), "");
    }
}

#[test]
fn a_cause_for_containers_is_tried_in_the_pods_that_its_kind_owns() {
    let render = object("films.example/v1", "Render", "r");
    let pod = failed_pod("a", "Error", 3, 70);
    let related = [job().owned_by(&render), pod.clone()];
    assert_eq!(found(RENDER, &render, &related), "BadFrame x1 main");
    assert_eq!(
        found(RENDER, &pod.clone().owned_by(&render), &[]),
        "BadFrame x1 main"
    );
    assert_eq!(found(RENDER, &job(), &[pod]), "ContainerFailed x1 main 3");
}

#[test]
fn a_cause_is_turned_off_for_some_kinds_or_for_all() {
    let off = |name, kinds| {
        format!(
            "version: 1\ncauses: [{{cause: {name}, outlook: waiting, each: object, when: 'false', {kinds}}}]"
        )
    };
    let suspended = job().spec(json!({"suspend": true}));
    let of_both = |file: String| [&suspended, &paused()].map(|it| found(&file, it, &[]));
    assert_eq!(of_both(off("Suspended", "")), ["", ""]);
    assert_eq!(
        of_both(off("Suspended", "group: batch, kind: job")),
        ["", "Suspended x0"]
    );
    assert_eq!(
        of_both(off("Suspended", "group: apps, kind: '*'")),
        ["Suspended x0", ""]
    );
}

#[test]
fn a_slip_in_the_kinds_is_reported_at_its_place() {
    let both = "a cause has both `group` and `kind`, or neither";
    let names = "`kind` must be a name, or a list of names";
    for (from, to, place, message) in [
        ("    kind: [Render, Preview]\n", "", (8, 12), both),
        ("[Render, Preview]", "[]", (9, 11), names),
        (
            "[Render, Preview]",
            "[Render, 'Pre*']",
            (9, 20),
            "a wildcard stands for a whole kind",
        ),
        (
            "    group: films.example",
            "    group: films.example/v1",
            (8, 12),
            "a group has no version",
        ),
    ] {
        let error = RuleSet::from_yaml(&RENDER.replace(from, to), &options()).unwrap_err();
        assert_eq!((error.position(), error.message()), (Some(place), message));
    }
}
