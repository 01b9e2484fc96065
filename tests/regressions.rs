//! Inputs that once went wrong.

use jobcond::{Document, ErrorKind, Program};

fn eval(expression: &str, json: &str) -> Result<String, ErrorKind> {
    let value = Program::compile(expression)
        .and_then(|program| program.eval(&Document::parse(json.as_bytes())?));
    value
        .map(|value| value.to_string())
        .map_err(|error| error.kind())
}

#[test]
fn only_rfc_3339_is_a_timestamp() {
    for text in [
        "20260101T000000Z",
        "2026-01-01T00:00Z",
        "2026-01-01 00+01",
        "2026-01-01T00:00:00Z[UTC]",
        "2026-01-01T00:00:00",
    ] {
        assert_eq!(
            eval("time(@)", &format!("\"{text}\"")),
            Err(ErrorKind::Value),
            "{text}"
        );
    }
    assert_eq!(
        eval("time(@)", "\"1970-01-01T01:00:01.5+01:00\"").unwrap(),
        "1.5"
    );
}

#[test]
fn a_state_without_its_quotes_is_not_a_field() {
    for expression in ["phase in Failed", "condition(Failed)", "duration(1h)"] {
        assert_eq!(
            eval(expression, "{}"),
            Err(ErrorKind::Syntax),
            "{expression}"
        );
    }
    assert_eq!(
        eval("phase in phases", r#"{"phase": "A", "phases": ["A"]}"#).unwrap(),
        "true"
    );
}
