//! `jobcond indexes --list --cause`

use serde_json::{Value, json};

use crate::causes::objects::*;
use crate::common::{Run, jobcond};

pub fn at_index(pod: Value, index: u32) -> Value {
    let key = "batch.kubernetes.io/job-completion-index";
    pod.metadata(json!({"annotations": {key: index.to_string()}}))
}

/// Indexes 0 and 2 ran out of memory, 1 exited with 1, the Pod of 3 is gone, and 4 has no node.
pub fn sweep() -> Vec<Value> {
    let spec = json!({"completionMode": "Indexed", "completions": 6, "backoffLimitPerIndex": 0,
        "selector": {"matchLabels": {"app": "etl"}}});
    let status = json!({"failedIndexes": "0-3", "completedIndexes": "5", "active": 1});
    vec![
        job().spec(spec).status(status),
        at_index(failed_pod("a", "OOMKilled", 137, 70), 0),
        at_index(failed_pod("b", "Error", 1, 70), 1),
        at_index(failed_pod("c", "OOMKilled", 137, 70), 2),
        at_index(unschedulable_pod("e"), 4),
    ]
}

fn indexes(arguments: &str, objects: &[Value]) -> Run {
    let command = format!("indexes - --now {NOW} {arguments}");
    let words: Vec<_> = command.split(' ').collect();
    jobcond(&words, json!(objects).to_string())
}

#[test]
fn a_cause_narrows_the_list() {
    for (arguments, expected) in [
        ("--list failed --cause OutOfMemory", "0\n2\n"),
        (
            "--list failed --cause outofmemory,ContainerFailed",
            "0\n1\n2\n",
        ),
        ("--list failed --cause Unschedulable", ""),
        ("--list failed --cause unknown", "3\n"),
        ("--list unfinished --cause Unschedulable", "4\n"),
        (
            "--list unfinished,failed --cause Unschedulable --cause ContainerFailed",
            "1\n4\n",
        ),
    ] {
        let run = indexes(arguments, &sweep());
        assert_eq!((run.status, &*run.stdout), (0, expected), "{arguments}");
        let may_miss_one = arguments.contains("failed") && !arguments.contains("unknown");
        assert_eq!(
            run.stderr.contains("the cause of 1 more is unknown"),
            may_miss_one
        );
    }
}

#[test]
fn a_list_that_could_only_be_empty_is_an_error() {
    for (arguments, objects, said) in [
        (
            "--list failed --cause OutOfMemroy",
            5,
            "did you mean `OutOfMemory`?",
        ),
        ("--list succeeded --cause OutOfMemory", 5, "has no cause"),
        ("--list failed --cause OutOfMemory", 1, "without the Pods"),
        ("--cause OutOfMemory", 5, "--list"),
        ("--list failed --logs 5", 5, "cannot be used with"),
    ] {
        let run = indexes(arguments, &sweep()[..objects]);
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(said),
            "{run:?}"
        );
    }
}

#[test]
fn your_own_causes_count() {
    let arguments = "--list failed --cause BadInput";
    assert_eq!(indexes(arguments, &sweep()).status, 2);
    let run = indexes(
        &format!("{arguments} --rules examples/causes.yaml"),
        &sweep(),
    );
    assert_eq!((run.status, &*run.stdout), (0, "1\n"));
}

#[test]
fn a_shell_completes_the_built_in_causes() {
    let script = jobcond(&["completions", "bash"], "").stdout;
    assert!(script.contains(" OutOfMemory "));
}

#[test]
fn a_claim_beside_the_job_says_why_an_index_waits() {
    let claim = object("v1", "PersistentVolumeClaim", "data").status(json!({"phase": "Pending"}));
    let volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]);
    let mut objects = sweep();
    objects[4] = objects[4].clone().spec(json!({"volumes": volumes}));
    objects.push(event(&claim, "ProvisioningFailed", "no such class", 990));
    objects.insert(0, claim.clone());
    let listed = indexes("--list unfinished --cause Retrying", &objects);
    assert_eq!((listed.status, &*listed.stdout), (0, "4\n"), "{listed:?}");
    let report = indexes("-o table", &objects).stdout;
    let line = "1 held up: Retrying at 4: PersistentVolumeClaim data: no such class\n";
    assert!(report.contains(line), "{report}");

    let alone = indexes("-o table", &[claim]);
    assert!(
        alone.status == 2 && alone.stderr.contains("expected a Job"),
        "{alone:?}"
    );
}

#[test]
fn a_stopped_pod_that_will_not_go_holds_its_index_up_only_if_the_job_waits_for_it() {
    for (policy, expected) in [("Failed", "4\n"), ("TerminatingOrFailed", "")] {
        let mut objects = sweep();
        objects[0] = objects[0]
            .clone()
            .spec(json!({"podReplacementPolicy": policy}));
        objects[4] = at_index(pod("e").deleted(5), 4);
        let run = indexes("--list unfinished --cause Terminating", &objects);
        assert_eq!((run.status, &*run.stdout), (0, expected), "{policy}");
    }
}
