//! Tests against a real control plane on loopback. `.ci/cluster` installs one and runs them.

mod causes;
#[path = "../common/mod.rs"]
mod common;
mod credentials;
mod gate;
mod hold_ups;
mod kubectl_for;
mod many;
mod plane;
#[path = "../process.rs"]
mod process;
mod prometheus;
mod release;
mod rollouts;
mod scheduled;
#[path = "../scrape.rs"]
mod scrape;
mod server;
mod watch;

use std::process::Command;

use k8s_openapi::api::batch::v1::Job;
use kube::config::Kubeconfig;
use kube::runtime::wait::await_condition;
use serde_json::{Value, json};

use plane::Plane;
use process::{Process, eventually, expect};
use server::Server;

fn no_retry() -> Value {
    json!({"backoffLimit": 0})
}

#[test]
fn jobs_succeed_fail_and_are_deleted() {
    let plane = Plane::shared();
    for name in ["bad", "doomed", "good", "idle"] {
        plane.create_job(name, no_retry());
    }

    let wait = plane.wait_on_jobs(&["job/good"]);
    plane.end_pod("good", None, 0);
    expect(&wait.finish(), 0, &["good Succeeded"], "");

    let wait = plane.wait_on_jobs(&["jobs.batch", "good", "bad", "idle"]);
    plane.end_pod("bad", None, 1);
    let run = wait.finish();
    assert_eq!(run.status, 1, "{run:?}");
    let bad = run
        .json_lines()
        .into_iter()
        .find(|line| line["name"] == "bad")
        .unwrap();
    assert_eq!(bad["reason"], "BackoffLimitExceeded");
    assert_eq!(
        bad["message"],
        "Job has reached the specified backoff limit"
    );

    let wait = plane.wait_on_jobs(&["job/doomed"]);
    plane.kubectl(&["delete", "job/doomed"]);
    expect(
        &wait.finish(),
        2,
        &[],
        "Job doomed was deleted before it finished",
    );

    let wait = |arguments: &[&str]| plane.jobcond(&[&["wait"], arguments].concat()).finish();
    expect(
        &wait(&["job", "-l", &plane.selector()]),
        1,
        &["bad Failed", "good Succeeded", "idle Running"],
        "",
    );
    expect(
        &wait(&["job/idle", "--timeout", "0"]),
        3,
        &["idle Running"],
        "still running: Job idle",
    );
    expect(
        &wait(&["job/good", "job/absent"]),
        2,
        &["good Succeeded"],
        &format!("no Job named absent in the namespace {}", plane.namespace),
    );
    expect(
        &wait(&["job", "-l", "suite=other"]),
        2,
        &[],
        "no Job matches",
    );
    let soon = format!("now() > {}", jiff::Timestamp::now().as_second() + 2);
    expect(
        &wait(&["job/idle", "--failure", &soon]),
        1,
        &["idle Failed"],
        "",
    );
}

#[test]
fn refusals_and_an_unreachable_server_are_told_apart() {
    let plane = Plane::own(Server::start);
    let wait_with = |from, to| {
        plane
            .jobcond(&[
                "wait",
                "job/a",
                "--kubeconfig",
                &plane.altered_kubeconfig(from, to),
            ])
            .finish()
    };
    expect(
        &wait_with("{token:", "{as: nobody, token:"),
        2,
        &[],
        "refused: jobs.batch \"a\" is forbidden",
    );
    expect(
        &wait_with("token: \"", "token: \"wrong"),
        2,
        &[],
        "did not accept the credentials",
    );
    expect(
        &wait_with(
            "certificate-authority:",
            "tls-server-name: other, certificate-authority:",
        ),
        2,
        &[],
        "certificate",
    );
    plane.control("crash");
    expect(
        &plane.jobcond(&["wait", "job/a"]).finish(),
        2,
        &[],
        "can't reach the API server at 127.0.0.1",
    );
}

#[test]
fn a_wait_outlives_a_restart_of_the_server() {
    let plane = Plane::own(Server::start);
    plane.create_job("train", no_retry());
    let wait = plane.wait_on_jobs(&["job/train"]);
    plane.control("crash");
    wait.await_stderr("trying again");
    plane.control("recover");
    plane.end_pod("train", None, 1);
    expect(&wait.finish(), 1, &["train Failed"], "can't reach");
}

