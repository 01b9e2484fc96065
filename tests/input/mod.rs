//! `stream`, `objects` and `track` as a host uses them.

#[cfg(feature = "cli")]
mod dumps;
#[cfg(feature = "cli")]
mod folders;
#[cfg(feature = "cli")]
mod lists;
mod mistakes;
#[cfg(feature = "cli")]
mod pasted;
mod portion_twins;
#[cfg(feature = "yaml")]
mod portions;
#[cfg(feature = "cli")]
mod snake_case;

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use jobcond::objects::{self, EventType, Object};
use jobcond::stream::{self, Format};
use jobcond::track::Tracker;
use jobcond::{Document, Error, ErrorKind, Limits, Options, Rule, State};
use proptest::prelude::*;
use serde_json::{Value, json};

use portion_twins::Chunked;

fn parse(json: &str) -> Document<'_> {
    Document::parse(json.as_bytes()).unwrap()
}

/// Each document as `line: JSON`, and how the stream ended.
fn frames(reader: impl Read) -> (Vec<String>, Result<(), Error>) {
    let mut frames = Vec::new();
    let end = stream::read(reader, &Limits::default(), |frame| {
        let json = String::from_utf8_lossy(frame.document().as_bytes());
        frames.push(format!("{}: {json}", frame.line()));
        Ok(ControlFlow::Continue(()))
    });
    (frames, end)
}

#[test]
fn documents_come_before_the_fault_after_them() {
    let (frames, end) = frames("\n{}[1]\n\u{feff} 2 \"é\" {\"a\" 1}".as_bytes());
    assert_eq!(frames, ["2: {}", "2: [1]", "3: 2", "3: \"é\""]);
    assert_eq!(end.unwrap_err().position(), Some((3, 13)));
}

