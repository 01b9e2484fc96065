//! `jobcond wait -f`

use std::fs;

use serde_json::json;

use super::server::Server;
use super::store::{job_at, run, store, wait};
use crate::process::{Process, expect};

/// `type_` is `API_VERSION KIND`.
fn manifest(type_: &str, metadata: &str) -> String {
    let (api_version, kind) = type_.split_once(' ').unwrap();
    format!(
        "---\n# Source: chart\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{{metadata}}}\n"
    )
}

fn job(metadata: &str) -> String {
    manifest("batch/v1 Job", metadata)
}

/// The context's namespace is `one`.
fn finished_jobs() -> Server {
    let jobs = [
        job_at("one/a", "Complete"),
        job_at("one/b", "Complete"),
        job_at("two/a", "Failed"),
    ];
    store(&jobs, &[])
}

#[test]
fn it_waits_for_the_workloads_and_passes_over_the_rest() {
    let server = store(
        &[
            job_at("one/a", ""),
            job_at("one/b", ""),
            job_at("one/other", "Failed"),
        ],
        &[job_at("one/a", "Complete"), job_at("one/b", "Complete")],
    );
    let release = [
        manifest("v1 ConfigMap", "generateName: settings-"),
        job("name: b"),
        manifest("networking.k8s.io/v1 Ingress", "name: web"),
        manifest("batch/v1 CronJob", "name: nightly"),
        "---\n# A template that is switched off\n".to_owned(),
        job("name: a"),
        job("name: b, namespace: one"),
    ]
    .concat();
    for text in [
        release.clone(),
        format!("\u{feff}{}", release.replace('\n', "\r\n")),
    ] {
        let run = wait(&server, "-f -", &text);
        expect(&run, 0, &["b Succeeded", "a Succeeded"], "");
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn the_verdict_is_the_clusters_and_not_the_manifests() {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [job_at("two/a", "Complete")]});
    expect(
        &wait(&finished_jobs(), "-f -", &list.to_string()),
        1,
        &["a Failed"],
        "",
    );
}

#[test]
fn an_objects_own_namespace_comes_before_the_option() {
    let server = finished_jobs();
    let own = job("name: a, namespace: one");
    expect(&wait(&server, "-f - -n two", &own), 0, &["a Succeeded"], "");
    expect(
        &wait(&server, "-f - -n two", &job("name: a")),
        1,
        &["a Failed"],
        "",
    );
}

#[test]
fn a_kind_that_may_have_been_meant_is_named_once() {
    let server = finished_jobs();
    for (type_, said) in [
        ("films.example/v1 Render", "films.example/Render"),
        ("gateway.networking.k8s.io/v1 Gateway", "Gateway"),
        ("v1 Job", "only for batch/Job"),
        ("batch/v1 Jbo", "batch/Jbo"),
    ] {
        let release = job("name: a") + &manifest(type_, "name: x") + &manifest(type_, "name: z");
        let run = wait(&server, "-f -", &release);
        expect(&run, 0, &["a Succeeded"], said);
        assert_eq!(run.stderr.matches("not waited for").count(), 1, "{run:?}");
    }
}

#[test]
fn conditions_reach_kubernetes_other_kinds_only_if_there_is_nothing_else() {
    let server = finished_jobs();
    let (node, arguments) = (
        manifest("v1 Node", "name: x"),
        "-f - --for=condition=Complete",
    );
    let run = wait(&server, arguments, &(job("name: a") + &node));
    expect(&run, 0, &["a Succeeded"], "not tested on Node");
    expect(&wait(&server, arguments, &node), 2, &[], "no Node named x");
}

#[test]
fn folders_are_read_to_the_depth_that_is_asked_for() {
    let server = finished_jobs();
    fs::create_dir_all(server.file("outer/release/inner")).unwrap();
    for (name, text) in [
        ("a.yaml", job("name: a")),
        ("off.yaml", "# nothing\n".to_owned()),
        ("notes.txt", job("name: absent")),
        ("inner/b.yml", job("name: b")),
    ] {
        fs::write(server.file("outer/release").join(name), text).unwrap();
    }
    let both = ["a Succeeded", "b Succeeded"];
    for (arguments, status, verdicts, said) in [
        ("-f outer/release", 0, &both[..1], ""),
        ("-R -f outer", 0, &both, ""),
        (
            "-f outer/release -f outer/release/inner/b.yml",
            0,
            &both,
            "",
        ),
        ("-f outer", 2, &[], "`-R` reads"),
        ("-f outer/release -f absent", 2, &[], "can't read absent"),
        ("-f outer/release/off.yaml", 2, &[], "is empty"),
        ("outer", 2, &[], "pass `-f outer`"),
        (
            "outer/release/a.yaml",
            3,
            &["a Running"],
            "`jobcond wait -f outer/release/a.yaml`",
        ),
    ] {
        expect(&wait(&server, arguments, ""), status, verdicts, said);
    }
}

#[test]
fn a_fault_in_the_manifests_ends_it_before_the_cluster_is_asked() {
    let server = finished_jobs();
    for (faulty, said) in [
        (job("generateName: a-"), "kubectl create -f"),
        (
            job("name: a, namespace: 2024"),
            "`metadata.namespace` is not a string",
        ),
        (job("name: no"), "`metadata.name` is not a string"),
        (job("name: '${NAME}'"), "not a valid name"),
        (job("name: a, namespace: ../x"), "not a valid namespace"),
        (
            "---\nreplicas: 3\n".to_owned(),
            "<stdin>:7: an object in a manifest needs",
        ),
        ("---\nkind: [\n".to_owned(), "<stdin>:"),
    ] {
        expect(
            &wait(&server, "-f -", &(job("name: a") + &faulty)),
            2,
            &[],
            said,
        );
    }
    let run = wait(&server, "-f -", &manifest("v1 Service", "name: web"));
    expect(&run, 2, &[], "nothing to wait for, only Service");
    assert!(server.log().is_empty());
}

#[test]
fn each_object_and_its_type_must_exist() {
    let server = finished_jobs();
    let release = job("name: a") + &job("name: absent");
    expect(
        &wait(&server, "-f -", &release),
        2,
        &["a Succeeded"],
        "`--create` waits",
    );
    let tfjob = manifest("kubeflow.org/v1 TFJob", "name: a");
    expect(
        &wait(&server, "-f -", &tfjob),
        2,
        &[],
        "no resource type `kubeflow.org/TFJob`",
    );
    let volcano = manifest("batch.volcano.sh/v1alpha1 Job", "name: a");
    expect(&wait(&server, "-f -", &volcano), 2, &[], "no Job named a");

    let run = run(&server, "wait -o json -f - --create --timeout 0", &release);
    expect(&run, 3, &["a Succeeded"], "not yet created: Job absent");
}

#[test]
fn the_timeout_covers_manifests_that_never_end() {
    let server = finished_jobs();
    let mut wait = Process::start(&mut server.command(&["-f", "-", "--timeout", "100ms"]));
    wait.feed(job("name: a"));
    expect(&wait.finish(), 3, &[], "before the end of <stdin>");
}

#[test]
fn the_objects_of_the_manifests_are_bounded() {
    let endless = r#"{"apiVersion":"v1","kind":"Secret"}"#.repeat(200_001);
    expect(
        &wait(&finished_jobs(), "-f -", &endless),
        2,
        &[],
        "more than 200000 objects",
    );
}
