//! Redirects, gzip, headers and the server's clock.

use std::io::Write;
use std::sync::mpsc;

use miniz_oxide::deflate::compress_to_vec;
use serde_json::json;

use super::certificates::CLIENT;
use super::server::{Reply, Request, Server, discovery, list, refusal};
use crate::common;
use crate::process::expect;
use crate::wait::{event, job};

fn redirect(code: u16, location: &str) -> Reply {
    Reply::Headed(code, format!("Location: {location}\r\n"), Vec::new())
}

fn answer(path: &str, condition: &str) -> Reply {
    discovery(path).unwrap_or_else(|| list(&[job("a", condition)]))
}

fn with_credentials(server: Server) -> Server {
    let mut server = server.secure();
    *server.user() = json!({"token": "secret", "client-certificate-data": CLIENT.data(), "client-key-data": CLIENT.key_data()});
    server
}

fn credentials(request: &Request) -> (bool, bool) {
    let has_certificate = request.route.client_certificate.is_some();
    (request.token.is_some(), has_certificate)
}

#[test]
fn a_redirect_within_the_server_keeps_the_credentials() {
    for code in [301, 302, 303, 307, 308] {
        let server = Server::with_evidence(move |it| match it.path.strip_prefix("/moved") {
            Some(path) => answer(path, "Complete"),
            None => redirect(code, &format!("/moved{}", it.path)),
        });
        let server = with_credentials(server);
        let run = common::run(server.jobcond().args(["check", "job/a", "-ojson"]), "");
        expect(&run, 0, &["a Succeeded"], "");
        let log = server.log();
        assert!(log.iter().all(|it| credentials(it) == (true, true)));
    }
}

#[test]
fn a_redirect_elsewhere_is_followed_without_credentials() {
    for scheme in ["https", "http"] {
        let other = Server::with_finished_job();
        let url = format!("{scheme}://{}", other.address);
        let server = Server::answering(move |it| redirect(307, &format!("{url}{}", it.path)));
        let run = with_credentials(server).wait(&["job/a"]);
        expect(&run, 0, &["a Succeeded"], "");
        let log = other.log();
        assert!(log.iter().all(|it| credentials(it) == (false, false)));
    }
}

#[test]
fn credentials_do_not_return_after_a_step_without_tls() {
    let server = with_credentials(Server::answering(|request| {
        let host = request.header("host").unwrap();
        match request.path.as_str() {
            "/plain" => redirect(307, &format!("https://{host}/back")),
            "/back" => refusal(401, "who?"),
            _ => redirect(307, &format!("http://{host}/plain")),
        }
    }));
    let said = "no credentials were sent, as it redirected to http://127.0.0.1:";
    expect(&server.wait(&["job/a"]), 2, &[], said);
    let sent = Vec::from_iter(server.log().iter().map(credentials));
    assert_eq!(sent, [(true, true), (false, false), (false, false)]);
}

#[test]
fn redirects_that_lead_nowhere_are_an_error() {
    for (location, said, requests) in [
        ("/apis", "redirects more than 10 times", 11),
        ("ftp://127.0.0.1/", "not an HTTP address", 1),
    ] {
        let server = Server::answering(move |_| redirect(307, location));
        expect(&server.wait(&["job/a"]), 2, &[], said);
        assert_eq!(server.log().len(), requests);
    }
}

#[test]
fn the_path_of_the_server_comes_before_that_of_each_request() {
    let mut server = Server::with_evidence(|it| match it.path.strip_prefix("/k8s/c1") {
        Some(path) => answer(path, "Complete"),
        None => refusal(404, "no such cluster"),
    });
    server.cluster()["server"] = json!(format!("http://{}/k8s/c1/", server.address));
    let run = common::run(server.jobcond().args(["check", "job/a", "-ojson"]), "");
    expect(&run, 0, &["a Succeeded"], "");
}

const GZIP_HEADER: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\xff";
const IS_GZIP: &str = "Content-Encoding: gzip\r\n";

fn gzip(text: &str) -> Vec<u8> {
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let add = |crc: u32, byte| (0..8).fold(crc ^ u32::from(byte), step);
    let checksum = !text.bytes().fold(!0, add);
    let len = u32::try_from(text.len()).unwrap();
    let deflated = compress_to_vec(text.as_bytes(), 1);
    [
        GZIP_HEADER,
        &deflated,
        &checksum.to_le_bytes(),
        &len.to_le_bytes(),
    ]
    .concat()
}

