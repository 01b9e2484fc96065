//! Lists whose items are handed over as they arrive.

use jobcond::{ErrorKind, Limits};
use proptest::prelude::*;

use crate::input::portion_twins::compare;
use crate::testing::seeded;

const JOB: &str = r#"{"apiVersion": "batch/v1", "kind": "Job", "status": {"é": [1]}}"#;
const UNTYPED: &str = r#"{"status": {"é": [1]}}"#;
const YAML_JOB: &str = "- apiVersion: batch/v1\n  kind: Job\n  status:\n    é:\n    - 1\n";

fn list(head: &str, item: &str, tail: &str) -> String {
    format!("{{{head}\n \"items\": [{item},\n {item}, {item}]{tail}}}\n")
}

fn from_kubectl() -> String {
    list(r#""apiVersion": "v1","#, JOB, r#", "kind": "List""#)
}

fn from_api_server() -> String {
    let head = r#""kind": "JobList", "apiVersion": "batch/v1", "metadata": {},"#;
    list(head, UNTYPED, "")
}

fn yaml(items: &str) -> String {
    format!("# saved\napiVersion: v1\nitems:\n{items}kind: List\n")
}

/// How many objects there are, and how many of them came early.
fn counts(text: &str) -> (usize, usize) {
    let reading = compare(text.as_bytes(), 7, &Limits::default());
    (reading.objects.len(), reading.early)
}

#[test]
fn items_come_before_the_end_if_their_type_is_known() {
    assert_eq!(counts(&from_kubectl()), (3, 3));
    assert_eq!(counts(&from_api_server()), (3, 3));
    assert_eq!(counts(&(from_kubectl() + &from_api_server())), (6, 6));
    let sorted = list(r#""apiVersion": "v1","#, UNTYPED, r#", "kind": "PodList""#);
    assert_eq!(counts(&sorted), (3, 0));
}

#[test]
fn a_workload_with_items_is_one_object() {
    let named = r#", "metadata": {"name": "a"}"#;
    for (head, tail) in [
        (r#""apiVersion": "a.io/v1","#, r#", "kind": "Basket""#),
        (r#""apiVersion": "a.io/v1", "kind": "AllowList","#, named),
        ("", ""),
    ] {
        assert_eq!(counts(&list(head, JOB, tail)), (1, 0), "{head}");
    }
}

#[test]
fn what_is_larger_than_any_object_is_taken_for_a_list() {
    let filling = " ".repeat(3 << 20);
    let item = format!(r#"{{"apiVersion": "a.io/v1", "kind": "A", "a": "{filling}"}}"#);
    for (kind, is_list) in [("AList", true), ("Basket", false)] {
        let text = list(
            r#""apiVersion": "a.io/v1","#,
            &item,
            &format!(r#", "kind": "{kind}""#),
        );
        let reading = compare(text.as_bytes(), usize::MAX, &Limits::default());
        assert_eq!(reading.early, 3);
        let is_refused = reading
            .objects
            .last()
            .unwrap()
            .contains("its end says that it is none");
        assert_eq!(is_refused, !is_list);
    }
}

#[test]
fn a_yaml_item_comes_once_the_next_has_started() {
    let items = YAML_JOB.repeat(3);
    let indented: String = items.lines().map(|line| format!("  {line}\n")).collect();
    for text in [
        yaml(&items),
        yaml(&indented),
        yaml(&items).replace('\n', "\r\n"),
    ] {
        assert_eq!(counts(&text), (3, 2), "{text}");
        assert_eq!(counts(&format!("{text}---\n{text}")), (6, 4), "{text}");
    }
}

#[test]
fn yaml_items_that_need_each_other_stay_together() {
    let anchored = YAML_JOB.replace("status:", "status: &shared");
    let aliased = "- apiVersion: batch/v1\n  kind: Job\n  status: *shared\n";
    assert_eq!(
        counts(&yaml(&[YAML_JOB, &anchored, aliased, aliased].concat())),
        (4, 1)
    );
}

#[test]
fn items_before_a_fault_come_first_however_the_text_arrives() {
    let json = from_kubectl();
    let last = json.rfind("[1]").unwrap();
    let broken_yaml = yaml(&[YAML_JOB, YAML_JOB, "- a: 1\n  a: 2\n", YAML_JOB].concat());
    for text in [
        &json[..last],
        &format!("{}[1 2]}}}}]}}", &json[..last]),
        &broken_yaml,
    ] {
        for size in [1, 50, usize::MAX] {
            let reading = compare(text.as_bytes(), size, &Limits::default());
            assert_eq!(reading.objects.len(), 2, "{text}");
            assert!(reading.end.unwrap_err().position().is_some());
        }
    }
}

#[test]
fn the_limits_are_those_of_the_whole_list() {
    for text in [from_kubectl().trim_end(), &yaml(&YAML_JOB.repeat(3))] {
        for (short_by, is_refused) in [(1, true), (0, false)] {
            let (mut by_size, mut by_depth) = (Limits::default(), Limits::default());
            by_size.document_bytes = text.len() - short_by;
            by_depth.document_depth = 5 - short_by;
            for limits in [by_size, by_depth] {
                let kind = compare(text.as_bytes(), 7, &limits)
                    .end
                    .err()
                    .map(|error| error.kind());
                assert_eq!(
                    kind,
                    is_refused.then_some(ErrorKind::Limit),
                    "{limits:?}\n{text}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_list_reads_as_it_does_whole(
        text in prop::sample::select(vec![from_kubectl(), from_api_server(), yaml(&YAML_JOB.repeat(4))]),
        at in any::<prop::sample::Index>(),
        removed in 0..3usize,
        piece in prop::sample::select(vec!["", " ", "\n", "\r", ",", "]", "}", "{", "\"", "- ", "#", "&a ", "*a", "...", "\n...\n", "\n---\n", "\u{feff}"]),
        size in 1..200usize,
    ) {
        let mut text = text.repeat(1 + usize::from(text.starts_with('{')));
        let start = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(start..text.floor_char_boundary(start + removed), piece);
        compare(text.as_bytes(), size, &Limits::default());
    }
}
