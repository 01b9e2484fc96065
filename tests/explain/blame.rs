//! Which parts an explanation blames, and in what words.

use jobcond::explain::{self, Explanation, TraceKind};
use jobcond::{Dialect, Options, Program, Rule};
use serde_json::json;

use super::{document, explained, losses};

const JOB: &str = r#"{"spec": {"limit": 2, "suspend": true, "ends": ["Done"], "none": [], "at": null, "ps": {}},
    "status": {"phase": "Running", "failed": 1, "conditions": [
        {"type": "Created", "status": "True", "n": 1}, {"type": "Ready", "status": "False", "n": 2}]}}"#;

/// The part of the expression at each loss.
fn blamed(explanation: &Explanation) -> Vec<&str> {
    let losses = losses(explanation.steps());
    let part = |loss: &&explain::TraceStep| &explanation.expression()[loss.span()];
    losses.iter().map(part).collect()
}

#[track_caller]
fn assert_blames(cases: &[(&str, &[&str])]) {
    for &(expression, expected) in cases {
        let explanation = explained(expression, JOB);
        assert_eq!(blamed(&explanation), expected, "{expression}");
    }
}

#[test]
fn blame_follows_polarity() {
    assert_blames(&[
        (
            "!condition('Complete') && status.failed > 5",
            &["status.failed > 5"],
        ),
        ("status.failed > 5 || status.x", &["status.failed > 5", "x"]),
        ("!condition('Created')", &["condition('Created')"]),
        ("!(status.x || spec.suspend)", &["spec.suspend"]),
        ("!(spec.suspend && !status.x)", &["spec.suspend", "x"]),
        ("spec.suspend && false", &["spec.suspend && false"]),
        ("status.x == null && status.y != null", &["y"]),
    ]);
}

#[test]
fn nothing_is_lost_in_what_holds_or_is_an_error_or_a_plain_value() {
    assert_blames(&[
        ("!condition('Failed')", &[]),
        ("status.x > 1 || spec.suspend", &[]),
        ("status.conditions.#(reason || n > 1)", &[]),
        ("status.x ?? 0", &[]),
        ("len(status.x)", &[]),
        ("status.x || status.phase", &[]),
        ("status.x > 1 || status.phase + 1 > 2", &[]),
    ]);
}

#[test]
fn a_missing_value_is_blamed_only_as_far_as_it_is_passed_on() {
    assert_blames(&[
        ("status.x + spec.limit", &["x"]),
        ("age(status.x) > 5", &["x"]),
        ("age(spec.at) > 5", &["spec.at"]),
        ("status.x > spec.y", &["x", "y"]),
        (
            "condition('Failed').reason == 'A'",
            &["condition('Failed')"],
        ),
        ("(status.x ?? 0) > 0", &["(status.x ?? 0) > 0"]),
        ("len(status.x) > 0", &["len(status.x) > 0"]),
        (
            "status.x ?? spec.at ?? !spec.suspend",
            &["x", "spec.at", "spec.suspend"],
        ),
        ("status.[x, failed].#(> 5)", &["#(> 5)"]),
        ("status.x.[@this, $.spec.limit].#(> 5)", &["#(> 5)"]),
        ("spec.[none.#(a)#].@flatten", &["#(a)#"]),
        ("spec.ps.[@this].#(x > 1)", &["x", "#(x > 1)"]),
    ]);
}

#[test]
fn the_test_of_an_if_is_blamed_only_if_the_other_branch_would_do() {
    assert_blames(&[
        (
            "if(spec.suspend, status.x, status.failed > 0)",
            &["spec.suspend", "x"],
        ),
        (
            "if(spec.paused, true, status.failed > 5)",
            &["paused", "status.failed > 5"],
        ),
        (
            "if(spec.paused, status.x, status.failed > 5)",
            &["status.failed > 5", "x"],
        ),
        ("if(spec.suspend, status.x, false)", &["x"]),
    ]);
}

