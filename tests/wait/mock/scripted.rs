//! `jobcond wait TYPE/NAME`, with faults that a real server can't be made to show on demand.

use serde_json::json;

use super::server::{Reply, Server, changed, list, page, refusal, status};
use crate::process::expect;
use crate::wait::{event, job};

#[test]
fn names_resolve_as_in_kubectl() {
    let jobs = "/apis/batch/v1/namespaces/one/jobs?";
    let volcano = "/apis/batch.volcano.sh/v1/namespaces/one/jobs?";
    for (arguments, path) in [
        (&["job/a"][..], jobs),
        (&["Job", "a"], jobs),
        (&["jobs.v1.batch/a"], jobs),
        (&["vcjob.batch/a"], volcano),
        (&["jobs.batch.volcano.sh", "a"], volcano),
        (
            &["po/a", "--context", "second"],
            "/api/v1/namespaces/two/pods?",
        ),
        (&["pods/a", "-n", "three"], "/api/v1/namespaces/three/pods?"),
        (&["node/a"], "/api/v1/nodes?"),
    ] {
        let server = Server::start([list(&[job("a", "")])]);
        let run = server.wait(
            &[
                arguments,
                &["--success", "exists(kind)", "--failure", "false"],
            ]
            .concat(),
        );
        expect(&run, 0, &["a Succeeded"], "");
        let request = server.requests().remove(0);
        assert!(
            request.starts_with(path) && request.contains("fieldSelector=metadata.name%3Da"),
            "{request}"
        );
    }
}

