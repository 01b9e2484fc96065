//! A server that is overloaded, or whose watches don't work.

use std::time::Duration;

use serde_json::json;

use super::server::{Reply, Server, changed, discovery, list, status};
use crate::process::expect;
use crate::wait::{event, job};

/// Runs a wait in which the first request that `is_meant` gets `busy`, and returns the pause after it.
fn pause_after(is_meant: fn(&str) -> bool, busy: Reply) -> Duration {
    let mut busy = Some(busy);
    let server = Server::answering(move |request| {
        let usual = || match request.is_watch() {
            true => changed(job("a", "Complete")),
            false => list(&[job("a", "")]),
        };
        busy.take_if(|_| is_meant(&request.path))
            .or_else(|| discovery(&request.path))
            .unwrap_or_else(usual)
    });
    expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
    let log = server.log();
    let meant: Vec<_> = log.iter().filter(|it| is_meant(&it.path)).collect();
    meant[1].time - meant[0].time
}

#[test]
fn retry_after_is_honoured_from_the_first_request() {
    let requests: [fn(&str) -> bool; 4] = [
        |path| path == "/apis",
        |path| path == "/apis/batch/v1",
        |path| path.contains("limit="),
        |path| path.contains("watch="),
    ];
    for (is_meant, code) in requests.into_iter().zip([429, 429, 503, 429]) {
        assert!(pause_after(is_meant, Reply::Later(code, 1)).as_secs() >= 1);
    }
    let mut busy = status(429, "busy");
    busy["details"] = json!({"retryAfterSeconds": 1});
    let in_stream = Reply::Dropped(vec![event("ERROR", busy)]);
    assert!(pause_after(|path| path.contains("watch="), in_stream).as_secs() >= 1);
}

#[test]
fn a_server_that_says_when_to_come_back_is_asked_ten_times_more() {
    for (refusals, exit, verdicts) in [(10, 0, &["a Succeeded"][..]), (11, 2, &[])] {
        let script = (0..refusals).map(|_| Reply::Later(429, 0));
        let server = Server::start(script.chain([list(&[job("a", "Complete")])]));
        expect(&server.wait(&["job/a"]), exit, verdicts, "");
    }
}

#[test]
fn a_dropped_request_is_sent_again() {
    let server = Server::start([Reply::HungUp, list(&[job("a", "Complete")])]);
    expect(&server.wait(&["job/a"]), 0, &["a Succeeded"], "");
}

/// Every watch answers 200 with these events, and after `rounds` lists the Job has failed.
fn with_broken_watches(events: Vec<serde_json::Value>, rounds: usize) -> Server {
    let mut lists = 0;
    Server::answering(move |request| {
        if request.is_watch() {
            return Reply::Dropped(events.clone());
        }
        discovery(&request.path).unwrap_or_else(|| {
            lists += 1;
            list(&[job("a", if lists > rounds { "Failed" } else { "" })])
        })
    })
}

#[test]
fn a_watch_that_keeps_ending_in_an_error_is_one_outage() {
    let error = |code| event("ERROR", status(code, "broken"));
    for events in [
        vec![error(500)],
        vec![error(410)],
        vec![event("ADDED", job("a", "")), error(500)],
    ] {
        let run = with_broken_watches(events, 4).wait(&["job/a"]);
        expect(&run, 1, &["a Failed"], "broken; trying again");
        assert_eq!(run.stderr.matches("trying again").count(), 1, "{run:?}");
    }
}

#[test]
fn a_watch_that_keeps_ending_in_a_refusal_is_given_up() {
    let events = vec![
        event("ADDED", job("a", "")),
        event("ERROR", status(403, "no more")),
    ];
    let run = with_broken_watches(events, usize::MAX).wait(&["job/a"]);
    expect(&run, 2, &[], "refused: no more");
}

#[test]
fn a_watch_that_closes_at_once_is_an_outage() {
    let server = Server::start([
        list(&[job("a", "")]),
        Reply::Whole(200, String::new()),
        changed(job("a", "Complete")),
    ]);
    expect(
        &server.wait(&["job/a"]),
        0,
        &["a Succeeded"],
        "closed as soon as",
    );
}
