//! A value that the schema does not allow in that field.

use serde_json::Value;

use crate::text::closest;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{listed_names, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-enum-value",
    severity: Severity::Error,
    hooks: &[Hook::Literal(check)],
};

fn check(test: &LiteralTest<'_>, literal: &WrittenLiteral<'_>, _: &Facts<'_>) -> Option<Problem> {
    let schema = &test.subject.place.as_ref()?.schema;
    if !test.expects(literal) || schema.allowed()?.any(|value| is_written_as(value, literal)) {
        return None;
    }
    let allowed: Vec<_> = schema.allowed()?.map(text_of).collect();
    let all = listed_names(allowed.iter().map(String::as_str), "or");
    let meant = closest(literal.text, allowed.iter().map(String::as_str));
    let message = format!("{} is never `{}`", test.subject.name(), shown(literal.text));
    let help = match meant {
        Some(meant) => format!("did you mean `{}`? the schema allows {all}", shown(meant)),
        None => format!("the schema allows {all}"),
    };
    Some(literal.problem(message, help, meant))
}

fn is_written_as(value: &Value, literal: &WrittenLiteral<'_>) -> bool {
    match value {
        Value::Number(number) => literal.number() == number.as_f64(),
        Value::String(text) => literal.text == text,
        Value::Bool(flag) => literal.text.parse() == Ok(*flag),
        Value::Null | Value::Array(_) | Value::Object(_) => false,
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
