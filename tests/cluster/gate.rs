//! `wait -f` as the gate of a release with objects of many kinds, and `--for=delete`.

use serde_json::{Value, json};

use crate::common::Run;
use crate::no_retry;
use crate::plane::Plane;
use crate::process::{Process, expect};
use crate::release::rolled_out;

const SHOP: &str = "tests/data/shop.yaml";

const STALLED: &str = "Failed to install after 3 attempt(s)";

fn free_form() -> Value {
    json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

/// `name` is `PLURAL.GROUP`.
fn define(
    plane: &Plane,
    name: &str,
    kind: &str,
    version: &str,
    schema: Value,
    subresources: Value,
) {
    let (plural, group) = name.split_once('.').unwrap();
    plane.kubectl(&["delete", "crd", name, "--ignore-not-found"]);
    let version = json!({"name": version, "served": true, "storage": true,
        "schema": {"openAPIV3Schema": schema}, "subresources": subresources});
    plane.create(&json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": name},
        "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [version]},
    }));
    plane.kubectl(&["wait", "--for=condition=Established", "crd", name]);
}

/// The Deployment and the Job succeed, and nothing else has a status yet.
fn shop() -> Plane {
    let plane = Plane::shared();
    let schema = |properties| json!({"type": "object", "properties": properties});
    let with_status = schema(json!({"spec": free_form(), "status": free_form()}));
    let subresource = json!({"status": {}});
    for (name, kind, version, schema, subresources) in [
        (
            "helmreleases.helm.toolkit.fluxcd.io",
            "HelmRelease",
            "v2",
            with_status.clone(),
            subresource.clone(),
        ),
        (
            "certificates.cert-manager.io",
            "Certificate",
            "v1",
            free_form(),
            subresource.clone(),
        ),
        // The subresource tells nothing: this has a status without one, and the next is the other way round.
        (
            "databases.shop.example",
            "Database",
            "v1",
            with_status,
            json!({}),
        ),
        (
            "dashboards.shop.example",
            "Dashboard",
            "v1",
            schema(json!({"spec": free_form()})),
            subresource,
        ),
    ] {
        define(&plane, name, kind, version, schema, subresources);
    }
    plane.kubectl(&["apply", "-f", SHOP]);
    plane.end_pod("migrate", None, 0);
    plane.kubectl(&["wait", "--for=condition=Complete", "job/migrate"]);
    plane.set_status("deployment/web", rolled_out(1));
    plane
}

fn conditions(all: &[[&str; 4]]) -> Value {
    let all = all.iter().map(|[type_, status, reason, message]| {
        json!({"type": type_, "status": status, "reason": reason, "message": message})
    });
    json!({"observedGeneration": 1, "conditions": Vec::from_iter(all)})
}

fn patch(plane: &Plane, object: &str, patch: Value) {
    plane.kubectl(&["patch", object, "--type=merge", "-p", &patch.to_string()]);
}

/// With no subresource, a status is a new generation, so it states none.
fn set_database(plane: &Plane, ready: [&str; 4]) {
    let status = json!({"conditions": conditions(&[ready])["conditions"]});
    patch(plane, "database/orders", json!({"status": status}));
}