#[test]
fn blame_reaches_into_items() {
    assert_blames(&[
        ("all(status.conditions, !x && n < 2)", &["n < 2"]),
        ("!any(status.conditions, x || n == 2)", &["n == 2"]),
        (
            "any(status.conditions, n > 2)",
            &["any(status.conditions, n > 2)"],
        ),
        (
            "!all(status.conditions, n > 0)",
            &["all(status.conditions, n > 0)"],
        ),
        ("all(spec.none, x)", &["spec.none"]),
        ("any(spec.x, y)", &["x"]),
        (
            "count(status.conditions, x) > 0",
            &["count(status.conditions, x) > 0"],
        ),
        (
            "status.conditions.#(n > 1 && x)",
            &["n > 1", "x", "#(n > 1 && x)"],
        ),
        ("status.conditions.#(x || n > 1).y", &["y"]),
    ]);
}

#[test]
fn a_loss_gives_each_side_that_is_no_literal() {
    for (expression, text) in [
        (
            "status.failed > 5",
            "`status.failed > 5` is false: status.failed is 1",
        ),
        (
            "status.failed >= spec.limit + 1",
            "`status.failed >= spec.limit + 1` is false: status.failed is 1, spec.limit + 1 is 3",
        ),
        (
            "lower(status.phase) in spec.ends",
            r#"`lower(status.phase) in spec.ends` is false: lower(status.phase) is "running", spec.ends is ["Done"]"#,
        ),
        (
            "!(spec.limit > 1)",
            "`spec.limit > 1` holds, and must not: spec.limit is 2",
        ),
        ("[spec.limit].#(> 1 && > 5)", "`> 5` is false: @ is 2"),
    ] {
        let explanation = explained(expression, JOB);
        assert_eq!(losses(explanation.steps())[0].text(), text);
    }
}

#[test]
fn a_harmless_missing_value_keeps_its_reason_as_a_note() {
    let explanation = explained("!status.faild", JOB);
    let note = &explanation.steps()[0].steps()[0];
    assert_eq!(note.kind(), TraceKind::Note);
    assert!(note.text().starts_with("status has no key `faild`"));
}

#[test]
fn the_first_loss_of_a_search_is_not_just_its_first_item() {
    let explanation = explained(r#"status.conditions.#(type == "X" && n > 0)"#, JOB);
    assert_eq!(
        explanation.first_loss().unwrap().text(),
        "no element of status.conditions passes the test"
    );
}

#[test]
fn an_item_past_the_first_few_is_shown_if_it_is_to_blame() {
    let json = json!({"xs": (0..100).collect::<Vec<_>>()}).to_string();
    for expression in ["true && all(xs, @ != 70)", "!any(xs, @ == 70)"] {
        let explanation = explained(expression, &json);
        let [before, item, after] = explanation.steps()[0].steps().last_chunk().unwrap();
        assert_eq!(
            (before.text(), after.text()),
            ("and 58 more", "and 29 more")
        );
        assert!(item.text().starts_with("element 70: "), "{item:?}");
        assert!(
            explanation
                .first_loss()
                .unwrap()
                .text()
                .ends_with("@ is 70")
        );
    }
}

#[test]
fn harmless_steps_leave_room_for_the_blame() {
    let json = json!({"rows": vec![vec![vec![0; 20]; 20]; 20], "n": 1}).to_string();
    let explanation = explained("!any(rows, any(@, any(@, @ > 0))) && n > 5", &json);
    assert!(explanation.is_cut_short());
    assert_eq!(
        explanation.first_loss().unwrap().text(),
        "`n > 5` is false: n is 1"
    );
}

#[test]
fn gjson_blames_a_result_that_katib_ignores() {
    let options = Options::new().dialect(Dialect::Gjson);
    let program = Program::compile_with("spec.suspend", &options).unwrap();
    assert_eq!(
        explain::program(&program, &document(JOB))
            .first_loss()
            .unwrap()
            .text(),
        "`spec.suspend` is true, and only an object or a non-empty array holds"
    );
}

#[test]
fn a_selector_blames_by_what_its_comma_means() {
    let rule = Rule::builder()
        .options(Options::new().dialect(Dialect::Argo))
        .failure("status.failed > 3,status.x")
        .success("status.x != 1,!status.y,status.phase == Done")
        .build()
        .unwrap();
    let explanations = explain::rule(&rule, &document(JOB));
    assert_eq!(blamed(&explanations[0]), ["status.failed > 3", "x"]);
    assert_eq!(blamed(&explanations[1]), ["status.phase == Done"]);
}
