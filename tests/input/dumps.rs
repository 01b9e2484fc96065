//! The output of `kubectl cluster-info dump`.

use serde_json::{Value, json};

use super::{Chunked, frames};
use crate::causes::objects::*;
use crate::common::jobcond;

const LISTS: [(&str, &str); 7] = [
    ("v1", "Event"),
    ("v1", "ReplicationController"),
    ("v1", "Service"),
    ("apps/v1", "DaemonSet"),
    ("apps/v1", "Deployment"),
    ("apps/v1", "ReplicaSet"),
    ("v1", "Pod"),
];

fn marker(edge: &str, pod: &str) -> String {
    format!("==== {edge} logs for container main of pod one/{pod} ====\n")
}

fn log(pod: &str, text: &str) -> String {
    marker("START", pod) + text + &marker("END", pod)
}

fn list(api_version: &str, kind: &str, objects: &[Value], is_yaml: bool) -> String {
    let items = objects.iter().filter(|it| it["kind"] == kind);
    let items = items.map(|it| it.clone().with(json!({"apiVersion": null, "kind": null})));
    if !is_yaml {
        let list = json!({"kind": format!("{kind}List"), "apiVersion": api_version, "metadata": {}, "items": Vec::from_iter(items)});
        return format!("{list:#}\n");
    }
    let items: String = items.map(|it| format!("\n- {it}")).collect();
    let items = if items.is_empty() { " []" } else { &items };
    format!("---\napiVersion: {api_version}\nitems:{items}\nkind: {kind}List\nmetadata: {{}}\n")
}

/// Its Lists and logs, for two namespaces. A Pod of the second has failed.
fn dump(is_yaml: bool) -> Vec<String> {
    let done = pod_with("done", "Succeeded", &[]);
    let failed = failed_pod("bad", "OOMKilled", 137, 70);
    let mut parts = vec![list("v1", "Node", &[], is_yaml)];
    for pod in [done, failed] {
        let name = pod["metadata"]["name"].as_str().unwrap().to_owned();
        let objects = [event(&pod, "Pulled", "", 1), pod];
        parts.extend(LISTS.map(|(version, kind)| list(version, kind, &objects, is_yaml)));
        parts.push(log(
            &name,
            &format!("{}\n---\nkind: Job\n", failed_job("Fake")),
        ));
    }
    parts
}

#[test]
fn its_objects_are_judged_and_its_logs_are_not() {
    for is_yaml in [false, true] {
        for line_end in ["\n", "\r\n"] {
            let text = dump(is_yaml).concat().replace('\n', line_end);
            for command in ["why", "check"] {
                let run = jobcond(&[command, "--now", NOW, "-o", "json"], &text);
                let names = Vec::from_iter(run.json_lines().iter().map(|it| it["name"].clone()));
                assert_eq!(names, ["done", "bad"], "{run:?}");
                assert_eq!((run.status, run.stderr.as_str()), (1, ""));
            }
        }
    }
}

#[test]
fn the_last_line_of_an_older_kubectl_is_passed_over() {
    for is_yaml in [false, true] {
        let parts = dump(is_yaml);
        for without_last_log in [0, 1] {
            let whole = parts[..parts.len() - without_last_log].concat();
            let text = whole + "Cluster info dumped to standard output\n";
            let run = jobcond(&["why", "--now", NOW], &text);
            assert_eq!((run.status, run.stderr.as_str()), (1, ""));
        }
    }
}

#[test]
fn one_that_is_cut_off_is_no_success() {
    for is_yaml in [false, true] {
        let parts = dump(is_yaml);
        let in_log = parts[..8].concat() + &marker("START", "done") + "so far\n";
        let between_lists = [3, 7, 10, 15].map(|count| parts[..count].concat());
        for text in between_lists.iter().chain([&in_log]) {
            let run = jobcond(&["why"], text);
            assert!(
                run.status == 2 && run.stderr.contains("the dump is cut off"),
                "{run:?}"
            );
        }
    }
}

#[test]
fn a_log_may_hold_anything_and_arrive_in_any_pieces() {
    let quoted_end = marker("END", "a") + "{\"fake\": 1}\n";
    let whole_dump = log("a", "[1]\n") + &log("b", "") + "{\"fake\": 2}\n";
    let long_line = "x".repeat(2000);
    for text in [
        "",
        "no line break",
        "\0{\"a\": [\n...\n",
        &marker("START", "b"),
        &(marker("END", "b") + "[2]\n"),
        &quoted_end,
        &whole_dump,
        &long_line,
    ] {
        let input = format!("{{}}\n{}{}[3]\n", log("a", text), log("c", ""));
        let last = format!("{}: [3]", input.lines().count());
        for size in [1, 7, 100, usize::MAX] {
            let (frames, end) = frames(Chunked {
                bytes: input.as_bytes(),
                size,
            });
            assert_eq!(
                (frames, end),
                (vec!["1: {}".to_owned(), last.clone()], Ok(())),
                "{text}"
            );
        }
    }
}

#[test]
fn logs_alone_are_named() {
    let (_, end) = frames(log("a", "text\n").as_bytes());
    assert!(end.unwrap_err().message().contains("only the logs"));
}
