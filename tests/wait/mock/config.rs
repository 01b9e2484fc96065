//! Kubeconfigs and proxy settings that kubectl accepts.

use serde_json::json;

use super::certificates::AUTHORITY;
use super::server::Server;
use crate::process::{Process, expect};

#[test]
fn an_empty_current_context_gives_way_to_that_of_a_later_file() {
    for (earlier, namespace) in [("\"\"", "one"), ("second", "two")] {
        let server = Server::with_finished_job();
        let text = format!("kind: Config\nclusters: null\ncurrent-context: {earlier}\n");
        std::fs::write(server.file("earlier"), text).unwrap();
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
        assert!(server.requests()[0].contains(&format!("/namespaces/{namespace}/")));
    }
}

#[test]
fn a_server_without_a_scheme_gets_plain_http_and_no_credentials() {
    let mut server = Server::with_finished_job();
    server.cluster()["server"] = json!(server.address);
    server.user()["token"] = json!("secret");
    expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
    assert!(server.log().iter().all(|request| request.token.is_none()));
}

#[test]
fn an_address_that_makes_no_sense_is_refused() {
    for (key, text) in [
        ("server", ""),
        ("server", "/only/a/path"),
        ("server", "ftp://127.0.0.1"),
        ("server", "http://"),
        ("server", "https://ada:secret@127.0.0.1:99999"),
        ("proxy-url", "ftp://user:secret@127.0.0.1"),
    ] {
        let mut server = Server::with_finished_job();
        server.cluster()[key] = json!(text);
        let run = server.wait(&["job/a"]);
        expect(&run, 2, &[], &format!("`{key}` is not an HTTP"));
        assert!(!run.stderr.contains("secret"));
    }
}

#[test]
fn only_the_kubeconfig_sends_a_local_server_through_a_proxy() {
    for no_proxy in ["", "example.test,", "*", "127.0.0.1, ,<local>"] {
        for has_proxy_url in [false, true] {
            let mut server = Server::with_finished_job();
            let proxy = format!("http://{}", server.address);
            if has_proxy_url {
                server.cluster()["proxy-url"] = json!(proxy);
            }
            let mut command = server.command(&["job/a"]);
            command.envs([
                ("HTTPS_PROXY", &*proxy),
                ("HTTP_PROXY", &proxy),
                ("NO_PROXY", no_proxy),
            ]);
            expect(
                &Process::start(&mut command).finish(),
                0,
                &["a Succeeded"],
                "",
            );
            assert!(
                server
                    .log()
                    .iter()
                    .all(|it| it.route.tunnel.is_some() == has_proxy_url)
            );
        }
    }
}

#[test]
fn tls_and_credentials_go_through_each_kind_of_proxy() {
    for proxy in ["http://a:b%40c@", "https://a:b%40c@", "socks5://"] {
        let mut server = Server::with_finished_job().secure();
        server.cluster()["proxy-url"] = json!(format!("{proxy}{}", server.address));
        server.user()["token"] = json!("secret");
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
        for request in server.log() {
            assert!(request.route.is_secure && request.token.is_some());
            let tunnel = request.route.tunnel.unwrap().concat();
            assert_eq!(tunnel.contains("Basic YTpiQGM="), proxy.contains('@'));
            assert!(!tunnel.contains("secret"));
        }
    }
}

#[test]
fn an_empty_setting_is_as_good_as_none() {
    let of_cluster = "certificate-authority certificate-authority-data tls-server-name proxy-url";
    let of_user = "client-certificate client-certificate-data client-key client-key-data token tokenFile username password as as-uid";
    for (key, value, token) in [
        ("certificate-authority", json!("ca.crt"), Some("own")),
        ("certificate-authority-data", json!(AUTHORITY.data()), None),
        ("insecure-skip-tls-verify", json!(true), Some("own")),
    ] {
        let mut server = Server::with_finished_job().secure();
        let from_windows = format!("\u{feff}{}", AUTHORITY.pem().replace('\n', "\r\n"));
        std::fs::write(server.file("ca.crt"), from_windows).unwrap();
        for name in of_cluster.split(' ') {
            server.cluster()[name] = json!("");
        }
        for name in of_user.split(' ') {
            server.user()[name] = json!("");
        }
        server.cluster()[key] = value;
        server.user()["token"] = json!(token.unwrap_or_default());
        server.user()["as-groups"] = json!([]);
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
        let request = server.log().remove(0);
        let authorization = token.map(|it| format!("Bearer {it}"));
        assert_eq!(request.header("authorization"), authorization.as_deref());
        assert!(!request.head.concat().contains("impersonate"));
    }
}
