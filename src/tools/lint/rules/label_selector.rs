//! The syntax of a label or field selector.

use crate::document::json::string::quoted;
use crate::options::Dialect;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::{outside_strings, trimmed_span};
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::setting::LintContext;
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "label-selector",
    severity: Severity::Error,
    hooks: &[Hook::Text(check)],
};

fn check(cx: &LintContext<'_>, compiles: bool) -> Option<Problem> {
    let text = cx.source.trim();
    match cx.read_as {
        // `a = 1` and `a != b.c` are selectors too, but mean what they say.
        Dialect::Jobcond if compiles && !text.ends_with(')') => return None,
        Dialect::Argo => return None,
        Dialect::Jobcond | Dialect::Gjson => {}
    }
    let mut tests = Vec::new();
    for requirement in requirements(text) {
        let requirement = requirement.trim();
        tests.push(set_test(requirement).or_else(|| equality_test(requirement))?);
    }
    let meant = tests.join(" && ");
    let meant = cx.setting.translated(&meant, cx.half).unwrap_or(meant);
    let help = format!(
        "write `{}`; if a shell ate the quotes, put the whole expression in single quotes",
        shown(&meant)
    );
    Some(Problem::new(
        trimmed_span(cx.source),
        "this is the syntax of a label selector",
        help,
    ))
}

/// The parts of `text` between the commas that are outside parentheses.
fn requirements(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, c) in outside_strings(text) {
        match c {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 0 => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

fn is_word(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./".contains(c))
}

/// `key in (a, b)` or `key notin (a, b)`, in the default dialect.
fn set_test(requirement: &str) -> Option<String> {
    let (head, set) = requirement.strip_suffix(')')?.split_once('(')?;
    let head = head.trim_end();
    let (key, operator) = match head.strip_suffix(" notin") {
        Some(key) => (key.trim(), "not in"),
        None => (head.strip_suffix(" in")?.trim(), "in"),
    };
    let values: Vec<_> = set.split(',').map(str::trim).collect();
    if !is_word(key)
        || values
            .iter()
            .any(|value| !is_word(value) || value.contains('.'))
    {
        return None;
    }
    let values: Vec<_> = values.into_iter().map(quoted).collect();
    Some(format!("{key} {operator} [{}]", values.join(", ")))
}

/// `key=value` or `key!=value`, in the default dialect.
fn equality_test(requirement: &str) -> Option<String> {
    let (key, value) = requirement.split_once('=')?;
    let (key, operator) = match key.strip_suffix('!') {
        Some(key) => (key, "!="),
        None => (key, "=="),
    };
    if !is_word(key) || !is_word(value) {
        return None;
    }
    if matches!(value, "true" | "false") || value.parse::<i64>().is_ok() {
        Some(format!("{key} {operator} {value}"))
    } else {
        Some(format!("{key} {operator} {}", quoted(value)))
    }
}
