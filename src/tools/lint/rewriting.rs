//! Whether a condition that should be gjson, but reads in the default dialect, can be replaced by its
//! translation without asking.

use std::collections::HashSet;

use super::analysis::check_conditions;
use super::finding::Finding;
use super::halves::Half;
use super::rule::Extent;
use super::setting::LintContext;
use crate::options::Dialect;
use crate::syntax::ast::{Expr, ExprKind, Head, StepKind};
use crate::syntax::parse;

/// Whether the default dialect's reading may well not be what its writer meant.
pub(super) fn needs_guess(cx: &LintContext<'_>) -> bool {
    let options = cx.setting.config.options.clone().dialect(Dialect::Jobcond);
    let Ok(whole) = parse(cx.source, &options) else {
        return true;
    };
    let mut pending = vec![(&whole, false)];
    while let Some((expr, is_in_query)) = pending.pop() {
        if has_unclear_operand(expr, is_in_query) {
            return true;
        }
        let is_in_query = is_in_query || has_query(expr);
        pending.extend(
            expr.children()
                .into_iter()
                .map(|child| (child, is_in_query)),
        );
    }
    false
}

fn has_query(path: &Expr) -> bool {
    let mut steps = path.as_path().into_iter().flat_map(|path| &path.steps);
    steps.any(|step| matches!(step.kind, StepKind::Query { .. }))
}

fn has_unclear_operand(expr: &Expr, is_in_query: bool) -> bool {
    // To gjson a field by itself tests that it exists, but under logic it must be true.
    let may_test_presence = |operand: &Expr| is_in_query && is_field(operand);
    match &expr.kind {
        ExprKind::Not(operand) => may_test_presence(operand),
        ExprKind::And(operands) | ExprKind::Or(operands) => {
            // The `<5` of `n>1&&<5` tests the element, but was meant for `n`.
            let omits_subject =
                !operands.iter().all(has_no_subject) && operands.iter().any(has_no_subject);
            omits_subject
                || operands
                    .iter()
                    .any(|operand| is_word(operand) || may_test_presence(operand))
        }
        _ => false,
    }
}

/// As the `Error` of `phase=="Failed"||Error`, which could be a field or a second value.
fn is_word(expr: &Expr) -> bool {
    expr.ungrouped()
        .as_lone_step()
        .is_some_and(StepKind::is_key)
}

fn is_field(expr: &Expr) -> bool {
    expr.as_path().is_some_and(|path| {
        matches!(path.head, Head::Implicit)
            && path.steps.last().is_some_and(|step| step.kind.is_key())
    })
}

fn has_no_subject(expr: &Expr) -> bool {
    matches!(&expr.ungrouped().kind, ExprKind::Test(test) if test.path.is_none())
}

/// Whether the condition has a mistake that could no longer be seen in `translation`.
pub(super) fn hides_mistake(cx: &LintContext<'_>, translation: &str) -> bool {
    let half = cx.half.unwrap_or(Half::Success);
    let broken_rules = |setting, source| -> HashSet<_> {
        let condition = LintContext::condition(setting, half, source);
        let findings = check_conditions(&[condition], Extent::Part);
        findings.iter().flatten().map(Finding::rule).collect()
    };
    let as_written = cx.setting.in_default_dialect();
    let before = broken_rules(&as_written, cx.source);
    !before.is_empty() && !before.is_subset(&broken_rules(cx.setting, translation))
}