fn mend_all_but_the_claim(plane: &Plane) {
    let ready = ["Ready", "True", "Done", "All is well"];
    plane.set_status("helmrelease/cache", conditions(&[ready]));
    plane.set_status("certificate/tls", conditions(&[ready]));
    set_database(plane, ready);
    plane.set_status(
        "service/front",
        json!({"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}),
    );
}

fn gate(plane: &Plane, arguments: &[&str]) -> Process {
    plane.jobcond(&[&["wait", "-f", SHOP], arguments].concat())
}

/// The lines of those that have not succeeded, each as `name standing`.
fn unsuccessful(run: &Run) -> Vec<String> {
    let lines = run.json_lines().into_iter();
    let lines = lines.filter(|it| it["state"] != "Succeeded");
    let described = lines.map(|it| format!("{} {}", it["name"], it["standing"]).replace('"', ""));
    described.collect()
}

#[test]
fn a_broken_release_fails_in_the_words_of_its_helm_release() {
    let plane = shop();
    let issuing = "Issuing certificate as Secret does not exist";
    plane.set_status(
        "certificate/tls",
        conditions(&[["Ready", "False", "DoesNotExist", issuing]]),
    );
    set_database(
        &plane,
        [
            "Ready",
            "False",
            "ReconcileError",
            "cannot reach the primary",
        ],
    );

    let run = gate(&plane, &["--skip", "helmrelease", "--fail-if-stuck=0s"]).finish();
    assert_eq!(run.status, 1, "{run:#?}");
    assert!(run.stderr.contains("/orders has been stuck"), "{run:#?}");

    let stalled = [
        ["Stalled", "True", "RetriesExceeded", STALLED],
        ["Ready", "False", "InstallFailed", "timed out"],
    ];
    plane.set_status("helmrelease/cache", conditions(&stalled));
    let run = gate(&plane, &[]).finish();
    assert_eq!((run.status, run.json_lines().len()), (1, 13), "{run:#?}");
    assert_eq!(
        unsuccessful(&run),
        [
            "uploads running",
            "front running",
            "cache failed",
            "tls running",
            "orders stuck"
        ],
        "{}",
        run.stderr
    );
    let database = &run.json_lines()[11];
    let cause = database["causes"][0]["message"].as_str().unwrap();
    assert!(cause.contains("cannot reach the primary") && database["basis"] == "convention");
    for said in [
        &format!("HelmRelease cache failed: RetriesExceeded: {STALLED}"),
        issuing,
        "13 objects: 8 succeeded, 1 failed, 4 running",
        "5 by existence alone",
    ] {
        assert!(run.stderr.contains(said), "{said}: {run:#?}");
    }
    assert!(!format!("{run:?}").contains("hunter2"));
}

#[test]
fn a_healthy_release_passes_once_all_of_it_is_ready_at_the_same_time() {
    let plane = shop();
    mend_all_but_the_claim(&plane);
    // The conditions leave the claim to its own rule.
    let run = gate(&plane, &["--success", "true", "--timeout", "0"]).finish();
    assert_eq!(
        (run.status, unsuccessful(&run)),
        (3, vec!["uploads running".to_owned()])
    );

    let wait = gate(&plane, &[]);
    wait.await_stderr("`--skip persistentvolumeclaim/uploads`");
    assert_eq!(gate(&plane, &["--skip", "pvc/uploads"]).finish().status, 0);

    plane.set_status(
        "deployment/web",
        json!({"readyReplicas": 1, "availableReplicas": 1}),
    );
    plane.set_status("pvc/uploads", json!({"phase": "Bound"}));
    wait.await_stderr("waiting for Deployment web: 1 of 2 are ready");
    plane.set_status("deployment/web", rolled_out(1));
    let run = wait.finish();
    assert_eq!(run.status, 0, "{run:#?}");
    assert!(run.stderr.contains("13 objects: 13 succeeded"), "{run:#?}");
}

#[test]
fn a_role_that_may_not_read_secrets_is_told_what_to_skip() {
    let plane = shop();
    mend_all_but_the_claim(&plane);
    let types = "serviceaccounts,configmaps,services,deployments,jobs,cronjobs,helmreleases,certificates,databases,dashboards";
    plane.kubectl(&[
        "create",
        "role",
        "ci",
        "--verb=list,watch",
        "--resource",
        types,
    ]);
    plane.kubectl(&["create", "rolebinding", "ci", "--role=ci", "--user=ci"]);
    let ci = plane.altered_kubeconfig("{token:", "{as: ci, token:");
    let run = gate(&plane, &["--kubeconfig", &ci]).finish();
    let said = "`--skip persistentvolumeclaims --skip secrets`";
    assert!(run.status == 2 && run.stderr.contains(said), "{run:#?}");
    let run = gate(
        &plane,
        &["--kubeconfig", &ci, "--skip=pvc", "--skip=secrets"],
    )
    .finish();
    assert!(
        run.status == 0 && run.stderr.contains("2 left out"),
        "{run:#?}"
    );
}

#[test]
fn a_role_may_have_any_name() {
    let plane = Plane::shared();
    let metadata = json!({"name": r"team a, b=c\d"});
    let role =
        json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": metadata});
    plane.create(&role);
    let run = crate::release::run(&plane, "wait -f - -o json", &role.to_string());
    expect(
        &run,
        0,
        &[r"team a, b=c\d Succeeded"],
        "1 by existence alone",
    );
}

#[test]
fn a_teardown_names_its_finalizers_and_outlasts_the_types() {
    let plane = shop();
    let finalize = |object, finalizers| {
        patch(
            &plane,
            object,
            json!({"metadata": {"finalizers": finalizers}}),
        )
    };
    finalize("database/orders", json!(["shop.example/backup"]));
    finalize("pvc/uploads", json!([]));
    let wait = gate(&plane, &["--for=delete"]);
    plane.kubectl(&["delete", "-f", SHOP, "--wait=false"]);
    plane.kubectl(&["delete", "crd/databases.shop.example", "--wait=false"]);
    wait.await_stderr("Database orders: being deleted, held by the finalizer shop.example/backup");
    finalize("database/orders", json!([]));
    let run = wait.finish();
    assert!(
        run.status == 0 && run.stderr.contains("13 objects: 13 gone"),
        "{run:#?}"
    );
    plane.kubectl(&["wait", "--for=delete", "crd/databases.shop.example"]);
    assert_eq!(gate(&plane, &["--for=delete"]).finish().status, 0);

    // No controller empties a Namespace here.
    plane.kubectl(&["create", "namespace", "doomed"]);
    plane.kubectl(&["delete", "namespace", "doomed", "--wait=false"]);
    let left = "Some content in the namespace has finalizers remaining: a.example/b in 1 resource instances";
    let status = conditions(&[[
        "NamespaceFinalizersRemaining",
        "True",
        "SomeFinalizersRemain",
        left,
    ]]);
    plane.set_status(
        "namespace/doomed",
        json!({"conditions": status["conditions"]}),
    );
    let run = plane
        .jobcond(&["wait", "--for=delete", "ns/doomed", "--timeout=0"])
        .finish();
    expect(
        &run,
        3,
        &["doomed Running"],
        &format!("held by the finalizer kubernetes; {left}"),
    );
}

#[test]
fn a_sweep_keeps_going_past_a_failure_and_a_deletion() {
    let plane = Plane::shared();
    for name in ["bad", "doomed", "good"] {
        plane.create_job(name, no_retry());
    }
    let wait = plane.wait_on_jobs(&["jobs", "--all", "--keep-going"]);
    plane.end_pod("bad", None, 7);
    plane.kubectl(&["wait", "--for=condition=Failed", "job/bad"]);
    plane.kubectl(&["delete", "job/doomed"]);
    plane.end_pod("good", None, 0);
    let run = wait.finish();
    let verdicts = ["bad Failed", "doomed Running", "good Succeeded"];
    expect(&run, 1, &verdicts, "1 succeeded, 1 failed, 1 deleted");
    assert_eq!(run.json_lines()[0]["causes"][0]["exitCode"], 7);
}
