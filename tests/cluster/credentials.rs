//! The ways of logging in.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::Run;
use crate::no_retry;
use crate::plane::Plane;
use crate::process::expect;

fn look_at_idle_job(plane: &Plane, kubeconfig: &str) -> Run {
    let arguments = [
        "wait",
        "job/idle",
        "--timeout",
        "0",
        "--kubeconfig",
        kubeconfig,
    ];
    plane.jobcond(&arguments).finish()
}

#[test]
fn a_client_certificate_and_an_exec_plugin_are_accepted() {
    let plane = Plane::shared();
    plane.create_job("idle", no_retry());
    let token = plane.admin_token();
    let wait_as = |user: Value| look_at_idle_job(&plane, &plane.kubeconfig_for(&user));
    let version = "client.authentication.k8s.io/v1";
    let plugin = |command: &str| {
        let credential =
            json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": token}});
        let arguments = [credential.to_string()];
        json!({"exec": {"apiVersion": version, "command": command, "args": arguments, "interactiveMode": "Never"}})
    };
    for user in [
        json!({"client-certificate": "client.crt", "client-key": "client.key"}),
        plugin("echo"),
    ] {
        expect(&wait_as(user), 3, &["idle Running"], "still running");
    }
    expect(
        &wait_as(json!({})),
        2,
        &[],
        "did not accept the credentials",
    );
    expect(&wait_as(plugin("absent-plugin")), 2, &[], "absent-plugin");
}

#[test]
fn a_server_without_a_scheme_gets_https_if_it_has_an_authority() {
    let plane = Plane::shared();
    plane.create_job("idle", no_retry());
    let kubeconfig = plane.altered_kubeconfig("https://", "");
    expect(
        &look_at_idle_job(&plane, &kubeconfig),
        3,
        &["idle Running"],
        "",
    );
}

#[test]
fn a_certificate_from_a_plugin_is_renewed_when_it_expires_or_is_refused() {
    let plane = Plane::shared();
    let file = |name: &str| plane.kubeconfig().with_file_name(name);
    let made = Command::new("openssl")
        .args([
            "req",
            "-x509",
            "-days",
            "1",
            "-subj",
            "/CN=stranger",
            "-key",
        ])
        .arg(file("client.key"))
        .output()
        .unwrap();
    let untrusted = String::from_utf8(made.stdout).unwrap();
    let trusted = fs::read_to_string(file("client.crt")).unwrap();
    let key = fs::read_to_string(file("client.key")).unwrap();
    let credential = |certificate: &str, expiry: &str| json!({"status": {"clientCertificateData": certificate, "clientKeyData": key, "expirationTimestamp": expiry}});
    let (past, future) = ("2000-01-01T00:00:00Z", "9000-01-01T00:00:00Z");
    for (job, first) in [
        ("expired", credential(&trusted, past)),
        ("refused", credential(&untrusted, future)),
    ] {
        plane.create_job(job, no_retry());
        fs::write(file("answer1"), first.to_string()).unwrap();
        fs::write(file("answer2"), credential(&trusted, future).to_string()).unwrap();
        fs::write(file("runs"), "").unwrap();
        let script = r#"cd "$0"; echo >>runs; cat answer$(($(wc -l <runs)))"#;
        let user = json!({"exec": {"command": "sh", "args": ["-c", script, file("")]}});
        let wait = plane.wait_on_jobs(&["job", job, "--kubeconfig", &plane.kubeconfig_for(&user)]);
        plane.end_pod(job, None, 0);
        expect(&wait.finish(), 0, &[&format!("{job} Succeeded")], "");
        assert_eq!(fs::read_to_string(file("runs")).unwrap().lines().count(), 2);
    }
}