#[cfg(feature = "yaml")]
#[test]
fn yaml_comes_as_json_and_says_if_it_may_be_cut_off() {
    let mut seen = Vec::new();
    let text = "{}\n---\n# comment\na: yes\n---\nb: Fai";
    let end = stream::read(text.as_bytes(), &Limits::default(), |frame| {
        seen.push((frame.format(), frame.may_be_cut_off()));
        Ok(ControlFlow::Continue(()))
    });
    assert_eq!(end, Ok(()));
    let (json, yaml) = (Format::Json, Format::Yaml);
    assert_eq!(seen, [(json, false), (yaml, false), (yaml, true)]);
    assert_eq!(
        frames(text.as_bytes()).0,
        ["1: {}", r#"4: {"a":true}"#, r#"6: {"b":"Fai"}"#]
    );
}

#[cfg(feature = "yaml")]
#[test]
fn a_tab_in_the_indentation_is_shown_in_its_own_line() {
    for text in ["- kind: Job\n\tstatus: {}\n", "status:\n\tphase: Failed\n"] {
        let error = frames(text.as_bytes()).1.unwrap_err();
        assert_eq!(
            (error.message(), error.position()),
            ("this line is indented with a tab", Some((2, 1)))
        );
    }
}

#[test]
fn input_with_no_document_is_an_error_unless_it_is_allowed() {
    let options = stream::ReadOptions::new(&Limits::default());
    let end = |options| stream::read_with(&b" \n"[..], &options, |_| ControlFlow::Continue(()));
    assert_eq!(end(options).unwrap_err().message(), "the input is empty");
    assert_eq!(end(options.allow_empty()), Ok(()));
}

#[cfg(not(feature = "yaml"))]
#[test]
fn yaml_without_its_feature_names_the_feature() {
    let error = frames(&b"a: 1\n"[..]).1.unwrap_err();
    assert!(error.help().unwrap().contains("`yaml`"), "{error}");
}

#[test]
fn a_visitor_can_stop_or_fail_before_a_fault() {
    let own = Error::new(ErrorKind::Value, "enough");
    for answer in [Ok(ControlFlow::Break(())), Err(own)] {
        let mut visits = 0;
        let end = stream::read(&b"{} {} oops"[..], &Limits::default(), |_| {
            visits += 1;
            answer.clone()
        });
        assert_eq!((visits, end.err()), (1, answer.err()));
    }
}

#[test]
fn a_reader_that_would_block_is_an_error() {
    struct Blocked;
    impl Read for Blocked {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    let (frames, end) = frames(b"{} {".chain(Blocked));
    assert_eq!((frames.len(), end.unwrap_err().kind()), (1, ErrorKind::Io));
}

/// Each object as `group/kind/name`, or its error's message.
fn opened(json: &Value) -> Vec<String> {
    let text = format!(" \n{json:#}\n");
    let describe = |object: Result<Object<'_>, Error>| match object {
        Ok(object) => {
            let parts = [object.group(), object.kind(), object.name()];
            parts.map(|part| part.unwrap_or("?")).join("/")
        }
        Err(error) => error.message().to_owned(),
    };
    let checked: Vec<_> = objects::open(&parse(&text)).map(describe).collect();
    let trusted = Document::trusted(text.as_bytes());
    let trusted: Vec<_> = objects::open(&trusted).map(describe).collect();
    assert_eq!(checked, trusted);
    checked
}

fn named(name: &str) -> Value {
    json!({"metadata": {"name": name}})
}

fn event(event_type: &str, object: Value) -> Value {
    json!({"type": event_type, "object": object})
}

#[test]
fn only_a_typed_list_gives_its_items_their_type() {
    let pod = json!({"apiVersion": "v1", "kind": "Pod"});
    let list = |kind| json!({"apiVersion": "batch/v1", "items": [named("a"), pod], "kind": kind});
    assert_eq!(opened(&list("JobList")), ["batch/Job/a", "/Pod/?"]);
    assert_eq!(opened(&list("List")), ["?/?/a", "/Pod/?"]);
}

#[test]
fn what_only_resembles_a_wrapper_is_an_object() {
    let all = json!([
        {"kind": "AllowList", "metadata": {"name": "a"}, "items": [1]},
        {"kind": "Order", "items": [1]},
        {"kind": "Task", "type": "ADDED", "object": {}},
        {"type": "Normal", "object": {}},
        {"apiVersion": "example.com/v1", "kind": "Status"},
    ]);
    let names = [
        "?/AllowList/a",
        "?/Order/?",
        "?/Task/?",
        "?/?/?",
        "example.com/Status/?",
    ];
    assert_eq!(opened(&all), names);
}

#[test]
fn a_bad_element_hides_no_other() {
    let empty = json!({"kind": "List", "items": null});
    let all = json!([
        {"kind": "List", "items": [7, empty, named("a")]},
        empty,
        event("BOOKMARK", json!({})),
        event("ERROR", json!({"kind": "Status", "reason": "Expired"})),
        event("DELETED", named("b")),
    ]);
    assert_eq!(
        opened(&all),
        [
            "expected a Kubernetes object, found a number",
            "Lists and watch events don't nest",
            "?/?/a",
            "this is a `Status` answer from the API server, not a workload: Expired",
            "?/?/b",
        ]
    );
}

#[test]
fn a_client_reads_pages_and_events() {
    // A custom resource may call its List anything.
    let last = r#"{"kind": "Things", "metadata": {"continue": "", "resourceVersion": "7"},
        "items": [{"kind": "Thing"}, {}]}"#;
    let last = objects::open(&parse(last));
    let page = last.lists().next().unwrap();
    assert_eq!((page.kind(), page.continue_token()), (Some("Things"), None));
    let kinds: Vec<_> = last
        .map(|item| item.unwrap().with_default_type("v1", "Other"))
        .map(|item| item.kind().unwrap().to_owned())
        .collect();
    assert_eq!(kinds, ["Thing", "Other"]);
    let lists = |json| objects::open(&parse(json)).lists().count();
    assert_eq!(lists(r#"{"kind": "List", "items": 1}"#), 0);
    assert_eq!(lists(r#"{"items": [{}]}"#), 0);
    // As Go writes a typed client's List.
    assert_eq!(lists(r#"[{"metadata": {}, "items": null}, {}]"#), 1);

    let line = event("ERROR", json!({"code": 410, "message": "too old"})).to_string();
    let object = objects::open(&parse(&line)).event().unwrap();
    assert_eq!(object.event_type(), Some(EventType::Error));
    let status: Value = serde_json::from_slice(object.document().as_bytes()).unwrap();
    assert_eq!(status, json!({"code": 410, "message": "too old"}));
    assert!(
        objects::open(&parse(r#"{"type": "ADDED"}"#))
            .event()
            .is_none()
    );
}

fn pod(name: &str, uid: &str, phase: &str) -> Value {
    json!({"kind": "Pod", "metadata": {"name": name, "uid": uid}, "status": {"phase": phase}})
}

fn by_phase() -> Rule {
    Rule::new(r#"status.phase == "Done""#, r#"status.phase == "Broken""#).unwrap()
}

fn observe(tracker: &mut Tracker, rule: &Rule, json: Value) -> Result<State, Error> {
    for object in objects::open(&parse(&json.to_string())) {
        tracker.observe(&object?, rule)?;
    }
    Ok(tracker.state())
}

#[test]
fn a_set_succeeds_when_all_have_and_fails_when_one_has() {
    let mut tracker = Tracker::new();
    assert_eq!(tracker.state(), State::Running);
    for (name, phase, state) in [
        ("a", "", State::Running),
        ("b", "Done", State::Running),
        ("a", "Done", State::Succeeded),
        // A final verdict stands.
        ("b", "Broken", State::Succeeded),
        ("c", "Broken", State::Failed),
        ("c", "Done", State::Failed),
    ] {
        let observed = observe(&mut tracker, &by_phase(), pod(name, name, phase));
        assert_eq!(observed, Ok(state), "{name} {phase}");
    }
    let counts =
        [State::Running, State::Succeeded, State::Failed].map(|state| tracker.count(state));
    assert_eq!(counts, [0, 2, 1]);
    let names: Vec<_> = tracker.objects().map(ToString::to_string).collect();
    assert_eq!(names, ["Pod a", "Pod b", "Pod c"]);
}

#[test]
fn namesakes_in_one_document_are_two_objects() {
    let (mut tracker, rule) = (Tracker::new(), by_phase());
    let list = json!([pod("a", "1", "Training"), pod("a", "2", "Done")]).to_string();
    tracker.start_document();
    for object in objects::open(&parse(&list)) {
        let object = object.unwrap();
        let judge = || Ok((rule.clone(), rule.verdict(object.document())?));
        tracker
            .observe_with(&object, &"a list", "was deleted", judge)
            .unwrap();
    }
    let progress: Vec<_> = tracker.objects().map(|it| it.progress()).collect();
    assert_eq!(progress, [Some("Training"), Some("Done")]);
}

#[test]
fn an_object_that_goes_unfinished_is_an_error() {
    let (mut tracker, rule) = (Tracker::new(), by_phase());
    observe(&mut tracker, &rule, pod("a", "1", "")).unwrap();
    for gone in [event("DELETED", pod("a", "1", "")), pod("a", "2", "Done")] {
        let error = observe(&mut tracker, &rule, gone).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Deleted);
    }
    let finished = event("DELETED", pod("a", "1", "Done"));
    assert_eq!(observe(&mut tracker, &rule, finished), Ok(State::Succeeded));
}

#[test]
fn a_rule_that_uses_the_clock_fires_on_a_refresh() {
    let seconds = Arc::new(AtomicU64::new(0));
    let read = Arc::clone(&seconds);
    let clock = move || SystemTime::UNIX_EPOCH + Duration::from_secs(read.load(Ordering::Relaxed));
    let rule = Rule::builder()
        .options(Options::new().clock(clock))
        .failure("age(started) > 60")
        .build()
        .unwrap();
    let mut tracker = Tracker::new();
    let job = json!({"started": "1970-01-01T00:00:00Z"});
    observe(&mut tracker, &rule, job).unwrap();
    for (now, state) in [
        (60, State::Running),
        (61, State::Failed),
        (0, State::Failed),
    ] {
        seconds.store(now, Ordering::Relaxed);
        tracker.refresh().unwrap();
        assert_eq!(tracker.state(), state, "{now}");
    }
}

fn joined(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

const STREAM_PIECES: &[&str] = &[
    "{}",
    "{\"a\": [1, \"}\"]}",
    "[",
    "]",
    "12",
    "\"é\"",
    " ",
    "\n",
    "\r\n",
    "\u{feff}",
    "\n---\n",
    "...\n",
    "a: 1\n",
    "# c\n",
];

const OBJECT_PIECES: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\"",
    "\\",
    "true",
    "\"“a”\"",
    "{\"kind\":\"JobList\",\"items\":[",
    "{\"type\":\"ADDED\",\"object\":",
    "{\"status\":{\"conditions\":[",
    "{\"status\":",
    "\"type\":",
];

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn the_size_of_the_reads_changes_no_document(text in joined(STREAM_PIECES), size in 1..8_usize) {
        let bytes = text.as_bytes();
        let (whole, whole_end) = frames(bytes);
        let (chunked, chunked_end) = frames(Chunked { bytes, size });
        prop_assert_eq!((whole, whole_end.is_ok()), (chunked, chunked_end.is_ok()));
    }

    #[test]
    fn a_trusted_document_that_is_malformed_opens_into_parts_of_itself(text in joined(OBJECT_PIECES)) {
        let objects: Vec<_> = objects::open(&Document::trusted(text.as_bytes())).collect();
        prop_assert!(objects.len() <= text.len().max(1));
        for object in objects.into_iter().flatten() {
            let len = object.document().as_bytes().len();
            prop_assert!(len <= text.len());
        }
    }
}