#[test]
fn indexed_jobs_are_reported_index_by_index() {
    let plane = Plane::shared();
    let indexes = |job| {
        plane
            .jobcond(&["indexes", job])
            .finish()
            .json_lines()
            .remove(0)
    };
    let policy = json!({"rules": [{"action": "FailIndex", "onExitCodes": {"operator": "In", "values": [42]}}]});
    let spec = json!({"completionMode": "Indexed", "completions": 3, "parallelism": 3, "backoffLimitPerIndex": 1, "podFailurePolicy": policy});
    plane.create_job("shards", spec);
    for (index, code) in [(0, 0), (1, 42), (2, 1)] {
        plane.end_pod("shards", Some(index), code);
    }
    let report = indexes("job/shards");
    assert_eq!(
        (&report["states"]["succeeded"], &report["states"]["failed"]),
        (&json!("0"), &json!("1"))
    );
    assert_eq!(
        (&report["failures"], &report["boundToFail"]),
        (&json!({"1": 1, "2": 1}), &json!("FailedIndexes"))
    );
    assert_eq!(
        report["indexes"][1]["lastFailure"]["rule"],
        json!({"position": 0, "action": "FailIndex"})
    );
    plane.end_pod("shards", Some(2), 0);
    assert_eq!(
        plane.jobcond(&["wait", "job/shards"]).finish().json_lines()[0]["reason"],
        "FailedIndexes"
    );
    let report = indexes("job/shards");
    assert_eq!(
        (&report["completed"], &report["failures"]),
        (&json!("0,2"), &json!({"1": 1, "2": 1}))
    );

    let spec = json!({"completionMode": "Indexed", "completions": 6, "parallelism": 3, "backoffLimitPerIndex": 0, "maxFailedIndexes": 1});
    plane.create_job("capped", spec);
    for index in [0, 2] {
        plane.end_pod("capped", Some(index), 1);
    }
    let run = plane.jobcond(&["wait", "job/capped"]).finish();
    assert_eq!(
        (run.status, &run.json_lines()[0]["reason"]),
        (1, &json!("MaxFailedIndexesExceeded"))
    );
    let report = indexes("job/capped");
    assert_eq!(
        (&report["failures"], &report["states"]["stopped"]),
        (&json!({"0": 1, "2": 1}), &json!("1,3-5"))
    );

    plane.create_job("plain", no_retry());
    expect(
        &plane.jobcond(&["indexes", "job/plain"]).finish(),
        2,
        &[],
        "not Indexed",
    );
    expect(
        &plane.jobcond(&["indexes", "job/absent"]).finish(),
        2,
        &[],
        "no Job named absent",
    );
}

#[test]
fn indexes_names_a_rejected_pod_to_a_user_who_may_list_events() {
    let plane = Plane::shared();
    let container = json!({"name": "main", "image": "none"});
    let pod =
        json!({"restartPolicy": "Never", "priorityClassName": "absent", "containers": [container]});
    let spec = json!({"completionMode": "Indexed", "completions": 3, "template": {"spec": pod}});
    plane.create(&json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "held"}, "spec": spec}));
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while !plane.kubectl(&["get", "events"]).contains("FailedCreate") {
        assert!(std::time::Instant::now() < deadline, "no Event came");
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    let report = plane
        .jobcond(&["indexes", "job/held"])
        .finish()
        .json_lines();
    let cause = &report[0]["causes"][0];
    assert_eq!(
        (&cause["cause"], &cause["indexes"]),
        (&json!("PodRejected"), &json!("0-2"))
    );

    for command in [
        "create serviceaccount reader",
        "create role reader --verb=get,list --resource=jobs,pods",
        &format!(
            "create rolebinding reader --role=reader --serviceaccount={}:reader",
            plane.namespace
        ),
    ] {
        plane.kubectl(&command.split(' ').collect::<Vec<_>>());
    }
    let token = plane.kubectl(&["create", "token", "reader"]);
    let kubeconfig = plane.kubeconfig_for(&json!({"token": token.trim()}));
    let run = plane
        .jobcond(&["indexes", "job/held", "--kubeconfig", &kubeconfig])
        .finish();
    assert!(
        run.status == 0 && run.stderr.contains("can't see Events"),
        "{run:?}"
    );
    assert_eq!(run.json_lines()[0]["states"]["notStarted"], "0-2");
}

