//! Token files and credential plugins.

use std::fs;

use serde_json::{Value, json};

use super::server::{Reply, Server, changed, discovery, list, refusal};
use crate::process::{Process, eventually, expect};
use crate::wait::job;

/// Takes `first` for all but watches, and `later` for those.
fn server(first: &'static str, later: &'static str) -> Server {
    Server::answering(move |request| {
        let wanted = if request.is_watch() { later } else { first };
        if request.token.as_deref() != Some(wanted) {
            refusal(401, "wrong token")
        } else if request.is_watch() {
            changed(job(request.name().unwrap(), "Complete"))
        } else {
            discovery(&request.path).unwrap_or_else(|| list(&[job(request.name().unwrap(), "")]))
        }
    })
    .secure()
}

/// A shell script, in which `$RUN` counts the runs from 1.
fn plugin(server: &Server, script: &str) -> Value {
    let script =
        format!(r#"echo "$KUBERNETES_EXEC_INFO" >>"$LOG"; RUN=$(($(wc -l <"$LOG"))); {script}"#);
    json!({
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "sh",
        "args": ["-c", script],
        "env": [{"name": "LOG", "value": server.file("runs")}],
        "provideClusterInfo": true,
    })
}

/// What the plugin was told on each run.
fn runs(server: &Server) -> Vec<Value> {
    let log = fs::read_to_string(server.file("runs")).unwrap_or_default();
    log.lines().map(|it| it.parse().unwrap()).collect()
}

const NUMBERED_TOKEN: &str = r#"printf '{"status": {"token": "t%s"}}' $RUN"#;

#[test]
fn a_plugin_runs_once() {
    for script in [NUMBERED_TOKEN, r"printf 'status:\n  token: t1\n'"] {
        let mut server = server("t1", "t1");
        server.user()["exec"] = plugin(&server, script);
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
        let [told] = &runs(&server)[..] else {
            panic!("{:?}", runs(&server));
        };
        assert_eq!(told["spec"]["interactive"], false);
        assert_eq!(
            told["spec"]["cluster"]["server"],
            server.cluster()["server"]
        );
    }
}

#[test]
fn a_refused_token_is_renewed_once_for_all_watches() {
    let mut server = server("t1", "t2");
    server.user()["exec"] = plugin(&server, NUMBERED_TOKEN);
    let run = server.wait(&["job", "a", "b", "c"]);
    expect(&run, 0, &["a Succeeded", "b Succeeded", "c Succeeded"], "");
    assert_eq!((runs(&server).len(), run.stderr.as_str()), (2, ""));
}

#[test]
fn an_expired_token_is_renewed_before_it_is_refused() {
    let mut server = Server::start([list(&[job("a", "Complete")])]).secure();
    let script = r#"printf '{"status": {"token": "t%s", "expirationTimestamp": "%s-01-01T00:00:00Z"}}' $RUN $((RUN * 2000))"#;
    server.user()["exec"] = plugin(&server, script);
    expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
    let mut tokens: Vec<_> = server.log().into_iter().flat_map(|it| it.token).collect();
    tokens.dedup();
    assert_eq!(tokens, ["t1", "t2"]);
}

#[test]
fn a_plugin_that_fails_is_named_and_its_output_is_not_shown() {
    for (script, said) in [
        ("echo secret; echo log in >&2; exit 7", "log in\nerror"),
        ("exit 7", "`sh` failed (exit status: 7)"),
        (r#"echo '{"status": secret'"#, "neither JSON nor YAML"),
        ("echo 'status: {}'", "neither a token nor a certificate"),
        ("echo 'status: {clientKeyData: secret}'", "only one of"),
        (r#"printf %s 'status: {token: "secret\n"}'"#, "line break"),
        ("echo 'status: {token: secreté}'", "not printable ASCII"),
        ("yes secret 2>/dev/null", "`sh` failed"),
        (NUMBERED_TOKEN, "did not accept the credentials"),
    ] {
        let mut server = server("none", "none");
        server.user()["exec"] = plugin(&server, script);
        let run = server.wait(&["job/a"]);
        expect(&run, 2, &[], said);
        assert!(
            !run.stderr.contains("secret") && runs(&server).len() <= 2,
            "{run:?}"
        );
    }
}

#[test]
fn a_token_file_comes_before_a_token_and_both_before_a_plugin() {
    for (user, token) in [
        (json!({"tokenFile": "token"}), "filed"),
        (json!({"tokenFile": "token", "token": "inline"}), "filed"),
        (json!({"tokenFile": "absent", "token": "inline"}), "inline"),
        (json!({"token": "inline"}), "inline"),
        (json!({"token": ""}), "t1"),
    ] {
        let mut server = server(token, token);
        fs::write(server.file("token"), "\u{feff}filed\r\n").unwrap();
        *server.user() = user;
        server.user()["exec"] = plugin(&server, NUMBERED_TOKEN);
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
    }
    let mut server = Server::start([Reply::Silence]).secure();
    server.user()["tokenFile"] = json!("absent");
    expect(
        &server.wait(&["job/a"]),
        2,
        &[],
        "can't read the token file",
    );
}

#[test]
fn a_token_file_is_read_again_after_a_refusal() {
    let mut server = Server::start([
        list(&[job("a", "")]),
        changed(job("a", "")),
        Reply::Later(429, 1),
        refusal(401, "expired"),
        refusal(401, "expired"),
        Reply::Silence,
    ])
    .secure();
    fs::write(server.file("token"), "old\n").unwrap();
    server.user()["tokenFile"] = json!("token");
    let _wait = Process::start(&mut server.command(&["job/a"]));
    eventually("a request", || server.log().pop());
    fs::write(server.file("token"), "new\n").unwrap();
    let last = eventually("the last watch", || {
        server.log().into_iter().filter(|it| it.is_watch()).nth(4)
    });
    assert_eq!(last.token.unwrap(), "new");
}

#[test]
fn a_plugin_that_needs_a_terminal_is_not_run_without_one() {
    let mut server = server("t1", "t1");
    server.user()["exec"] = plugin(&server, NUMBERED_TOKEN);
    server.user()["exec"]["interactiveMode"] = json!("Always");
    let said = "standard input is not a terminal";
    expect(&server.wait(&["job/a"]), 2, &[], said);
    assert_eq!(runs(&server), [Value::Null; 0]);
}

/// `finish` waits for standard error to close, which a plugin that lived on would keep open.
#[test]
fn a_plugin_that_hangs_holds_up_neither_the_timeout_nor_a_signal() {
    let mut server = server("t1", "t1");
    server.user()["exec"] = plugin(&server, "echo who is there >&2; exec sleep 1000");
    let wait = Process::start(&mut server.command(&["job/a"]));
    wait.await_stderr("who is there");
    wait.signal("TERM");
    assert_eq!(wait.finish().status, -15);
    let run = server.wait(&["job/a", "--timeout", "200ms"]);
    expect(&run, 3, &[], "timed out");
}

#[test]
fn a_file_of_credentials_that_hangs_does_not_hold_up_the_timeout() {
    let mut server = server("t1", "t1");
    let pipe = server.file("pipe");
    let made = std::process::Command::new("mkfifo").arg(&pipe).status();
    assert!(made.unwrap().success());
    for user in [
        json!({"tokenFile": pipe}),
        json!({"client-certificate": pipe}),
    ] {
        *server.user() = user;
        let run = server.wait(&["job/a", "--timeout", "200ms"]);
        expect(&run, 3, &[], "timed out");
    }
    let run = server.wait(&[
        "job/a",
        "--timeout=200ms",
        "--kubeconfig",
        pipe.to_str().unwrap(),
    ]);
    expect(&run, 3, &[], "timed out");
}

#[test]
fn the_output_of_an_auth_provider_that_fails_is_not_shown() {
    let mut server = server("t1", "t1");
    let script = server.file("provider");
    fs::write(&script, "echo secret; exit 7").unwrap();
    let config = json!({"cmd-path": "sh", "cmd-args": script});
    server.user()["auth-provider"] = json!({"name": "gcp", "config": config});
    let run = server.wait(&["job/a"]);
    expect(&run, 2, &[], "`sh` failed (exit status: 7)\n");
    assert!(!run.stderr.contains("secret"));
}
