//! A List whose `continue` token has expired is begun again.

use serde_json::{Value, json};

use super::objects::*;
use super::watching::{Watching, outline};
use crate::process::expect;
use crate::wait::mock::cluster::Cluster;
use crate::wait::mock::server::{Reply, refusal};

/// Each List takes several pages.
fn paged(objects: &[Value]) -> Cluster {
    let cluster = Cluster::live(objects);
    cluster.set_page_size(1);
    cluster
}

fn expire_tokens(cluster: &Cluster, part: &'static str, times: usize) {
    let mut left = 0..times;
    cluster.intercept(move |request| {
        let is_later_page = request.path.contains(part) && request.path.contains("continue=");
        let expires = is_later_page && left.next().is_some();
        expires.then(|| refusal(410, "the continue parameter is too old"))
    });
}

fn three_jobs() -> [Value; 3] {
    ["a", "b", "c"].map(|name| completed(new_job(name)))
}

const ALL: [&str; 3] = ["a Succeeded", "b Succeeded", "c Succeeded"];

#[test]
fn each_object_is_reported_once() {
    for command in ["wait jobs --all", "why jobs", "check jobs -n one"] {
        let cluster = paged(&three_jobs());
        expire_tokens(&cluster, "/jobs?", 1);
        let run = cluster.start(&format!("{command} -o json")).finish();
        expect(&run, 0, &ALL, "");
        assert!(!run.stderr.contains("warning"), "{run:?}");
    }
}

#[test]
fn a_watch_lists_again_at_the_start_and_later() {
    let cluster = paged(&three_jobs());
    expire_tokens(&cluster, "/jobs?", 1);
    let mut watch = Watching::start(&cluster, "jobs");
    watch.expect(&["a succeeded", "b succeeded", "c succeeded"]);
    cluster.restart(|| {
        expire_tokens(&cluster, "/jobs?", 1);
        cluster.put(completed(new_job("d")));
    });
    watch.expect(&["d succeeded"]);
}

#[test]
fn the_evidence_is_listed_again_too() {
    for command in ["why job/etl", "wait job/etl --fail-if-stuck=1m"] {
        let cluster = paged(&[job(), ready_pod("a"), pulling_pod("b")]);
        expire_tokens(&cluster, "/pods?", 1);
        let run = cluster.start(&format!("{command} -o json")).finish();
        assert_eq!(outline(&run.json_lines()[0]), "etl stuck ImagePull");
        assert!(!run.stderr.contains("warning"), "{run:?}");
    }
}

#[test]
fn what_only_the_abandoned_list_had_does_not_count() {
    for command in ["wait jobs --all", "why jobs"] {
        let cluster = paged(&three_jobs());
        let page = json!({
            "kind": "List",
            "metadata": {"resourceVersion": "5", "continue": "forgotten"},
            "items": [new_job("a"), new_job("gone")],
        });
        let mut page = Some(Reply::Whole(200, page.to_string()));
        cluster.intercept(move |it| page.take_if(|_| it.path.contains("/jobs?")));
        let run = cluster.start(&format!("{command} -o json")).finish();
        expect(&run, 0, &ALL, "");
    }
}

#[test]
fn tokens_that_always_expire_give_the_whole_answer_or_an_error() {
    in_parallel(
        ["wait jobs --all", "why jobs", "check jobs -n one"],
        |command| {
            let cluster = paged(&three_jobs());
            expire_tokens(&cluster, "/jobs?", usize::MAX);
            let run = cluster.start(&format!("{command} -o json")).finish();
            if run.status != 2 {
                expect(&run, 0, &ALL, "");
            }
            assert!(cluster.lists_of("/jobs?") < 20, "{run:?}");
        },
    );
}
