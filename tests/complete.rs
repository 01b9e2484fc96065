//! Completion, as an editor asks for it.

use jobcond::complete::{Completer, CompletionKind};
use jobcond::{Dialect, Document, Limits, Options, catalogue};
use proptest::prelude::*;

const JOB: &[u8] = include_bytes!("../examples/failed-job.json");

fn on_job(options: Options) -> Completer<'static> {
    let job = Document::parse(JOB).unwrap();
    Completer::new().options(options).document(job)
}

fn words(completer: &Completer<'_>, text: &str) -> Vec<String> {
    let completions = completer.complete(text, text.len());
    let candidates = completions.candidates().iter();
    candidates.map(|each| each.text().to_owned()).collect()
}

#[test]
fn keys_come_from_where_the_cursor_is() {
    let completer = on_job(Options::new());
    assert_eq!(words(&completer, "status.fa"), ["failed", "failedIndexes"]);
    for (text, word) in [
        ("status.conditions.#(ty", "type"),
        (r#"status.conditions.#(type == "Failed" && rea"#, "reason"),
        (r#"status.conditions.#(type == "Failed")#.mes"#, "message"),
        (r#"status.conditions.#(type == "Failed") && kin"#, "kind"),
        (
            "any(status.conditions, $.spec.backoffLimitP",
            "backoffLimitPerIndex",
        ),
        ("count(status.conditions, (rea", "reason"),
        ("condition('Failed').rea", "reason"),
        ("status.{failed, comp", "completedIndexes"),
        (
            "spec.selector.matchLabels.b",
            r"batch\.kubernetes\.io/controller-uid",
        ),
    ] {
        assert_eq!(words(&completer, text), [word], "{text}");
    }
}

#[test]
fn the_range_is_the_word_up_to_the_cursor() {
    let completer = on_job(Options::new());
    let text = "'é' != status.fa && kind";
    let cursor = text.find(" &&").unwrap();
    assert_eq!(&text[completer.complete(text, cursor).range()], "fa");
    assert_eq!(completer.complete("status.", 7).range(), 7..7);
    assert_eq!(completer.complete("kin", usize::MAX).range(), 0..3);
    assert_eq!(completer.complete("aé", 2).range(), 0..1);
}

#[test]
fn no_key_is_offered_in_a_string_or_past_the_limit() {
    let completer = on_job(Options::new());
    assert!(words(&completer, "kind == \"sta").is_empty());
    assert!(words(&completer, "\"sta").is_empty());

    let mut limits = Limits::default();
    limits.expression_bytes = 4;
    assert!(words(&on_job(Options::new().limits(limits)), "!!!!exi").is_empty());
}

#[test]
fn values_come_from_the_document_and_the_kind() {
    let (of_document, of_kind) = (on_job(Options::new()), Completer::new().kind("", "Pod"));
    assert_eq!(
        words(&of_document, "condition('F"),
        ["Failed", "FailureTarget"]
    );
    assert_eq!(words(&of_document, "kind in [\"Pod\", J"), ["\"Job\""]);
    for (text, word) in [
        ("status.phase != \"Su", "Succeeded"),
        ("condition(\"Ready\", \"Fa", "False"),
        ("any(status.conditions, type == 'PodSch", "PodScheduled"),
        ("any(status.containerSt", "containerStatuses"),
        ("matches(status.mess", "message"),
        (
            "status.containerStatuses.#(ready == true).state.terminated.exitC",
            "exitCode",
        ),
    ] {
        assert_eq!(words(&of_kind, text), [word], "{text}");
    }
}

#[test]
fn a_kind_has_only_its_own_fields() {
    let tfjob = Completer::new().kind("kubeflow.org", "TFJob");
    assert!(words(&tfjob, "status.replicaStatuses.").contains(&"Worker".into()));
    assert!(words(&tfjob, "status.ph").is_empty());
    assert!(words(&Completer::new().kind("batch", "Job"), "status.repl").is_empty());
}

#[test]
fn a_schema_gives_keys_with_their_descriptions() {
    let json = r#"{"properties": {"a.b": {"description": "*Both*", "enum": ["x y"]}}}"#;
    let completer = Completer::new().schema(jobcond::lint::Schema::from_json(json).unwrap());
    let completions = completer.complete("a\\.", 3);
    let key = &completions.candidates()[0];
    assert_eq!((key.text(), key.help()), (r"a\.b", Some("*Both*")));
    assert_eq!(words(&completer, r#"a\.b == ""#), ["x y"]);
}

#[test]
fn functions_come_with_the_catalogues_help() {
    let completions = Completer::new().complete("", 0);
    assert_eq!(
        completions.candidates().len(),
        catalogue::functions().count()
    );
    for function in catalogue::functions() {
        let text = format!("{}(", function.name());
        let mut candidates = completions.candidates().iter();
        let candidate = candidates.find(|each| each.text() == text).unwrap();
        assert_eq!(candidate.kind(), CompletionKind::Function);
        assert_eq!(candidate.usage(), Some(function.usage()));
        assert_eq!(candidate.help(), Some(function.help()));
    }
}

#[test]
fn functions_are_offered_only_where_a_call_can_stand() {
    assert_eq!(words(&on_job(Options::new()), "!exi"), ["exists("]);
    assert!(words(&on_job(Options::new()), "status.exi").is_empty());

    let gjson = on_job(Options::new().dialect(Dialect::Gjson));
    assert_eq!(
        words(&gjson, ""),
        ["apiVersion", "kind", "metadata", "spec", "status"]
    );
    assert_eq!(words(&gjson, "status.conditions.#(ty"), ["type"]);
}

#[test]
fn a_custom_modifier_takes_the_place_of_a_built_in_one() {
    let options = Options::new()
        .modifier("reverse", |_, _| None)
        .modifier("redact", |_, _| None);
    let completions = Completer::new().options(options).complete("a.@re", 5);
    let candidates = completions.candidates().iter();
    let offered: Vec<_> = candidates.map(|each| (each.text(), each.help())).collect();
    assert_eq!(offered, [("@redact", None), ("@reverse", None)]);
}

#[test]
fn keys_with_control_characters_are_left_out() {
    let document = Document::parse(br#"{"x\u001b": 1, "x y": 2}"#).unwrap();
    assert_eq!(words(&Completer::new().document(document), "x"), [r"x\ y"]);
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "status", "conditions", "type", "é", "\u{a0}", ".", "..", "|", "#", "#(", "#[", ")", ")#", "(", "[", "]",
    "{", "}", ",", ":", "@", "@this", "@dig:", "@pretty:", "$", "any(", "len (", "\"", "'", "\\", " ", "\n",
    "==", "&&", "!", "~", "*", "1", "true",
];

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn any_text_and_cursor_give_a_range_in_the_text(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..12),
        dialect in prop::sample::select(Dialect::ALL),
    ) {
        let text = fragments.concat();
        let completer = on_job(Options::new().dialect(dialect)).kind("batch", "Job");
        for cursor in 0..text.len() + 2 {
            let completions = completer.complete(&text, cursor);
            let word = &text[completions.range()];
            prop_assert!(completions.range().end <= cursor);
            for each in completions.candidates() {
                prop_assert!(each.text().starts_with(word) || each.text()[1..].starts_with(word));
            }
        }
    }
}

#[test]
fn the_work_before_the_cursor_is_bounded() {
    let has_keys = |text: String| words(&on_job(Options::new()), &text).contains(&"kind".into());
    let fifty = |item: &str| format!("[{}].#(", [item; 50].join(","));
    // Many evaluations of little, and few of much.
    assert!(has_keys(fifty("$.kind").repeat(3) + "$.ki"));
    assert!(!has_keys(fifty("$.kind").repeat(7) + "$.ki"));
    assert!(has_keys(fifty("$") + "$.ki"));
    assert!(!has_keys(fifty("$").repeat(2) + "$.ki"));
}
