//! Kubeconfigs and proxy settings that kubectl accepts.

use serde_json::json;

use super::server::{Server, list};
use crate::process::{Process, expect};
use crate::wait::job;

fn server() -> Server {
    Server::start([list(&[job("a", "Complete")])])
}

#[test]
fn an_empty_current_context_gives_way_to_that_of_a_later_file() {
    for (earlier, namespace) in [("\"\"", "one"), ("second", "two")] {
        let server = server();
        let text = format!("kind: Config\nclusters: null\ncurrent-context: {earlier}\n");
        std::fs::write(server.file("earlier"), text).unwrap();
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
        assert!(server.requests()[0].contains(&format!("/namespaces/{namespace}/")));
    }
}

#[test]
fn a_server_without_a_scheme_gets_plain_http_and_no_credentials() {
    let mut server = server();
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
        ("proxy-url", "ftp://user:secret@127.0.0.1"),
    ] {
        let mut server = server();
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
            let mut server = server();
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
            assert!(server.log().iter().all(|it| it.is_proxied == has_proxy_url));
        }
    }
}
