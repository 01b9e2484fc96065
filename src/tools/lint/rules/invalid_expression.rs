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
