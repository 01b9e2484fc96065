//! `jobcond wait -`

use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{self, Run};
use crate::process::{Process, expect};
use crate::{event, job};

fn start(arguments: &[&str]) -> Process {
    Process::start(
        common::command()
            .args(["wait", "-", "-o", "json"])
            .args(arguments),
    )
}

/// With the pipe left open.
fn wait(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut process = start(arguments);
    process.feed(input);
    process.finish()
}

fn recording(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/data/streams/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn lines(documents: &[Value]) -> String {
    documents
        .iter()
        .map(|document| format!("{document}\n"))
        .collect()
}

fn list(items: &[Value]) -> Value {
    json!({"kind": "List", "items": items})
}

#[test]
fn every_form_of_watch_ends_at_its_verdict() {
    for name in [
        "failure-raw-watch.jsonl",
        "failure-watch.json",
        "failure-watch.yaml",
    ] {
        let run = wait(&[], recording(name));
        expect(&run, 1, &["train-fails Failed"], "");
        assert_eq!(run.json_lines()[0]["reason"], "BackoffLimitExceeded");
    }
    for name in ["success-watch-events.json", "success-watch.yaml"] {
        expect(
            &wait(&[], recording(name)),
            0,
            &["train-succeeds Succeeded"],
            "",
        );
    }
}

#[test]
fn a_watch_from_powershell_reads_the_same() {
    let text = format!(
        "\u{feff}{}",
        recording("failure-watch.yaml").replace('\n', "\r\n")
    );
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    expect(&wait(&[], bytes), 1, &["train-fails Failed"], "");
}

#[test]
fn a_list_ends_at_a_failure_or_when_all_have_succeeded() {
    for name in ["list.yaml", "list-raw.json"] {
        let all = [
            "train-fails Failed",
            "train-running Running",
            "train-succeeds Succeeded",
        ];
        expect(&wait(&[], recording(name)), 1, &all, "");
    }
    let first = list(&[job("a", "Complete"), job("b", "")]);
    expect(
        &wait(&[], lines(&[first.clone(), job("b", "Failed")])),
        1,
        &["a Succeeded", "b Failed"],
        "",
    );
    let cleaned_up = event("DELETED", job("a", "Complete"));
    expect(
        &wait(&[], lines(&[first, cleaned_up, job("b", "Complete")])),
        0,
        &["a Succeeded", "b Succeeded"],
        "",
    );
}

#[test]
fn items_without_names_are_not_taken_for_one() {
    let run = wait(
        &["--success", "done", "--timeout", "0"],
        r#"[{"done": false}, {"done": true}]"#,
    );
    expect(&run, 3, &["- Running", "- Succeeded"], "timed out");
}

#[test]
fn separate_objects_end_at_the_first_verdict_with_a_warning() {
    let run = wait(
        &[],
        lines(&[job("a", ""), job("b", "Complete"), job("a", "Failed")]),
    );
    expect(&run, 0, &["b Succeeded"], "still running: Job a");
}

#[test]
fn a_pause_within_a_yaml_list_decides_nothing() {
    let mut process = start(&["--success", "!exists(status.active)"]);
    process.feed(format!(
        "apiVersion: v1\nitems:\n- {}\n",
        job("a", "Complete")
    ));
    std::thread::sleep(Duration::from_millis(600));
    process.feed(format!("- {}\nkind: List\n", job("b", "Failed")));
    expect(&process.finish(), 1, &["a Succeeded", "b Failed"], "");
}

#[test]
fn an_unfinished_wait_says_what_is_running() {
    let input = lines(&[list(&[job("a", "Complete"), job("b", "")])]);
    let both = ["a Succeeded", "b Running"];
    expect(
        &wait(&["--timeout", "0"], &input),
        3,
        &both,
        "timed out after 0s; still running: Job b (2 active)",
    );
    expect(
        &common::jobcond(&["wait", "-", "-o", "json"], &input),
        3,
        &both,
        "the input ended; still running",
    );
    expect(
        &wait(&["--timeout", "50ms"], ""),
        3,
        &[],
        "before any object arrived",
    );
}

#[test]
fn an_error_keeps_the_verdicts_so_far() {
    let mut namesake = job("b", "Complete");
    namesake["metadata"]["uid"] = json!("another");
    let expired = event("ERROR", json!({"kind": "Status", "reason": "Expired"}));
    for (next, said) in [
        (
            event("DELETED", job("b", "")).to_string(),
            "Job b was deleted before it finished",
        ),
        (namesake.to_string(), "replaced by another"),
        (expired.to_string(), "Expired"),
        ("{\"kind\" 1}".to_owned(), "<stdin>:2:"),
    ] {
        let input = lines(&[list(&[job("a", "Complete"), job("b", "")])]) + &next;
        expect(&wait(&[], input), 2, &["a Succeeded"], said);
    }
}

#[test]
fn near_misses_end_the_wait() {
    expect(
        &wait(&[], "NAME    STATUS    COMPLETIONS\n"),
        2,
        &[],
        "table output",
    );
    expect(
        &wait(&[], "apiVersion: v1\nkind: Service\n"),
        2,
        &[],
        "no rule for Service",
    );
    for (input, said) in [
        ("", "empty"),
        (r#"{"kind": "List", "items": []}"#, "no object"),
        ("{\"a\": [", ""),
    ] {
        expect(&common::jobcond(&["wait", "-"], input), 2, &[], said);
    }
    expect(&wait(&["--timeout", "10"], ""), 2, &[], "with its units");
    expect(&wait(&["--timeout", "-1s"], ""), 2, &[], "with its units");
}

#[test]
fn a_clock_condition_fires_without_an_event() {
    let mut young = job("a", "");
    young["metadata"]["creationTimestamp"] = json!(jiff::Timestamp::now().to_string());
    for input in [young.to_string(), format!("---\n{young}\n")] {
        expect(
            &wait(&["--failure", "age(metadata.creationTimestamp) > 1"], input),
            1,
            &["a Failed"],
            "",
        );
    }
}
