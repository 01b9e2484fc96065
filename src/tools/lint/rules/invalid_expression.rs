//! An expression that does not parse or compile.

use crate::error::Error;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "invalid-expression",
    severity: Severity::Error,
    summary: "An expression that does not parse or compile",
    details: "The expression is malformed, calls a function wrongly, or passes a limit. Go gjson\n\
        reports no such error: it reads as much as it can, and the condition most likely never\n\
        holds.",
    flagged: r#"-e 'status.conditions.#(type == "Complete"'"#,
    fixed: r#"-e 'status.conditions.#(type == "Complete")'"#,
    hooks: &[],
};

const HELP: &str = "correct the expression; the other rules run once it compiles";

pub(crate) fn problem(error: &Error, source: &str) -> Problem {
    let span = error.span().unwrap_or_else(|| trimmed_span(source).into());
    Problem::new(span, error.message(), error.help().unwrap_or(HELP))
}
