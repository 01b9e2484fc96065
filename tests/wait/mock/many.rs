//! Many named objects of one type.

use super::server::{Reply, Request, Server, discovery, list, refusal};
use crate::common::Run;
use crate::process::expect;
use crate::wait::{event, job};

/// Not in the order in which a server lists them.
fn names() -> Vec<String> {
    (0..120).rev().map(|number| format!("j{number}")).collect()
}

/// The Jobs succeed when they are watched, and one that nobody asks for fails.
fn server(is_allowed: fn(&Request) -> bool) -> Server {
    Server::answering(move |request| {
        if let Some(reply) = discovery(&request.path) {
            return reply;
        }
        if !is_allowed(request) {
            return refusal(403, "by name only");
        }
        let mut names = names();
        names.push("other".to_owned());
        names.retain(|name| request.name().is_none_or(|wanted| wanted == name));
        if !request.is_watch() {
            return list(&Vec::from_iter(names.iter().map(|name| job(name, ""))));
        }
        let ended = |name: &str| {
            job(
                name,
                if name == "other" {
                    "Failed"
                } else {
                    "Complete"
                },
            )
        };
        let events = names
            .iter()
            .rev()
            .map(|name| event("MODIFIED", ended(name)));
        Reply::Dropped(events.collect())
    })
}

/// The type is spelt in two ways.
fn wait_for_all(server: &Server, extra: &[&str]) -> Run {
    let types = ["job", "jobs.batch"].into_iter().cycle();
    let objects: Vec<_> = types
        .zip(names())
        .map(|(type_, name)| format!("{type_}/{name}"))
        .collect();
    let objects = objects.iter().map(String::as_str);
    server.wait(&Vec::from_iter(objects.chain(extra.iter().copied())))
}

fn expect_all_to_succeed(server: &Server) {
    let run = wait_for_all(server, &[]);
    let verdicts: Vec<_> = names().iter().map(|it| format!("{it} Succeeded")).collect();
    expect(
        &run,
        0,
        &Vec::from_iter(verdicts.iter().map(String::as_str)),
        "",
    );
    assert_eq!(run.stderr, "");
}

#[test]
fn they_share_one_list_and_one_watch() {
    let server = server(|_| true);
    expect_all_to_succeed(&server);
    let log = server.log();
    assert!(log.iter().all(|request| request.name().is_none()));
    assert_eq!(
        log.iter().filter(|it| it.path.contains("limit=")).count(),
        1
    );
}

#[test]
fn each_must_exist() {
    let run = wait_for_all(&server(|_| true), &["job/absent"]);
    expect(&run, 2, &[], "no Job named absent");
}

#[test]
fn a_role_that_grants_them_by_name_is_enough() {
    expect_all_to_succeed(&server(|request| request.name().is_some()));
    expect_all_to_succeed(&server(|request| {
        request.name().is_some() || !request.is_watch()
    }));
    expect(
        &wait_for_all(&server(|_| false), &[]),
        2,
        &[],
        "by name only",
    );
}
