//! An expression that does not parse or compile.

use crate::error::Error;
use crate::options::Dialect;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::setting::LintContext;

pub(crate) static RULE: LintRule = LintRule {
    name: "invalid-expression",
    severity: Severity::Error,
    summary: "An expression that does not parse or compile",
    details: "The expression is malformed, calls a function wrongly, or passes a limit. Go gjson\n\
        reports no such error: it reads as much as it can, and the condition most likely never\n\
        holds. Argo accepts a workflow with such a condition, and fails the step once it has made\n\
        the object.",
    flagged: r#"-e 'status.conditions.#(type == "Complete"'"#,
    fixed: r#"-e 'status.conditions.#(type == "Complete")'"#,
    hooks: &[],
};

const HELP: &str = "correct the expression; the other rules run once it compiles";

pub(crate) fn problem(error: &Error, cx: &LintContext<'_>) -> Problem {
    let whole = trimmed_span(cx.source);
    let span = error.span().unwrap_or_else(|| whole.into());
    let problem = Problem::new(span, error.message(), error.help().unwrap_or(HELP));
    if cx.read_as == Dialect::Argo
        && let Some(meant) = cx.setting.selector_meant_by(cx.source, cx.half)
    {
        return problem.with_fix(whole, meant);
    }
    problem
}
