//! An expression that does not parse or compile.

use crate::error::Error;
use crate::options::Dialect;
use crate::syntax::habits::Mending;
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
    if cx.read_as == Dialect::Jobcond
        && let Some(mending) = Mending::of(cx.source, cx.read_as, &cx.setting.config.options)
    {
        return with_mending(problem, &mending, cx);
    }
    problem
}

/// Offers the rewriting if it compiles, and as a fix if that takes no guess.
pub(super) fn with_mending(problem: Problem, mending: &Mending, cx: &LintContext<'_>) -> Problem {
    let mended = LintContext {
        source: mending.text(),
        read_as: Dialect::Jobcond,
        ..*cx
    };
    if mended.unit().check(&cx.setting.config.options).is_err() {
        return problem;
    }
    let (span, replacement) = mending.edit_within_line(cx.source);
    if mending.is_guess() {
        problem.with_suggestion(span, replacement)
    } else {
        problem.with_fix(span, replacement)
    }
}
