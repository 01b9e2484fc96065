//! Lists of which the command gets only a part.

use serde_json::json;

use crate::common::jobcond;

const READERS: [&[&str]; 5] = [
    &["check"],
    &["wait", "-"],
    &["eval", "items.#"],
    &["eval", "..#"],
    &["explain", "items.#"],
];

fn page(kind: &str, name: &str, token: &str) -> String {
    let job = json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name},
        "status": {"conditions": [{"type": "Complete", "status": "True"}]},
    });
    let list =
        json!({"apiVersion": "v1", "kind": kind, "metadata": {"continue": token}, "items": [job]});
    format!("{list}\n")
}

fn saved(name: &str, text: &str) -> String {
    let path = format!("{}/lists-{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_list_is_incomplete_until_a_page_of_its_kind_has_no_token() {
    let (first, second) = (page("JobList", "a", "1"), page("JobList", "b", "2"));
    let (last, other) = (page("JobList", "c", ""), page("List", "d", ""));
    for (input, warned_line) in [
        (first.clone(), Some(1)),
        (format!("{first}{second}"), Some(2)),
        (format!("{first}{other}"), Some(1)),
        (format!("---\n{first}"), Some(2)),
        (format!("[{last},{first}]"), Some(1)),
        (format!("{first}{second}{last}"), None),
        (format!("[{first},{last}]"), None),
    ] {
        for arguments in READERS {
            let run = jobcond(arguments, &input);
            let warnings: Vec<_> = run
                .stderr
                .lines()
                .filter(|line| line.contains("continue"))
                .collect();
            let expected = warned_line.map(|line| {
                format!(
                    "warning: <stdin>:{line}: this page of a JobList has `metadata.continue`, \
                    but the next page was not read, so objects are missing"
                )
            });
            assert_eq!(warnings, Vec::from_iter(expected), "{arguments:?} {input}");
        }
    }
}

#[test]
fn the_next_page_may_be_in_the_next_file() {
    let first = saved("first.json", &page("JobList", "a", "1"));
    let last = saved("last.json", &page("JobList", "b", ""));
    let run = jobcond(&["check", &first, &last], "");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    for arguments in [&["check", &first, "no-such-file"][..], &["repl", &first]] {
        let run = jobcond(arguments, "");
        assert!(run.stderr.contains("first.json:1: this page"), "{run:?}");
    }
}

#[test]
fn a_page_of_pods_is_not_taken_for_all_of_them() {
    let job = "tests/data/jobs/rule-order.job.json";
    let pods = r#"{"kind": "PodList", "metadata": {"continue": "1"}, "items": []}"#;
    let run = jobcond(&["indexes", job, "--pods", "-"], pods);
    assert!(run.stderr.contains("page of a PodList"), "{run:?}");
}

#[test]
fn a_list_that_is_cut_before_its_kind_is_opened_with_a_warning() {
    let job = r#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed"}}"#;
    let yaml = format!("apiVersion: v1\nitems:\n- {job}\n");
    let json = format!(r#"{{"apiVersion": "v1", "items": [{job}]}}"#);
    for input in [&yaml, &json] {
        for (arguments, status) in READERS.into_iter().zip([1, 1, 0, 0, 0]) {
            let run = jobcond(arguments, input);
            assert_eq!(run.status, status, "{run:?}");
            assert_eq!(
                run.stderr.matches("`items` but no `kind`").count(),
                1,
                "{run:?}"
            );
        }
    }
}

#[test]
fn other_data_with_items_is_one_object() {
    let run = jobcond(
        &["check", "--success", "items.# == 2"],
        r#"{"items": [1, 2]}"#,
    );
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}
