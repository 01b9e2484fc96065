//! Capitals looked for in the result of `lower`.

use super::{Check, Facts, Problem, Rule, Severity, quoted, shown};
use crate::syntax::ast::{Expr, ExprKind, Span};

pub(super) static RULE: Rule = Rule {
    name: "upper-after-lower",
    severity: Severity::Error,
    summary: "Capitals looked for in the result of `lower`",
    details: "`lower` leaves no capitals, so its result never equals, matches or contains a text that\n\
        has one.",
    flagged: r#"--success 'lower(status.phase) == "Succeeded"'"#,
    fixed: r#"--success 'lower(status.phase) == "succeeded"'"#,
    checks: &[Check::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let problem = |(text, span): (&str, Span)| {
        let lower = quoted(&text.to_lowercase());
        let message = format!("`lower` leaves no capitals, but `{}` has one", shown(text));
        Problem::new(span, message, format!("write `{}`", shown(&lower))).fix(span, lower)
    };
    let sought = facts.expr.descendants().flat_map(sought);
    sought
        .filter(|(text, _)| text.contains(|c: char| c.is_ascii_uppercase()))
        .map(problem)
        .collect()
}

/// The texts that `expr` looks for in a result of `lower`.
fn sought(expr: &Expr) -> Vec<(&str, Span)> {
    let is_lower = |expr: &Expr| {
        expr.as_call()
            .is_some_and(|call| call.function.name() == "lower")
    };
    let others = match &expr.kind {
        ExprKind::Compare(comparison, sides) => match &**sides {
            [left, right] if is_lower(left) && comparison.is_membership() => right
                .as_list()
                .into_iter()
                .flatten()
                .map(|member| &member.value)
                .collect(),
            [left, right]
                if is_lower(left) && (comparison.is_equality() || comparison.is_pattern()) =>
            {
                vec![right]
            }
            [left, right] if is_lower(right) && comparison.is_equality() => vec![left],
            _ => Vec::new(),
        },
        ExprKind::Call(call)
            if super::searches_text(call.function.name())
                && call.arguments.first().is_some_and(is_lower) =>
        {
            call.arguments[1..].iter().collect()
        }
        ExprKind::Test(test) if test.path.as_ref().is_some_and(is_lower) => {
            let exact = test
                .check
                .iter()
                .filter(|check| check.comparison.is_equality() || check.comparison.is_pattern());
            return exact
                .map(|check| (check.value.text(), check.value_span))
                .collect();
        }
        _ => Vec::new(),
    };
    others
        .into_iter()
        .filter_map(|other| Some((other.as_string()?, other.ungrouped().span)))
        .collect()
}
