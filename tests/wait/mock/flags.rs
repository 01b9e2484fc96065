//! kubectl's options for the cluster and the user.

use std::fs;

use serde_json::json;

use super::certificates::{AUTHORITY, CLIENT};
use super::server::{Reply, Server, changed, discovery, list, refusal};
use crate::common;
use crate::process::{Process, expect};
use crate::wait::job;

#[track_caller]
fn expect_success(server: &Server, arguments: &[&str]) {
    let run = server.wait(&[&["job/a"], arguments].concat());
    expect(&run, 0, &["a Succeeded"], "");
}

#[test]
fn a_token_replaces_the_users_own_and_an_empty_one_does_not() {
    for user in [
        json!({"token": "own"}),
        json!({"tokenFile": "token"}),
        json!({"username": "ada", "password": "own"}),
        json!({"auth-provider": {"name": "gcp", "config": {"id-token": "own"}}}),
    ] {
        for token in ["-given", ""] {
            let mut server = Server::with_finished_job().secure();
            fs::write(server.file("token"), "own").unwrap();
            *server.user() = user.clone();
            expect_success(&server, &["--token", token]);
            for request in server.log() {
                let is_given = request.header("authorization").unwrap() == "Bearer -given";
                assert_eq!(is_given, !token.is_empty(), "{user}");
            }
        }
    }
}

#[test]
fn a_token_that_the_server_quotes_is_withheld() {
    let server = Server::answering(|it| refusal(401, &format!("bad {:?}", it.token))).secure();
    let run = server.wait(&["job/a", "--token", "secret"]);
    expect(&run, 2, &[], r#"bad Some("[withheld]")"#);
}

#[test]
fn whom_to_act_as_is_sent_with_or_without_tls() {
    let flags = "--as ada --as-group a --as-group b --as-uid 7";
    for mut server in [
        Server::with_finished_job(),
        Server::with_finished_job().secure(),
    ] {
        *server.user() = json!({"as": "own", "as-groups": ["own"], "as-user-extra": {"k": ["v"]}});
        expect_success(&server, &Vec::from_iter(flags.split(' ')));
        for request in server.log() {
            let sent = request.head.iter();
            let mut sent = Vec::from_iter(sent.filter_map(|it| it.strip_prefix("impersonate-")));
            sent.sort_unstable();
            let wanted = ["extra-k: v", "group: a", "group: b", "uid: 7", "user: ada"];
            assert_eq!(sent, wanted);
        }
    }
}

#[test]
fn a_cluster_and_a_user_may_be_picked_with_or_without_a_context() {
    for (context, namespace) in [("first", "one"), ("", "default")] {
        let (mut server, mut other) = (Server::start([]), Server::with_finished_job().secure());
        let config = &mut server.kubeconfig;
        config["current-context"] = json!(context);
        let mut add = |key: &str, entry| config[key].as_array_mut().unwrap().push(entry);
        add(
            "clusters",
            json!({"name": "c2", "cluster": other.cluster()}),
        );
        add("users", json!({"name": "u2", "user": {"token": "second"}}));
        expect_success(&server, &["--cluster", "c2", "--user", "u2"]);
        assert!(server.log().is_empty());
        assert_eq!(other.log()[0].token.as_deref(), Some("second"));
        assert!(other.requests()[0].contains(&format!("/namespaces/{namespace}/")));
    }
}

#[test]
fn every_command_reaches_a_server_without_a_kubeconfig() {
    for line in [
        "wait job/a",
        "check job/a",
        "why job/a",
        "watch jobs",
        "indexes job/a",
        "repl job/a",
    ] {
        let server = Server::answering(|_| refusal(403, "not today")).secure();
        fs::write(server.file("ca.crt"), AUTHORITY.pem()).unwrap();
        let mut command = common::command();
        command.args(line.split(' '));
        command.args(["-s", &server.url(), "--token=given", "--as=ada"]);
        command
            .arg("--certificate-authority")
            .arg(server.file("ca.crt"));
        Process::start(&mut command).await_stderr("not today");
        let request = server.log().remove(0);
        assert_eq!(request.token.as_deref(), Some("given"));
        assert_eq!(request.header("impersonate-user"), Some("ada"));
    }
}

#[test]
fn a_server_keeps_the_contexts_authority_user_and_namespace() {
    let (mut server, other) = (Server::start([]).secure(), Server::with_finished_job());
    server.user()["token"] = json!("own");
    let url = format!("https://{}", other.address);
    expect_success(&server, &["--server", &url]);
    assert_eq!(other.log()[0].token.as_deref(), Some("own"));
    assert!(other.requests()[0].contains("/namespaces/one/"));
}

#[test]
fn the_option_to_skip_the_check_overrides_the_kubeconfig_either_way() {
    let mut server = Server::with_finished_job().secure();
    server.cluster()["certificate-authority-data"] = json!(CLIENT.data());
    let checked = ["job/a", "--insecure-skip-tls-verify=false"];
    expect(&server.wait(&checked), 2, &[], "invalid peer certificate");
    expect_success(&server, &["--insecure-skip-tls-verify"]);
    expect_success(&server, &["--insecure-skip-tls-verify=true"]);

    *server.cluster() = json!({"server": server.url(), "insecure-skip-tls-verify": true});
    expect_success(&server, &[]);
    let mut command = server.command(&checked);
    fs::write(server.file("system.pem"), CLIENT.pem()).unwrap();
    command.env("SSL_CERT_FILE", server.file("system.pem"));
    let run = Process::start(&mut command).finish();
    expect(&run, 2, &[], "invalid peer certificate");
}

#[test]
fn misuse_is_refused_before_any_request() {
    let server = Server::start([]).secure();
    for (line, said) in [
        ("--cluster x", "pass `--cluster` with c"),
        ("--user x", "no user `x`"),
        ("--as-group a", "add `--as USER`"),
        ("--as a\nb", "control character"),
        ("--as-uid 7", "add `--as USER`"),
        ("--server ftp://127.0.0.1", "`--server` is not an HTTP"),
        ("--request-timeout soon", "expected a number of seconds"),
        ("--certificate-authority absent.crt", "absent.crt"),
        (
            "--certificate-authority a --insecure-skip-tls-verify",
            "doesn't go with",
        ),
    ] {
        let arguments = Vec::from_iter(line.split(' ').chain(["job/a"]));
        expect(&server.wait(&arguments), 2, &[], said);
    }
    assert!(server.log().is_empty());
}

#[test]
fn a_request_timeout_bounds_a_request_with_its_retries() {
    for (time, said) in [("1", "no answer in 1 s"), ("200ms", "no answer in 0.2 s")] {
        for answer in [|| Reply::Silence, || Reply::Later(429, 200)] {
            let server = Server::answering(move |_| answer());
            let run = server.wait(&["job/a", "--request-timeout", time]);
            expect(&run, 2, &[], said);
        }
    }
    for time in ["0", "18446744073709551615"] {
        expect_success(&Server::with_finished_job(), &["--request-timeout", time]);
    }
}

#[test]
fn a_request_timeout_does_not_cut_a_watch() {
    let mut watches = 0;
    let server = Server::answering(move |request| {
        if !request.is_watch() {
            return discovery(&request.path).unwrap_or_else(|| list(&[job("a", "")]));
        }
        watches += 1;
        if watches > 1 {
            return refusal(400, "one watch is enough");
        }
        std::thread::sleep(std::time::Duration::from_secs(6));
        changed(job("a", "Complete"))
    });
    let run = server.wait(&["job/a", "--request-timeout=5s"]);
    expect(&run, 0, &["a Succeeded"], "");
}
