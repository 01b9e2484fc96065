//! Which object is which, and whose, when uids were redacted or many own one object.

use serde_json::{Value, json};

use crate::causes::objects::*;
use crate::common::{Run, jobcond};

const PLACEHOLDERS: [&str; 6] = [
    "",
    "REDACTED",
    "***HIDDEN***",
    "<uid>",
    "00000000-0000-0000-0000-000000000000",
    "5f1c2d3e-7a8b-4c9d-8e0f-1a2b3c4d5e6f",
];

fn redact(value: &mut Value, uid: &str) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(|it| redact(it, uid)),
        Value::Object(members) => {
            members.values_mut().for_each(|it| redact(it, uid));
            members.entry("uid").and_modify(|it| *it = uid.into());
        }
        _ => {}
    }
}

fn run(arguments: &[&str], objects: &[Value]) -> Run {
    let lines: String = objects.iter().map(|it| format!("{it}\n")).collect();
    jobcond(&[arguments, &["--now", NOW, "-o", "json"]].concat(), lines)
}

/// Each workload's name, state and causes.
fn told(objects: &[Value]) -> Vec<String> {
    let tell = |line: &Value| {
        let causes = line["causes"].as_array().unwrap().iter();
        let causes = Value::from_iter(causes.map(|it| json!([it["cause"], it["pods"]])));
        format!("{} {} {causes}", line["name"], line["state"]).replace('"', "")
    };
    run(&["why"], objects)
        .json_lines()
        .iter()
        .map(tell)
        .collect()
}

fn named(job: Value, name: &str) -> Value {
    job.metadata(json!({"name": name, "uid": name}))
}

fn complete_job() -> Value {
    job().status(json!({"conditions": [condition("Complete", "True", "", "", 900)]}))
}

fn three_jobs() -> Vec<Value> {
    let (failed, refused) = (named(failed_job("Why"), "failed"), named(job(), "refused"));
    let done = named(complete_job(), "done");
    let with_uid = |event: Value, name| event.metadata(json!({"name": name, "uid": name}));
    let quota = "Error creating: pods \"a\" is forbidden: exceeded quota: cpu";
    vec![
        failed_pod("a", "OOMKilled", 137, 70).owned_by(&failed),
        failed_pod("b", "Error", 1, 70).owned_by(&done),
        with_uid(event(&refused, "FailedCreate", quota, 990), "first"),
        with_uid(event(&done, "Completed", "", 991), "second"),
        failed,
        refused,
        named(job(), "fine"),
        done,
    ]
}

const THREE_JOBS: [&str; 4] = [
    "failed Failed [[OutOfMemory,[a]]]",
    "refused Running [[QuotaExceeded,[]]]",
    "fine Running []",
    "done Succeeded []",
];

#[test]
fn each_job_has_its_own_pods_and_events_whatever_stands_for_the_uids() {
    assert_eq!(told(&three_jobs()), THREE_JOBS);
    for uid in PLACEHOLDERS {
        let (mut everywhere, mut only_own) = (three_jobs(), three_jobs());
        everywhere.iter_mut().for_each(|it| redact(it, uid));
        assert_eq!(told(&everywhere), THREE_JOBS, "{uid}");
        for object in &mut only_own {
            object["metadata"]["uid"] = uid.into();
        }
        assert_eq!(told(&only_own), THREE_JOBS, "{uid}");
    }
}

#[test]
fn namesakes_are_told_apart_by_their_times_and_groups() {
    for uid in PLACEHOLDERS {
        let volcano = job().with(json!({"apiVersion": "batch.volcano.sh/v1alpha1"}));
        let mut objects = vec![
            failed_job("Why"),
            job().created(600),
            volcano,
            failed_pod("a", "OOMKilled", 137, 70),
            unschedulable_pod("b").created(601),
        ];
        objects.iter_mut().for_each(|it| redact(it, uid));
        let expected = [
            "etl Failed [[OutOfMemory,[a]]]",
            "etl Running [[Unschedulable,[b]]]",
            "etl Running []",
        ];
        assert_eq!(told(&objects), expected, "{uid}");
    }
}

#[test]
fn a_wait_takes_a_redacted_namesake_for_a_new_job() {
    for uid in PLACEHOLDERS {
        let mut list = json!([complete_job(), failed_job("Why").created(950)]);
        redact(&mut list, uid);
        let mut objects = vec![named(job(), "other")];
        objects.extend(list.as_array().unwrap().clone());
        assert_eq!(run(&["wait", "-"], &objects).status, 1, "{uid}");
    }
}

#[test]
fn a_group_of_pods_that_own_one_workload_is_queued() {
    let gated =
        json!({"nodeName": null, "schedulingGates": [{"name": "kueue.x-k8s.io/admission"}]});
    let pod = |name: String| object("v1", "Pod", &name).spec(gated.clone());
    let mut objects: Vec<_> = (0..400).map(|it| pod(it.to_string())).collect();
    let owners = objects
        .iter()
        .map(|it| json!({"uid": it["metadata"]["uid"]}));
    let no_quota = condition("QuotaReserved", "False", "Pending", "no quota", 1);
    let workload = object("kueue.x-k8s.io/v1beta2", "Workload", "group")
        .metadata(json!({"ownerReferences": Vec::from_iter(owners)}))
        .status(json!({"conditions": [no_quota]}));
    objects.extend((0..400).map(|it| event(&workload, "Pending", &format!("{it} more"), it)));
    objects.push(workload);

    let run = run(&["why"], &objects);
    assert_eq!(
        (run.status, run.json_lines().len()),
        (3, 400),
        "{}",
        run.stderr
    );
    for line in run.json_lines() {
        assert_eq!(line["causes"][0]["cause"], "Queued");
        assert_eq!(line["causes"][0]["message"], "no quota");
    }
}
