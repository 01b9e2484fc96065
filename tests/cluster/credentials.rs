//! The ways of logging in.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{self, Run};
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

#[test]
fn a_client_certificate_of_version_1_is_accepted() {
    let plane = Plane::shared();
    plane.create_job("idle", no_retry());
    let folder = plane.kubeconfig().with_file_name("");
    // Later versions of OpenSSL add extensions, and so make version 3, unless they are told not to.
    let script = "
        openssl req -new -newkey rsa:2048 -nodes -subj /O=system:masters/CN=old -keyout v1.key -out v1.csr &&
        openssl req -in v1.csr -x509v1 -config /dev/null -CA client.crt -CAkey client.key -out v1.crt ||
        openssl x509 -req -in v1.csr -CA client.crt -CAkey client.key -out v1.crt
        openssl x509 -in v1.crt -noout -text";
    let mut shell = Command::new("sh");
    let made = common::run(shell.args(["-c", script]).current_dir(folder), "");
    assert!(made.stdout.contains("Version: 1 "), "{made:?}");
    let user = json!({"client-certificate": "v1.crt", "client-key": "v1.key"});
    let run = look_at_idle_job(&plane, &plane.kubeconfig_for(&user));
    expect(&run, 3, &["idle Running"], "");
}

#[test]
fn the_options_of_kubectl_pick_the_server_and_the_user() {
    let plane = Plane::shared();
    plane.create_job("idle", no_retry());
    let view = plane.kubectl(&["config", "view", "-o", "jsonpath={..server}"]);
    let authority = plane.kubeconfig().with_file_name("certs/apiserver.crt");
    let token = plane.admin_token();
    let direct = format!(
        "--kubeconfig /dev/null -s {view} --token {token} -n {}",
        plane.namespace
    );
    let checked = format!("{direct} --certificate-authority {}", authority.display());
    let unchecked = format!("{direct} --insecure-skip-tls-verify");
    for (options, refusal) in [
        ("--cluster local --user admin --request-timeout 60", None),
        ("--insecure-skip-tls-verify", None),
        ("--token wrong", Some("did not accept the credentials")),
        ("--as ada", Some(r#"User "ada" cannot list"#)),
        ("--as ada --as-group system:masters --as-uid 7", None),
        (&checked, None),
        (&unchecked, None),
        (&direct, Some("certificate")),
    ] {
        let line = format!("wait job/idle --timeout 0 {options}");
        let run = plane.jobcond(&Vec::from_iter(line.split(' '))).finish();
        match refusal {
            None => expect(&run, 3, &["idle Running"], ""),
            Some(said) => expect(&run, 2, &[], said),
        }
    }
}

#[test]
fn a_list_that_is_large_enough_for_gzip_is_read_with_and_without_it() {
    let plane = Plane::shared();
    // The server compresses from 128 KiB on.
    let metadata = json!({"name": "big", "annotations": {"filler": "x".repeat(200_000)}});
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "main", "image": "none"}]});
    let spec = json!({"suspend": true, "template": {"spec": pod}});
    plane.create(
        &json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}),
    );
    let plain = plane.altered_kubeconfig("{server:", "{disable-compression: true, server:");
    for options in [&[][..], &["--kubeconfig", &plain]] {
        let check = |limit| {
            let arguments = [&["check", "jobs", "--limit", limit], options].concat();
            plane.jobcond(&arguments).finish()
        };
        expect(&check("document_bytes=300000"), 3, &["big Running"], "");
        expect(&check("document_bytes=100000"), 2, &[], "`document_bytes`");
    }
}
