//! A cause's message that is written as prose, and not as an expression.

use crate::document::json::string::quoted;
use crate::kubernetes::causes::rules::rule::{QUOTE_MESSAGE, is_prose};
use crate::kubernetes::kinds::facts::Facts as KindFacts;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::schema::FieldSchema;
use crate::tools::lint::setting::Setting;
use crate::tools::lint::wording::is_near_miss;

pub(crate) static RULE: LintRule = LintRule {
    name: "unquoted-message",
    severity: Severity::Error,
    hooks: &[],
};

#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, reason = "rule files are YAML")
)]
pub(crate) fn problem(source: &str, compiles: bool, setting: &Setting<'_>) -> Option<Problem> {
    let text = source.trim();
    if !is_prose(text) || (compiles && starts_as_expression(text, &setting.schema)) {
        return None;
    }
    let span = trimmed_span(source);
    let message = "this is read as an expression, not as text";
    // A lone word in lower case may be a wrong guess at a field.
    let is_surely_text = text.contains(' ') || text.starts_with(char::is_uppercase);
    Some(Problem::new(span, message, QUOTE_MESSAGE).with_fix_if(is_surely_text, span, quoted(text)))
}

/// Whether it is a call, or its first word is `null`, a number, or about a field of the subject.
fn starts_as_expression(text: &str, subject: &FieldSchema<'_>) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    let is_near = |field: &str| word.starts_with(char::is_lowercase) && is_near_miss(word, field);
    text.contains('(')
        || word == "null"
        || word.parse::<f64>().is_ok()
        || subject.fields().any(is_near)
        || knowledge::keys_at(&[], &KindFacts::default()).any(is_near)
}
