//! Capitals looked for in the result of `lower`.

use crate::document::json::string::quoted;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Span};
use crate::syntax::functions::Function;
use crate::tools::lint::calls::{is_call_of, searches_text};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::Facts;
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "upper-after-lower",
    severity: Severity::Error,
    hooks: &[Hook::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for expr in facts.expr.descendants() {
        if let ExprKind::Test(test) = &expr.kind
            && test.path.as_ref().is_some_and(is_lower)
            && let Some(check) = &test.check
            && compares_text(check.comparison)
        {
            problems.extend(problem(check.value.text(), check.value_span));
        }
        for sought in sought_in_lower(expr) {
            if let Some(text) = sought.as_string() {
                problems.extend(problem(text, sought.ungrouped().span));
            }
        }
    }
    problems
}

fn problem(text: &str, span: Span) -> Option<Problem> {
    if !text.contains(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let lower = quoted(&text.to_lowercase());
    let message = format!("`lower` leaves no capitals, but `{}` has one", shown(text));
    let help = format!("write `{}`", shown(&lower));
    Some(Problem::new(span, message, help).with_fix(span, lower))
}

fn is_lower(expr: &Expr) -> bool {
    is_call_of(expr, Function::Lower)
}

fn compares_text(comparison: Comparison) -> bool {
    comparison.is_equality() || comparison.is_pattern()
}

/// What a comparison or a call looks for in a result of `lower`.
fn sought_in_lower(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Compare(comparison, sides) => {
            let [left, right] = &**sides;
            if is_lower(left) && comparison.is_membership() {
                let members = right.as_list().unwrap_or_default();
                members.iter().map(|member| &member.value).collect()
            } else if is_lower(left) && compares_text(*comparison) {
                vec![right]
            } else if is_lower(right) && comparison.is_equality() {
                vec![left]
            } else {
                Vec::new()
            }
        }
        ExprKind::Call(call) => match &call.arguments[..] {
            [whole, part] if searches_text(call.function) && is_lower(whole) => vec![part],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
