//! Causes, as a real scheduler and real controllers report them.

use serde_json::{Value, json};

use crate::plane::Plane;
use crate::process::{eventually, expect};
use crate::server::Server;

pub fn template(cpus: u32) -> Value {
    let resources = json!({"requests": {"cpu": cpus}});
    json!({"spec": {"containers": [{"name": "main", "image": "none", "resources": resources}]}})
}

pub fn job(name: &str, cpus: u32) -> Value {
    let mut template = template(cpus);
    template["spec"]["restartPolicy"] = json!("Never");
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": {"template": template}})
}

/// Asks `why` until the first cause is this one, and gives it.
fn await_cause(plane: &Plane, object: &str, name: &str) -> Value {
    eventually(name, || {
        let lines = plane.jobcond(&["why", object]).finish().json_lines();
        Some(lines[0]["causes"][0].clone()).filter(|cause| cause["cause"] == name)
    })
}

#[test]
fn a_job_that_asks_for_too_much_is_stuck_until_its_deadline() {
    let plane = Plane::shared_full();
    let settings =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}});
    let release = plane.kubeconfig().with_file_name("release.yaml");
    std::fs::write(
        &release,
        format!("---\n{settings}\n---\n{}\n", job("big", 64)),
    )
    .unwrap();
    let release = release.to_str().unwrap();
    plane.kubectl(&["apply", "-f", release]);

    let run = plane
        .jobcond(&["wait", "-f", release, "--fail-if-stuck=3s"])
        .finish();
    expect(
        &run,
        1,
        &["settings Succeeded", "big Running"],
        "0/2 nodes are available: 2 Insufficient cpu",
    );

    let wait = plane.jobcond(&["wait", "job/big"]);
    wait.await_stderr("is stuck: Unschedulable");
    plane.kubectl(&[
        "patch",
        "job/big",
        "-p",
        r#"{"spec": {"activeDeadlineSeconds": 1}}"#,
    ]);
    expect(
        &wait.finish(),
        1,
        &["big Failed"],
        "(DeadlineExceeded)\n  | Job was active longer than specified deadline\n  Unschedulable  1 Pod",
    );

    eventually("no Pods", || {
        plane
            .kubectl(&["get", "pods", "-o", "name"])
            .is_empty()
            .then_some(())
    });
    let cause = await_cause(&plane, "job/big", "Unschedulable");
    assert!(
        cause["message"]
            .as_str()
            .unwrap()
            .contains("Insufficient cpu")
    );
}

#[test]
fn a_quota_holds_a_job_up_until_it_is_lifted() {
    let plane = Plane::own(Server::start_full);
    plane.kubectl(&["create", "quota", "none", "--hard", "pods=0"]);
    eventually("the quota's status", || {
        plane.get(&["quota/none"])["status"]["used"]
            .as_object()
            .map(drop)
    });
    plane.create(&job("score", 1));

    let wait = plane.jobcond(&["wait", "job/score"]);
    wait.await_stderr("is stuck: QuotaExceeded");
    let triage = plane.jobcond(&["why", "-A", "--state", "stuck"]).finish();
    expect(&triage, 3, &["score Running"], "");

    plane.kubectl(&["delete", "quota/none"]);
    wait.await_stderr("QuotaExceeded has cleared");
    plane.end_pod("score", None, 0);
    expect(
        &wait.finish(),
        0,
        &["score Succeeded"],
        "exceeded quota: none",
    );
}

#[test]
fn a_rollout_is_stuck_until_a_revision_fits() {
    let plane = Plane::shared_full();
    let mut pods = template(64);
    pods["metadata"] = json!({"labels": {"app": "web"}});
    let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "template": pods});
    plane.create(&json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}));
    assert_eq!(
        await_cause(&plane, "deploy/web", "Unschedulable")["count"],
        1
    );

    // The Pod of the first revision stays until the second is ready, and must not end this wait.
    plane.kubectl(&["set", "resources", "deploy/web", "--requests", "cpu=1"]);
    let wait = plane.jobcond(&["wait", "deploy/web", "--fail-if-stuck=0s"]);
    let placed = eventually("a Pod on a node", || {
        let arguments = [
            "get",
            "pods",
            "-o",
            "name",
            "--field-selector",
            "spec.nodeName!=",
        ];
        plane.kubectl(&arguments).lines().next().map(String::from)
    });
    let asked = plane.jobcond(&["why", "deploy/web"]).finish();
    assert_eq!(asked.json_lines()[0]["causes"], json!([]));
    let ready = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    plane.set_status(&placed, ready);
    expect(&wait.finish(), 0, &["web Succeeded"], "");
}

#[test]
fn a_user_who_may_read_only_jobs_gets_the_verdict_and_one_warning() {
    let plane = Plane::shared_full();
    plane.kubectl(&["create", "serviceaccount", "ci"]);
    plane.kubectl(&[
        "create",
        "role",
        "jobs",
        "--verb=list,watch",
        "--resource=jobs.batch",
    ]);
    plane.kubectl(&[
        "create",
        "rolebinding",
        "ci",
        "--role=jobs",
        &format!("--serviceaccount={}:ci", plane.namespace),
    ]);
    let token = plane.kubectl(&["create", "token", "ci"]);
    let kubeconfig = plane.kubeconfig_for(&json!({"token": token.trim()}));
    plane.create_job("etl", crate::no_retry());

    let wait = plane.jobcond(&[
        "wait",
        "job/etl",
        "--fail-if-stuck",
        "--kubeconfig",
        &kubeconfig,
    ]);
    wait.await_stderr("can't see Events or Pods");
    plane.end_pod("etl", None, 1);
    let run = wait.finish();
    expect(&run, 1, &["etl Failed"], "is forbidden");
    assert_eq!(run.stderr.lines().count(), 1, "{run:?}");

    let run = plane
        .jobcond(&["why", "--kubeconfig", &kubeconfig])
        .finish();
    expect(&run, 1, &["etl Failed"], "can't see Events or Pods");
    assert_eq!(
        await_cause(&plane, "job/etl", "ContainerFailed")["exitCode"],
        1
    );
}
