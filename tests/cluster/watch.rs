//! `jobcond watch` as deploy/ runs it, under a real Prometheus.

use std::path::Path;

use serde_json::{Value, json};

use crate::causes::job;
use crate::common;
use crate::plane::Plane;
use crate::process::{Process, eventually};
use crate::prometheus::{Prometheus, promtool};
use crate::scrape::Endpoint;
use crate::server::Server;

const SCHEDULERS_WORDS: &str = "0/2 nodes are available: 2 Insufficient cpu";

/// Applies the manifests, and does what a kubelet would: runs their Pod's command, as its ServiceAccount.
fn deploy(plane: &Plane, records: &Path) -> Process {
    plane.kubectl(&["apply", "-f", "deploy"]);
    // The namespace admits it only if it meets the restricted Pod Security Standard.
    let container = eventually("the Deployment's Pod", || {
        let pods = plane.get(&["pods", "-n", "jobcond"]);
        Some(pods["items"].get(0)?["spec"]["containers"][0].clone())
    });
    let token = plane.kubectl(&["create", "token", "jobcond", "-n", "jobcond"]);
    let kubeconfig = plane.kubeconfig_for(&json!({"token": token.trim()}));

    let shipped = container["args"].as_array().unwrap().iter();
    let arguments = shipped
        .map(|it| it.as_str().unwrap())
        .map(|it| match it.split_once('=') {
            Some(("--metrics", _)) => "--metrics=0".to_owned(),
            Some(("--record", _)) => format!("--record={}", records.display()),
            _ => it.to_owned(),
        });
    let watch = Process::start(common::command().args(arguments).args([
        "--metrics-label=example.com/team",
        "--kubeconfig",
        &kubeconfig,
    ]));
    let endpoint = Endpoint::of_jobcond(&watch);
    for probe in ["livenessProbe", "readinessProbe"] {
        let path = container[probe]["httpGet"]["path"].as_str().unwrap();
        watch.until(probe, || (endpoint.get(path).status == 200).then_some(()));
    }
    watch
}

/// Waits for a line about a workload, and gives its first cause.
#[track_caller]
fn await_line(watch: &Process, name: &str, standing: &str) -> Value {
    watch.until(&format!("{name} {standing}"), || {
        let text = watch.stdout();
        let mut lines = text.lines().flat_map(serde_json::from_str::<Value>);
        let line = lines.find(|it| it["name"] == name && it["standing"] == standing)?;
        Some(line["causes"][0].clone())
    })
}

#[track_caller]
fn assert_unschedulable(cause: &Value) {
    let has_the_words = cause["message"].to_string().contains(SCHEDULERS_WORDS);
    assert!(
        cause["cause"] == "Unschedulable" && has_the_words,
        "{cause}"
    );
}

/// One test, as a control plane and a Prometheus take long to start.
#[test]
fn the_deployment_reports_a_jobs_fate_a_new_type_and_a_restart() {
    let plane = Plane::own(Server::start_full);
    let folder = tempfile::tempdir().unwrap();
    let records = folder.path().join("records");
    let watch = deploy(&plane, &records);
    let endpoint = Endpoint::of_jobcond(&watch);
    let prometheus = Prometheus::scraping(endpoint);

    a_job_sticks_and_fails(&plane, &watch, &prometheus);
    its_record_outlasts_its_evidence(&plane, &records);
    a_type_is_installed(&plane, &watch, &prometheus);
    let said = watch.stderr();
    assert!(!said.contains("forbidden"), "{said}");
    the_api_server_restarts(&plane, &watch, &prometheus);

    watch.signal("TERM");
    assert_eq!(watch.finish().status, 0);
}

