//! Explanations, as a host reads them.

mod blame;
mod property;

use jobcond::explain::{self, Explanation, TraceKind, TraceStep};
use jobcond::{Dialect, Document, ErrorKind, Limits, Options, Part, Program, Rule};
use serde_json::json;

const JOB: &str = r#"{"status": {"phase": "Running", "failed": 3, "conditions": [
    {"type": "Created", "status": "True"}, {"type": "Failed", "status": "False"}]}}"#;

fn document(json: &str) -> Document<'_> {
    Document::parse(json.as_bytes()).unwrap()
}

fn explained(expression: &str, json: &str) -> Explanation {
    explain::program(&Program::compile(expression).unwrap(), &document(json))
}

fn losses(steps: &[TraceStep]) -> Vec<&TraceStep> {
    let within = |step| match TraceStep::kind(step) {
        TraceKind::Lost => vec![step],
        _ => losses(step.steps()),
    };
    steps.iter().flat_map(within).collect()
}

/// Each step's depth, kind, and part of the expression.
fn outline(explanation: &Explanation) -> Vec<(usize, TraceKind, &str)> {
    fn add<'a>(
        steps: &[TraceStep],
        depth: usize,
        expression: &'a str,
        outline: &mut Vec<(usize, TraceKind, &'a str)>,
    ) {
        for step in steps {
            outline.push((depth, step.kind(), &expression[step.span()]));
            add(step.steps(), depth + 1, expression, outline);
        }
    }
    let mut outline = Vec::new();
    add(
        explanation.steps(),
        0,
        explanation.expression(),
        &mut outline,
    );
    outline
}

