//! JSONPath, or another habit from kubectl.

use super::invalid_expression::with_mending;
use super::not_gjson::span_to_replace;
use crate::options::Dialect;
use crate::syntax::as_plain_gjson;
use crate::syntax::habits::{JSONPATH_HELP, Mending, write_advice};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::{outside_strings, trimmed_span};
use crate::tools::lint::rewriting::{hides_mistake, needs_guess};
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::setting::LintContext;
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "jsonpath",
    severity: Severity::Error,
    hooks: &[Hook::Text(check)],
};

fn check(cx: &LintContext<'_>, compiles: bool) -> Option<Problem> {
    let text = cx.source.trim().trim_start_matches("--for=");
    let starts_at_dollar = match cx.read_as {
        // `{$.a}` is a multipath here, but nobody means that.
        Dialect::Jobcond if compiles && !text.starts_with("{$.") => return None,
        Dialect::Jobcond => false,
        Dialect::Gjson => text.starts_with("$.") || text.starts_with("$["),
        // Its parser says what Argo has instead.
        Dialect::Argo => return None,
    };
    if let Some(wanted) = text.strip_prefix("condition=")
        && !wanted.starts_with(['=', '"'])
    {
        return Some(wait_for(wanted, cx));
    }
    let mending = Mending::of(cx.source, cx.read_as, &cx.setting.config.options);
    let is_jsonpath = match &mending {
        Some(mending) if cx.read_as == Dialect::Jobcond => mending.has_jsonpath(),
        _ => starts_at_dollar || starts_like_jsonpath(text) || has_subscript(text),
    };
    if !is_jsonpath {
        return None;
    }
    let mut problem = Problem::new(
        trimmed_span(cx.source),
        "this is JSONPath, which is another language",
        JSONPATH_HELP,
    );
    Some(match mending {
        Some(mending) if cx.read_as == Dialect::Gjson => in_gjson(problem, &mending, cx),
        Some(mending) => {
            problem.help = mending.advice();
            with_mending(problem, &mending, cx)
        }
        None => problem,
    })
}

fn in_gjson(mut problem: Problem, mending: &Mending, cx: &LintContext<'_>) -> Problem {
    let mended = LintContext {
        source: mending.text(),
        ..*cx
    };
    let mut is_guess = mending.is_guess();
    let gjson = if let Some(gjson) = as_plain_gjson(mended.source, &cx.setting.config.options) {
        problem.help = write_advice(&gjson);
        gjson
    } else if cx.is_condition()
        && let Some(gjson) = cx.setting.translated(mended.source, cx.half)
    {
        problem.help = format!(
            "{}, which is gjson for `{}`",
            write_advice(&gjson),
            shown(mended.source.trim())
        );
        is_guess |= needs_guess(&mended) || hides_mistake(&mended, &gjson);
        gjson
    } else {
        return problem;
    };
    let span = span_to_replace(cx.source, &gjson);
    if is_guess {
        problem.with_suggestion(span, gjson)
    } else {
        problem.with_fix(span, gjson)
    }
}

/// `wanted` is what follows `condition=`: a type, and perhaps `=` and a status.
fn wait_for(wanted: &str, cx: &LintContext<'_>) -> Problem {
    let (name, status) = wanted.split_once('=').unwrap_or((wanted, "True"));
    // kubectl ignores case, and types and statuses start with a capital.
    let name = shown(&capitalised(name));
    let status = shown(&capitalised(&status.to_ascii_lowercase()));
    let spelt = match cx.read_as {
        Dialect::Jobcond if status == "True" => format!(r#"condition("{name}")"#),
        Dialect::Jobcond | Dialect::Argo => format!(r#"condition("{name}", "{status}")"#),
        Dialect::Gjson => format!(r#"status.conditions.#(type=="{name}")#|#(status=="{status}")#"#),
    };
    let help = format!("write `{spelt}`, or pass it to `jobcond wait --for`");
    Problem::new(
        trimmed_span(cx.source),
        "this is the syntax of `kubectl wait --for`",
        help,
    )
}

fn capitalised(word: &str) -> String {
    let mut chars = word.chars();
    let first = chars.next().map(|c| c.to_ascii_uppercase());
    first.into_iter().chain(chars).collect()
}

fn starts_like_jsonpath(text: &str) -> bool {
    let starts = ["{.", "{$.", "{range ", "jsonpath="];
    starts.iter().any(|start| text.starts_with(start))
        || (text.starts_with('.') && !text.starts_with(".."))
}

/// `[?(...)]`, or after a name `[0]`, `[*]` and the like.
fn has_subscript(text: &str) -> bool {
    let mut brackets = outside_strings(text).filter(|&(_, c)| c == '[');
    brackets.any(|(at, _)| {
        let before = &text[..at];
        let inside = &text[at + 1..];
        let follows_name =
            before.ends_with(|c: char| c.is_alphanumeric() || c == ']') && !before.ends_with(" in");
        let is_subscript =
            inside.starts_with(|c: char| c.is_ascii_digit() || "?*-:'\"]".contains(c));
        inside.starts_with("?(") || (follows_name && is_subscript)
    })
}
