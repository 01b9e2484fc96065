//! `indexes` on a cluster: logs, and Events that may not be listed.

use serde_json::json;

use super::server::{Reply, Server, discovery, list, refusal};
use super::store::run;
use crate::causes::objects::NOW;
use crate::indexes::by_cause::sweep;

/// The log of Pod `b` is refused, and so is the List of the type `forbidden`.
fn cluster(forbidden: &'static str) -> Server {
    Server::with_evidence(move |request| {
        let path = &request.path;
        if let Some(reply) = discovery(path) {
            reply
        } else if path.contains("/pods/b/log?") || path.contains(&format!("/{forbidden}?")) {
            refusal(403, "not for you")
        } else if path.contains("/log?") {
            Reply::Whole(200, "one\ntwo\n::error::three\n".to_owned())
        } else if path.contains("/jobs/etl") {
            Reply::Whole(200, sweep()[0].to_string())
        } else if path.contains("/pods?") {
            let pods = json!({"apiVersion": "v1", "kind": "PodList", "metadata": {}, "items": sweep()[1..]});
            Reply::Whole(200, pods.to_string())
        } else {
            list(&[])
        }
    })
}

fn indexes(server: &Server, arguments: &str) -> crate::common::Run {
    run(
        server,
        &format!("indexes job/etl --now {NOW} {arguments}"),
        "",
    )
}

#[test]
fn each_group_of_failures_gets_one_log() {
    let server = cluster("none");
    let logs = || {
        server
            .requests()
            .iter()
            .filter(|it| it.contains("/log?"))
            .count()
    };
    assert_eq!((indexes(&server, "-o table").status, logs()), (0, 0));

    let text = indexes(&server, "--logs 2");
    let expected = "2 failed: OutOfMemory (exit 137) at 0,2\n  \
        log of container main in a:\n    | two\n    | ::error::three\n";
    assert!(text.stdout.contains(expected), "{text:?}");
    assert!(
        text.stdout
            .contains("(exit 1) at 1\n  no log of container main in b: ")
    );
    assert_eq!((text.status, logs()), (0, 2));

    let report = indexes(&server, "--logs 1 -o json").json_lines().remove(0);
    let log = json!({"pod": "a", "container": "main", "lines": ["::error::three"], "error": null});
    assert_eq!(report["causes"][0]["log"], log);
    assert_eq!(report["causes"][3].get("log"), None);
}

#[test]
fn without_events_a_list_by_cause_is_an_error_unless_every_index_has_one() {
    let server = cluster("events");
    let whole = indexes(&server, "--list unfinished --cause Unschedulable");
    assert_eq!((whole.status, &*whole.stdout), (0, "4\n"), "{whole:?}");
    let partial = indexes(&server, "--list failed --cause OutOfMemory");
    assert_eq!((partial.status, &*partial.stdout), (2, "0\n2\n"));
    assert!(partial.stderr.contains("the list may be incomplete"));
    let report = indexes(&server, "-o json").json_lines().remove(0);
    assert!(
        report["notes"]
            .to_string()
            .contains("a cause may be missed: can't see Events")
    );
}