#[test]
fn steps_form_a_tree_with_spans() {
    let expression = r#"status.conditions.#(type=="Failed")#|#(status=="True")#"#;
    assert_eq!(
        outline(&explained(expression, JOB)),
        [
            (0, TraceKind::Path, "status"),
            (0, TraceKind::Path, "conditions"),
            (0, TraceKind::Path, r#"#(type=="Failed")#"#),
            (1, TraceKind::Item, r#"type=="Failed""#),
            (1, TraceKind::Item, r#"type=="Failed""#),
            (0, TraceKind::Path, r#"#(status=="True")#"#),
            (1, TraceKind::Item, r#"status=="True""#),
            (1, TraceKind::Lost, r#"#(status=="True")#"#),
        ]
    );
}

#[test]
fn operands_after_the_deciding_one_are_left_out() {
    let explanation = explained("status.failed > 2 || status.phase == 'Failed'", JOB);
    assert_eq!(
        outline(&explanation),
        [
            (0, TraceKind::Operand, "status.failed > 2"),
            (1, TraceKind::Operand, "status.failed"),
        ]
    );
    let failed = explanation.steps()[0].steps()[0].value().unwrap();
    assert_eq!(failed.as_json(), Some("3"));
    assert_eq!(explanation.holds(), Some(true));
    assert!(explanation.first_loss().is_none());
}

#[test]
fn a_loss_points_at_the_part_that_found_nothing() {
    for (expression, lost, reason) in [
        ("status.é == 1", "é", "has no key `é`"),
        ("status.conditions.type", "type", "is an array"),
        ("status.conditions.#.reason", "reason", "it has no key"),
        (
            "condition('Failed')",
            "condition('Failed')",
            r#""Failed" = "False""#,
        ),
    ] {
        let explanation = explained(expression, JOB);
        let loss = explanation.first_loss().expect(expression);
        assert_eq!(&expression[loss.span()], lost);
        assert!(loss.text().contains(reason), "{loss:?}");
    }
}

#[test]
fn the_value_is_the_programs() {
    for expression in ["status", "status.x", "status.x ?? null", "len(status) * 2"] {
        let value = Program::compile(expression)
            .unwrap()
            .eval(&document(JOB))
            .unwrap();
        let explanation = explained(expression, JOB);
        let seen = explanation.value().unwrap();
        assert_eq!(seen.as_json(), value.as_json());
        assert_eq!(seen.is_missing(), value.is_missing());
    }
}

#[test]
fn an_error_comes_with_the_steps_before_it() {
    let explanation = explained("status.phase + 1 > 2", JOB);
    assert_eq!(explanation.error().unwrap().kind(), ErrorKind::Type);
    assert_eq!((explanation.value(), explanation.holds()), (None, None));
    let sum = &explanation.steps()[0];
    assert_eq!(sum.value(), None);
    assert_eq!(sum.steps()[0].text(), r#"status.phase → "Running""#);
}

#[test]
fn a_value_that_is_no_condition_is_an_error_only_in_a_rule() {
    let of_program = explained("status.phase", JOB);
    assert_eq!((of_program.holds(), of_program.error()), (None, None));

    let rule = Rule::builder().failure("status.phase").build().unwrap();
    let error = rule.verdict(&document(JOB)).unwrap_err();
    assert_eq!(
        explain::rule(&rule, &document(JOB))[0].error(),
        Some(&error)
    );
}

#[test]
fn the_programs_options_apply() {
    let options = Options::new()
        .dialect(Dialect::Gjson)
        .modifier("upper", |json, _| Some(json.to_uppercase()));
    let program = Program::compile_with("status.phase.@upper", &options).unwrap();
    let explanation = explain::program(&program, &document(JOB));
    assert_eq!(explanation.value().unwrap().summary(), r#""RUNNING""#);
    assert_eq!(explanation.holds(), Some(false));
}

#[test]
fn a_rule_is_explained_up_to_the_condition_that_holds() {
    let rule = Rule::builder()
        .success("done == true")
        .failure("n == 1")
        .or_failure("n == 2")
        .build()
        .unwrap();
    let tested = |json| {
        let explanations = explain::rule(&rule, &document(json));
        let place = |each: &Explanation| (each.part().unwrap(), each.index_in_part());
        explanations.iter().map(place).collect::<Vec<_>>()
    };
    let all = [(Part::Failure, 0), (Part::Failure, 1), (Part::Success, 0)];
    assert_eq!(tested(r#"{"n": 1}"#), all[..1]);
    assert_eq!(tested(r#"{"n": 2, "done": true}"#), all[..2]);
    assert_eq!(tested(r#"{"n": 3}"#), all);
}

#[test]
fn its_size_is_bounded() {
    let rows = json!({"rows": vec![vec![vec![0; 20]; 20]; 20]}).to_string();
    let explanation = explained("any(rows, any(@, any(@, @ > 0)))", &rows);
    assert!(explanation.is_cut_short());
    assert_eq!(explanation.holds(), Some(false));
    assert!(outline(&explanation).len() < 500);

    let rows = explanation.steps()[0].value().unwrap();
    assert_eq!((rows.summary(), rows.as_json()), ("an array of 20", None));
    assert!(!rows.is_missing());
}

#[test]
fn the_deepest_expression_fits_a_threads_stack() {
    let json = format!("{}1{}", "[".repeat(80), "]".repeat(80));
    let depth = Limits::default().expression_depth;
    for (open, close) in [("any(@, ", ")"), ("#(", ")"), ("if(a, b, ", ")"), ("!", "")] {
        let deepest = format!("{}x{}", open.repeat(depth), close.repeat(depth));
        assert!(!explained(&deepest, &json).steps().is_empty());
    }
}

#[test]
fn a_loss_serialises() {
    let explanation = serde_json::to_value(explained("x", "{}")).unwrap();
    assert_eq!(
        explanation["steps"],
        json!([{
            "kind": "path",
            "span": {"start": 0, "end": 1},
            "text": "x → missing",
            "value": {"missing": true, "summary": "missing", "json": null},
            "steps": [{
                "kind": "lost",
                "span": {"start": 0, "end": 1},
                "text": "the document has no key `x`; it is empty",
                "value": null,
                "steps": [],
            }],
        }])
    );
}
