//! An expression that does not parse or compile.

use super::{Problem, Rule, Severity, whole};
use crate::error::Error;

pub(in crate::tools::lint) static RULE: Rule = Rule {
    name: "invalid-expression",
    severity: Severity::Error,
    summary: "An expression that does not parse or compile",
    details: "The expression is malformed, calls a function wrongly, or passes a limit. Go gjson\n\
        reports no such error: it reads as much as it can, and the condition most likely never\n\
        holds.",
    flagged: r#"-e 'status.conditions.#(type == "Complete"'"#,
    fixed: r#"-e 'status.conditions.#(type == "Complete")'"#,
    checks: &[],
};

pub(in crate::tools::lint) fn problem(error: &Error, source: &str) -> Problem {
    let span = error.span().unwrap_or_else(|| whole(source).into());
    Problem::new(
        span,
        error.message(),
        error
            .help()
            .unwrap_or("correct the expression; the other rules run once it compiles"),
    )
}