/// The start of a gzip stream that has been flushed after this text.
fn flushed_gzip(text: &str) -> Vec<u8> {
    let len = u16::try_from(text.len()).unwrap();
    let stored = [&[0][..], &len.to_le_bytes(), &(!len).to_le_bytes()].concat();
    [GZIP_HEADER, &stored, text.as_bytes(), b"\0\0\0\xff\xff"].concat()
}

fn compressed(reply: Reply) -> Reply {
    match reply {
        Reply::Whole(code, body) => Reply::Headed(code, IS_GZIP.into(), gzip(&body)),
        other => other,
    }
}

#[test]
fn requests_name_the_client_and_ask_for_gzip_unless_that_is_off() {
    for is_off in [false, true] {
        let mut server = Server::answering(|it| match it.header("accept-encoding") {
            Some("gzip") => compressed(answer(&it.path, "Complete")),
            _ => answer(&it.path, "Complete"),
        });
        server.cluster()["disable-compression"] = json!(is_off);
        expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
        let agent = concat!("jobcond/", env!("CARGO_PKG_VERSION"), " (");
        for request in server.log() {
            assert_eq!(request.header("accept-encoding").is_none(), is_off);
            assert!(request.header("user-agent").unwrap().starts_with(agent));
        }
    }
}

#[test]
fn limits_and_messages_are_of_what_gzip_holds() {
    let bomb = gzip(&" ".repeat(50_000)).repeat(20);
    assert!(bomb.len() < 100_000);
    for (reply, said) in [
        (Reply::Headed(200, IS_GZIP.into(), bomb), "`document_bytes`"),
        (compressed(refusal(403, "not for you")), "not for you"),
        (
            Reply::Headed(200, IS_GZIP.into(), vec![b'x'; 50]),
            "gzip is broken",
        ),
    ] {
        let run = Server::start([reply]).wait(&["job/a", "--limit", "document_bytes=100000"]);
        expect(&run, 2, &[], said);
    }
}

#[test]
fn a_watch_in_gzip_gives_its_events_while_it_is_open() {
    let line = |condition| format!("{}\n", event("MODIFIED", job("a", condition)));
    for body in [
        flushed_gzip(&line("Failed")),
        [gzip(&line("")), gzip(&line("Failed"))].concat(),
    ] {
        let (keep_open, _open) = mpsc::channel();
        let watch = Reply::Raw(Box::new(move |mut stream| {
            let head = format!("HTTP/1.1 200 OK\r\n{IS_GZIP}\r\n");
            stream
                .write_all(&[head.as_bytes(), &body].concat())
                .unwrap();
            keep_open.send(stream).unwrap();
        }));
        let server = Server::start([list(&[job("a", "")]), watch]);
        expect(&server.wait(&["job/a"]), 1, &["a Failed"], "");
    }
}

#[test]
fn the_clock_is_the_servers_unless_it_is_stopped() {
    let is_2001 = r#"age("2001-01-01T00:00:00Z") >= 0 && age("2002-01-01T00:00:00Z") < 0"#;
    for (date, options, state) in [
        ("Mon, 01 Jan 2001 00:00:00 GMT", &[][..], "Succeeded"),
        ("Wed, 01 Jan 3000 00:00:00 GMT", &[], "Running"),
        (
            "Mon, 01 Jan 2001 00:00:00 GMT",
            &["--now=2003-01-01T00:00:00Z"],
            "Running",
        ),
        ("never", &[], "Running"),
    ] {
        let server = Server::answering(move |it| match answer(&it.path, "") {
            Reply::Whole(code, body) => {
                Reply::Headed(code, format!("Date: {date}\r\n"), body.into())
            }
            other => other,
        });
        for name in ["check", "why"] {
            let mut command = server.jobcond();
            command.args([name, "job/a", "-ojson", "--success", is_2001]);
            let run = common::run(command.args(options), "");
            assert_eq!(run.json_lines()[0]["state"], state, "{date}: {run:?}");
        }
    }
}