#[test]
fn a_custom_resource_takes_given_conditions() {
    let plane = Plane::shared();
    plane.define_renders(json!({"status": {}}));
    plane.create(
        &json!({"apiVersion": "films.example/v1", "kind": "Render", "metadata": {"name": "intro"}}),
    );
    expect(
        &plane.jobcond(&["wait", "render/intro"]).finish(),
        2,
        &[],
        "no rule for films.example/Render",
    );

    let conditions = [
        "--success",
        r#"status.phase == "Done""#,
        "--failure",
        r#"status.phase == "Broken""#,
    ];
    let wait = plane.jobcond(&[&["wait", "rd/intro"], &conditions[..]].concat());
    plane.set_status("render/intro", json!({"phase": "Drawing"}));
    plane.set_status(
        "render/intro",
        json!({"phase": "Broken", "reason": "NoInk"}),
    );
    let run = wait.finish();
    expect(&run, 1, &["intro Failed"], "");
    assert_eq!(run.json_lines()[0]["reason"], "NoInk");
}

/// Builds the example, and returns its path.
fn example_controller() -> String {
    let mut build = Command::new(env!("CARGO"));
    // Build scripts watch the variables that cargo sets for a test, and would all run again.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_")) {
        build.env_remove(name);
    }
    build
        .env_remove("CARGO_MANIFEST_DIR")
        .env_remove("CARGO_MANIFEST_PATH")
        .env_remove("OUT_DIR");
    let built = build
        .args([
            "build",
            "--example",
            "controller",
            "--message-format",
            "json",
        ])
        .output()
        .unwrap();
    let messages = serde_json::Deserializer::from_slice(&built.stdout)
        .into_iter::<Value>()
        .flatten();
    let program = messages
        .filter_map(|message| message["executable"].as_str().map(String::from))
        .last();
    program.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&built.stderr)))
}

#[test]
fn the_example_controller_and_the_adapter_see_jobs_finish() {
    let program = example_controller();
    let plane = Plane::shared();
    let mut controller = Command::new(program);
    controller
        .args(["batch/v1", "Job"])
        .env("KUBECONFIG", plane.kubeconfig())
        .env("NO_PROXY", "127.0.0.1");
    let _controller = Process::start(&mut controller);
    for name in ["bad", "good", "idle"] {
        plane.create_job(name, no_retry());
    }
    plane.end_pod("good", None, 0);
    plane.end_pod("bad", None, 1);

    let rule = jobcond::RuleSet::builtin()
        .get("batch", "Job")
        .unwrap()
        .clone();
    let finished = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(async {
            let mut config =
                kube::Config::try_from(Kubeconfig::read_from(plane.kubeconfig()).unwrap()).unwrap();
            config.proxy_url = None;
            let jobs = kube::Api::<Job>::default_namespaced(config.try_into().unwrap());
            await_condition(jobs, "bad", jobcond::kube::is_finished(rule.clone()))
                .await
                .unwrap()
        });
    assert_eq!(
        rule.verdict_of_object(&finished.unwrap()).unwrap().state(),
        jobcond::State::Failed
    );

    let recorded = |name| -> Option<Value> {
        let job = plane.get(&["job", name]);
        serde_json::from_str(job["metadata"]["annotations"]["jobcond.example/finished"].as_str()?)
            .ok()
    };
    let message = "Job has reached the specified backoff limit";
    let failed =
        json!({"type": "Finished", "status": "True", "reason": "Failed", "message": message});
    assert_eq!(eventually("the annotation", || recorded("bad")), failed);
    assert_eq!(
        eventually("the annotation", || recorded("good"))["reason"],
        "Succeeded"
    );
    assert_eq!(recorded("idle"), None);
}
