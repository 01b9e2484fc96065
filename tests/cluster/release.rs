//! Whole releases, whole types, objects that don't exist yet, and the commands that look once.

use serde_json::{Value, json};

use crate::common::{self, Run};
use crate::no_retry;
use crate::plane::Plane;
use crate::process::expect;
use crate::server::Server;

const RELEASE: &str = "tests/data/release.yaml";

pub fn run(plane: &Plane, line: &str, stdin: &str) -> Run {
    let mut command = common::command();
    command.args(line.split(' ')).arg("--kubeconfig");
    common::run(command.arg(plane.kubeconfig()), stdin)
}

/// The status that the Deployment's controller would write once both Pods are up.
pub fn rolled_out(generation: u32) -> Value {
    json!({"observedGeneration": generation, "replicas": 2, "updatedReplicas": 2, "readyReplicas": 2, "availableReplicas": 2})
}

#[test]
fn a_release_is_waited_for_from_before_it_is_applied_and_through_its_next_rollout() {
    let plane = Plane::shared();
    let run = plane.jobcond(&["wait", "-f", RELEASE]).finish();
    expect(&run, 2, &[], "no ConfigMap named settings");

    let wait = plane.jobcond(&["wait", "-f", RELEASE, "--create"]);
    wait.await_stderr("waiting for ConfigMap settings, Deployment web, Job migrate to be created");
    plane.kubectl(&["apply", "-f", RELEASE]);
    plane.end_pod("migrate", None, 0);
    plane.set_status("deployment/web", rolled_out(1));
    let run = wait.finish();
    let mut names: Vec<_> = run
        .json_lines()
        .iter()
        .map(|it| it["name"].to_string())
        .collect();
    names.sort();
    assert_eq!(
        (run.status, names.join(" ")),
        (0, r#""migrate" "settings" "web""#.to_owned())
    );

    // The status still tells of the rollout before.
    plane.kubectl(&["set", "image", "deployment/web", "main=other"]);
    let run = plane
        .jobcond(&["wait", "-f", RELEASE, "--timeout", "0"])
        .finish();
    expect(
        &run,
        3,
        &["settings Succeeded", "web Running", "migrate Succeeded"],
        "",
    );

    let wait = plane.wait_on_jobs(&["-f", RELEASE]);
    let mut status = rolled_out(2);
    status["updatedReplicas"] = json!(1);
    status["conditions"] =
        json!([{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]);
    plane.set_status("deployment/web", status);
    expect(
        &wait.finish(),
        1,
        &["settings Succeeded", "web Failed", "migrate Succeeded"],
        "",
    );
}

#[test]
fn a_whole_type_is_waited_for_with_its_latecomers() {
    let plane = Plane::shared();
    plane.create_job("first", no_retry());
    let wait = plane.wait_on_jobs(&["jobs", "--all"]);
    plane.create_job("second", no_retry());
    plane.end_pod("first", None, 0);
    plane.kubectl(&["wait", "--for=condition=Complete", "job/first"]);
    plane.create_job("third", no_retry());
    plane.end_pod("third", None, 1);
    let verdicts = ["first Succeeded", "second Running", "third Failed"];
    expect(&wait.finish(), 1, &verdicts, "");
}

#[test]
fn namesakes_in_two_namespaces_are_two_objects() {
    let plane = Plane::own(Server::start);
    plane.create_job("a", no_retry());
    plane.end_pod("a", None, 0);
    expect(
        &plane.jobcond(&["wait", "job/a"]).finish(),
        0,
        &["a Succeeded"],
        "",
    );
    plane.kubectl(&["create", "namespace", "twin"]);
    plane.kubectl(&["create", "job", "a", "--image=none", "-n", "twin"]);

    let both = ["a Succeeded", "a Running"];
    expect(
        &run(&plane, "wait jobs -A --timeout 0 -o json", ""),
        3,
        &both,
        "",
    );
    let failure = "exists(metadata.labels.given-up)";
    let wait = plane.jobcond(&["wait", "jobs", "-A", "--or-failure", failure]);
    plane.kubectl(&["label", "job/a", "given-up=yes", "-n", "twin"]);
    expect(&wait.finish(), 1, &["a Succeeded", "a Failed"], "");
}

#[test]
fn check_eval_and_the_repl_read_the_cluster() {
    let plane = Plane::shared();
    plane.create_job("done", no_retry());
    plane.create_job("idle", no_retry());
    plane.end_pod("done", None, 0);
    let waited = plane.jobcond(&["wait", "job/done"]).finish();

    let checked = run(&plane, "check jobs -o json", "");
    expect(&checked, 3, &["done Succeeded", "idle Running"], "");
    let (lines, job) = (checked.json_lines(), plane.get(&["job/done"]));
    assert_eq!(lines[0]["created"], job["metadata"]["creationTimestamp"]);
    assert_eq!(lines[0]["started"], job["status"]["startTime"]);
    assert_eq!(lines[0]["finished"], job["status"]["completionTime"]);
    assert_eq!(lines[1]["finished"], Value::Null);
    for (key, value) in lines[0].as_object().unwrap() {
        assert_eq!(waited.json_lines()[0][key], *value, "{key}");
    }

    let names = run(
        &plane,
        &format!("eval -r metadata.name jobs -A -l {}", plane.selector()),
        "",
    );
    assert_eq!(names.stdout, "done\nidle\n");
    assert_eq!(
        run(&plane, "eval kind namespace/default", "").stdout,
        "\"Namespace\"\n"
    );
    assert_eq!(run(&plane, "repl jobs", "items.#").stdout, "2\n");

    plane.create_job("bad", no_retry());
    plane.end_pod("bad", None, 42);
    plane.jobcond(&["wait", "job/bad"]).finish();
    let why = run(&plane, "repl job/bad", ":why");
    assert!(why.stdout.contains("exit 42"), "{why:?}");

    let nobody = plane.altered_kubeconfig("{token:", "{as: nobody, token:");
    let refused = plane.jobcond(&["check", "jobs", "--kubeconfig", &nobody]);
    expect(&refused.finish(), 2, &[], "is forbidden");
}
