//! Which servers are trusted, and which get credentials.

use std::fs;

use serde_json::json;

use super::certificates::{AUTHORITY, CLIENT, Certificate, SERVER};
use super::server::{Server, refusal};
use crate::process::expect;

#[test]
fn no_credentials_go_to_a_server_without_tls() {
    let provider = json!({"name": "gcp", "config": {"id-token": "secret"}});
    for (user, arguments) in [
        (json!({"token": "secret"}), &[][..]),
        (json!({"tokenFile": "token"}), &[]),
        (json!({"username": "ada", "password": "secret"}), &[]),
        (json!({"auth-provider": provider}), &[]),
        (
            json!({"exec": {"command": "a-plugin-that-would-fail"}}),
            &[],
        ),
        (json!({"client-certificate": "a", "client-key": "b"}), &[]),
        (json!({}), &["--token", "secret"]),
    ] {
        for (scheme, code) in [("http://", 401), ("HTTP://ada:secret@", 403)] {
            let mut server = Server::answering(move |_| refusal(code, "who?"));
            fs::write(server.file("token"), "secret").unwrap();
            server.cluster()["server"] = json!(format!("{scheme}{}", server.address));
            *server.user() = user.clone();
            let run = server.wait(&[&["job/a"], arguments].concat());
            let said = "who? (no credentials were sent, as its address is `http://`";
            expect(&run, 2, &[], said);
            let log = server.log();
            assert_eq!((log.len(), log[0].header("authorization")), (1, None));
            assert!(!format!("{log:?}{run:?}").contains("secret"), "{user}");
        }
    }
}

#[test]
fn an_authority_does_not_go_with_skipping_the_check() {
    for key in ["certificate-authority", "certificate-authority-data"] {
        let mut server = Server::with_finished_job().secure();
        fs::write(server.file("ca.crt"), AUTHORITY.pem()).unwrap();
        server.cluster()["certificate-authority-data"] = json!(null);
        server.cluster()[key] = match key.ends_with("data") {
            true => json!(AUTHORITY.data()),
            false => json!("ca.crt"),
        };
        server.cluster()["insecure-skip-tls-verify"] = json!(true);
        let said = "doesn't go with `insecure-skip-tls-verify`";
        expect(&server.wait(&["job/a"]), 2, &[], said);
        assert!(server.log().is_empty());
    }
}

#[test]
fn a_certificate_may_be_its_own_authority_if_its_name_and_dates_are_right() {
    let dated = |years| Certificate { years, ..AUTHORITY };
    let named = |host| Certificate { host, ..AUTHORITY };
    let stranger = Certificate {
        name: "stranger",
        issuer: "stranger",
        ..AUTHORITY
    };
    let leaf_for = |host| Certificate { host, ..SERVER };
    for (shown, trusted, fault) in [
        (SERVER, Some(AUTHORITY), None),
        (AUTHORITY, None, None),
        (SERVER, None, None),
        (dated((2001, 2002)), None, Some("expired")),
        (dated((8000, 9000)), None, Some("not valid yet")),
        (named(Some("other.test")), None, Some("not valid for name")),
        (
            leaf_for(Some("other.test")),
            None,
            Some("not valid for name"),
        ),
        (stranger, Some(AUTHORITY), Some("invalid peer certificate")),
        (SERVER, Some(stranger), Some("UnknownIssuer")),
    ] {
        let mut server = Server::with_finished_job().secure();
        server.show(shown);
        server.cluster()["certificate-authority-data"] = json!(trusted.unwrap_or(shown).data());
        let run = server.wait(&["job/a"]);
        match fault {
            None => expect(&run, 0, &["a Succeeded"], ""),
            Some(fault) => expect(&run, 2, &[], fault),
        }
        assert_eq!(server.log().is_empty(), fault.is_some());
    }
}

#[test]
fn the_name_to_check_may_be_set_but_not_for_another_server() {
    let mut server = Server::with_finished_job().secure();
    server.show(Certificate {
        host: Some("k8s.test"),
        ..SERVER
    });
    server.cluster()["tls-server-name"] = json!("k8s.test");
    expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
    let run = server.wait(&["job/a", "--server", &server.url()]);
    expect(&run, 2, &[], "not valid for name");
}

#[test]
fn a_client_certificate_may_be_of_version_1() {
    for host in [CLIENT.host, None] {
        let client = Certificate { host, ..CLIENT };
        let wrapped = client.data().replace("LS0t", "LS0t\n");
        for user in [
            json!({"client-certificate": "both.pem", "client-key": "both.pem"}),
            json!({"client-certificate-data": wrapped, "client-key-data": client.key_data()}),
        ] {
            let mut server = Server::with_finished_job().secure();
            fs::write(server.file("both.pem"), client.key_pem() + &client.pem()).unwrap();
            *server.user() = user;
            expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
            assert_eq!(server.log()[0].route.client_certificate, Some(client.der()));
        }
    }
}

#[test]
fn a_certificate_or_a_key_that_cannot_serve_is_named() {
    for (setting, value, said) in [
        ("client-key-data", SERVER.key_data(), "not that of the"),
        ("client-key-data", CLIENT.data(), "key is not PEM"),
        ("client-key-data", "secret!".into(), "is not base64"),
        ("client-key-data", String::new(), "has no `client-key`"),
        ("client-certificate-data", CLIENT.key_data(), "not PEM"),
        ("certificate-authority-data", "AAAA".into(), "in PEM"),
    ] {
        let mut server = Server::with_finished_job().secure();
        server.user()["client-certificate-data"] = json!(CLIENT.data());
        server.user()["client-key-data"] = json!(CLIENT.key_data());
        match setting.starts_with("client") {
            true => server.user()[setting] = json!(value),
            false => server.cluster()[setting] = json!(value),
        }
        expect(&server.wait(&["job/a"]), 2, &[], said);
    }
}