#[test]
fn misuse_is_refused() {
    let server = Server::start([]);
    for (arguments, said) in [
        (&["job"][..], "needs a name or a selector"),
        (&["job/a", "b"], "not of the form TYPE/NAME"),
        (&["job/a", "-l", "x=y"], "selector can't be used with names"),
        (&["job/a", "-"], "goes with no other"),
        (&["job/a,b"], "not a valid name"),
        (&["job/a", "-n", "../x"], "not a valid namespace"),
        (&["job/a", "--context", "third"], "first or second"),
        (
            &["job/a", "--kubeconfig", "tests/data/absent"],
            "can't read the kubeconfig",
        ),
        (&["jbos/a"], "did you mean `jobs`?"),
        (&["widgets/a"], "down.example/v1"),
    ] {
        expect(&server.wait(arguments), 2, &[], said);
    }
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn a_dropped_watch_goes_on_from_the_last_event() {
    let bookmark = event("BOOKMARK", json!({"metadata": {"resourceVersion": "9"}}));
    let server = Server::start([
        list(&[job("a", "")]),
        changed(job("a", "")),
        Reply::Dropped(vec![bookmark]),
        Reply::HungUp,
        refusal(403, "the roles are not loaded yet"),
        changed(job("a", "Failed")),
    ]);
    expect(&server.wait(&["job/a"]), 1, &["a Failed"], "working again");
    let versions: Vec<_> = server.requests()[1..6]
        .iter()
        .filter_map(|path| path.chars().last())
        .collect();
    assert_eq!(versions, ['5', '7', '9', '9', '9']);
}

#[test]
fn an_expired_version_leads_to_a_new_list() {
    let mut namesake = job("a", "Complete");
    namesake["metadata"]["uid"] = json!("another");
    let in_stream = || Reply::Dropped(vec![event("ERROR", status(410, "too old"))]);
    for (expiry, now, exit, verdicts, said) in [
        (
            in_stream(),
            vec![job("a", "Complete")],
            0,
            &["a Succeeded"][..],
            "",
        ),
        (
            refusal(410, "too old"),
            vec![job("a", "Failed")],
            1,
            &["a Failed"],
            "",
        ),
        (
            in_stream(),
            vec![],
            2,
            &[],
            "Job a was deleted before it finished",
        ),
        (in_stream(), vec![namesake], 2, &[], "replaced by another"),
    ] {
        let server = Server::start([list(&[job("a", "")]), expiry, list(&now)]);
        expect(&server.wait(&["job/a"]), exit, verdicts, said);
    }
}

#[test]
fn a_namesake_of_a_job_that_has_succeeded_joins_a_selector() {
    let mut namesake = job("a", "Failed");
    namesake["metadata"]["uid"] = json!("another");
    let server = Server::start([
        list(&[job("a", "Complete"), job("b", "")]),
        refusal(410, "too old"),
        list(&[namesake, job("b", "")]),
    ]);
    let run = server.wait(&["jobs", "-l", "x=y"]);
    expect(&run, 1, &["a Succeeded", "b Running", "a Failed"], "");
}

#[test]
fn a_line_that_is_no_event_leads_to_a_new_list() {
    for line in [json!({"kind": "Job"}), event("MODIFIED", json!({}))] {
        let server = Server::start([
            list(&[job("a", "")]),
            Reply::Dropped(vec![line]),
            list(&[job("a", "Complete")]),
        ]);
        expect(
            &server.wait(&["job/a"]),
            0,
            &["a Succeeded"],
            "can't understand the answer",
        );
    }
}

#[test]
fn a_selector_waits_for_all_pages_and_for_a_latecomer_right_behind_the_last_success() {
    let server = Server::start([
        page(vec![job("a", "Complete")], json!({"continue": "more"})),
        list(&[job("b", "")]),
        Reply::Dropped(vec![
            event("MODIFIED", job("b", "Complete")),
            event("ADDED", job("c", "Failed")),
        ]),
    ]);
    expect(
        &server.wait(&["jobs", "-l", "x=y"]),
        1,
        &["a Succeeded", "b Succeeded", "c Failed"],
        "",
    );
    assert!(
        server.requests()[1].contains("continue=more")
            && server.requests()[2].contains("labelSelector=x%3Dy")
    );
}

#[test]
fn each_fault_has_its_own_message() {
    for (script, said) in [
        (
            vec![list(&[])],
            "there is no Job named a in the namespace one",
        ),
        (
            vec![refusal(401, "expired")],
            "did not accept the credentials: expired",
        ),
        (vec![refusal(403, "no list")], "refused: no list"),
        (
            vec![list(&[job("a", "")]), refusal(403, "no watch")],
            "refused: no watch",
        ),
        (
            (0..3).map(|_| refusal(503, "busy")).collect(),
            "error 503: busy",
        ),
        (vec![Reply::Whole(200, "<html>".to_owned())], "not JSON"),
        (vec![Reply::Whole(200, "{}".to_owned())], "not a List"),
        (vec![list(&[json!({})])], "has no name"),
        (
            (0..2)
                .map(|_| page(vec![], json!({"continue": "more"})))
                .collect(),
            "its pages never end",
        ),
        (
            (0..3).map(|_| Reply::HungUp).collect(),
            "can't reach the API server at 127.0.0.1",
        ),
    ] {
        expect(&Server::start(script).wait(&["job/a"]), 2, &[], said);
    }
}

#[test]
fn cluster_options_on_a_file_get_a_warning() {
    let run = Server::start([]).wait(&["tests/data/streams/success-watch.yaml", "-n", "other"]);
    expect(
        &run,
        0,
        &["train-succeeds Succeeded"],
        "no effect on a file",
    );
}

#[test]
fn a_silent_server_does_not_outlast_the_timeout() {
    expect(
        &Server::start([]).wait(&["job/a", "--timeout", "300ms"]),
        3,
        &[],
        "before the API server had answered",
    );
    let run = Server::start([list(&[job("a", "")])]).wait(&["job/a", "--timeout", "0"]);
    expect(&run, 3, &["a Running"], "still running: Job a (2 active)");
}

#[test]
fn an_answer_past_the_limit_is_refused() {
    let server = Server::start([Reply::Whole(200, " ".repeat(1 << 20))]);
    expect(
        &server.wait(&["job/a", "--limit", "document_bytes=100000"]),
        2,
        &[],
        "document_bytes",
    );
}

#[test]
fn a_clock_condition_fires_while_the_server_is_silent() {
    let soon = format!("now() > {}", jiff::Timestamp::now().as_second() + 2);
    expect(
        &Server::start([list(&[job("a", "")])]).wait(&["job/a", "--failure", &soon]),
        1,
        &["a Failed"],
        "",
    );
}