fn a_job_sticks_and_fails(plane: &Plane, watch: &Process, prometheus: &Prometheus) {
    let mut big = job("big", 64);
    big["metadata"]["labels"] = json!({"example.com/team": "ml"});
    plane.create(&big);
    let labels = format!(
        r#"group="batch",kind="Job",namespace="{}",cause="Unschedulable",example_com_team="ml""#,
        plane.namespace
    );
    let firing =
        |alert: &str| format!(r#"ALERTS{{alertname="{alert}",alertstate="firing",{labels}}}"#);
    let (stuck, failed) = (
        firing("JobcondWorkloadStuck"),
        firing("JobcondWorkloadFailed"),
    );

    assert_unschedulable(&await_line(watch, "big", "stuck"));
    prometheus.expect(&format!(
        r#"jobcond_workloads{{standing="stuck",{labels}}} == 1"#
    ));
    prometheus.expect(&format!("{stuck} unless on () {failed}"));
    promtool(
        &["check", "metrics"],
        &Endpoint::of_jobcond(watch).get("/metrics").body,
    );

    let deadline = r#"{"spec": {"activeDeadlineSeconds": 1}}"#;
    plane.kubectl(&["patch", "job/big", "-p", deadline]);
    assert_unschedulable(&await_line(watch, "big", "failed"));
    let is_failed = format!(r#"{{standing="failed",{labels}}}"#);
    prometheus.expect(&format!("jobcond_workloads{is_failed} == 1"));
    prometheus.expect(&format!(
        "increase(jobcond_endings_total{is_failed}[5m]) > 0"
    ));
    prometheus.expect(&format!("{failed} unless on () {stuck}"));
    promtool(
        &["check", "metrics"],
        &Endpoint::of_jobcond(watch).get("/metrics").body,
    );
}

fn its_record_outlasts_its_evidence(plane: &Plane, records: &Path) {
    eventually("no Pods", || {
        let pods = plane.kubectl(&["get", "pods", "-o", "name"]);
        pods.is_empty().then_some(())
    });
    plane.kubectl(&["delete", "events", "--all"]);
    let live = plane.jobcond(&["why", "job/big"]).finish();
    assert!(
        live.status == 1 && !live.stdout.contains(SCHEDULERS_WORDS),
        "{live:#?}"
    );

    let run = common::jobcond(&["why", records.to_str().unwrap(), "-o", "json"], "");
    let lines = run.json_lines();
    let big = lines
        .iter()
        .find(|it| it["name"] == "big")
        .expect(&run.stderr);
    assert!(
        run.status == 1 && big["reason"] == "DeadlineExceeded",
        "{run:#?}"
    );
    assert_unschedulable(&big["causes"][0]);
}

fn a_type_is_installed(plane: &Plane, watch: &Process, prometheus: &Prometheus) {
    let names = json!({"kind": "TFJob", "plural": "tfjobs"});
    plane.define("kubeflow.org", names, Value::Null);
    let status = json!({"conditions": [{"type": "Succeeded", "status": "True"}]});
    plane.create(&json!({"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "metadata": {"name": "mnist"}, "status": status}));

    await_line(watch, "mnist", "succeeded");
    prometheus.expect(r#"jobcond_type_current{group="kubeflow.org",kind="TFJob"} == 1"#);
    prometheus.expect(r#"jobcond_workloads{kind="TFJob",standing="succeeded"} == 1"#);
}

fn the_api_server_restarts(plane: &Plane, watch: &Process, prometheus: &Prometheus) {
    let failures = r#"sum(jobcond_endings_total{kind="Job",standing="failed"})"#;
    let failed = r#"jobcond_workloads{kind="Job",standing="failed",cause="Unschedulable"}"#;
    let lines_about_big = || watch.stdout().matches(r#""name":"big""#).count();
    let before = lines_about_big();

    plane.control("crash");
    prometheus.expect(&format!(
        "max(jobcond_type_current) == 0 and on () {failed} == 1"
    ));
    assert_eq!(Endpoint::of_jobcond(watch).get("/healthz").status, 200);

    plane.control("recover");
    plane.create_job("later", json!({"suspend": true}));
    assert_eq!(await_line(watch, "later", "waiting")["cause"], "Suspended");
    prometheus.expect(&format!(
        "min(jobcond_type_current) == 1 and on () {failed} == 1 and on () {failures} == 1"
    ));
    assert_eq!(lines_about_big(), before);
}
