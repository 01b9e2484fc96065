//! Moves a condition on one field up to the value that has that field.

use crate::syntax::ast::{Comparison, Expr, ExprKind, Head, Literal, Path, Step, StepKind};
use crate::syntax::functions::Function;

/// Puts `base`, a path of keys, before each path of `expr` that starts at the current value.
pub(super) fn rebase(expr: &mut Expr, base: &Path) {
    match &mut expr.kind {
        ExprKind::Path(path) => rebase_path(path, base),
        ExprKind::Call(call) => {
            // The second argument of a function such as `any` has a current value of its own.
            let outer = if call.function.is_fold() {
                1
            } else {
                usize::MAX
            };
            rebase_each(call.arguments.iter_mut().take(outer), base);
        }
        ExprKind::Group(inner) | ExprKind::Not(inner) => rebase(inner, base),
        ExprKind::And(all) | ExprKind::Or(all) | ExprKind::Coalesce(all) => rebase_each(all, base),
        ExprKind::Arithmetic(first, rest) => {
            rebase(first, base);
            rebase_each(rest.iter_mut().map(|(_, operand)| operand), base);
        }
        ExprKind::Compare(_, sides) => rebase_each(&mut **sides, base),
        // A plain condition has none of the last three.
        ExprKind::Literal(_)
        | ExprKind::UnknownCall(_)
        | ExprKind::Test(_)
        | ExprKind::Requirement(_) => {}
    }
}

fn rebase_each<'e>(all: impl IntoIterator<Item = &'e mut Expr>, base: &Path) {
    for expr in all {
        rebase(expr, base);
    }
}

fn rebase_path(path: &mut Path, base: &Path) {
    match (
        &mut path.head,
        path.steps.first_mut().map(|step| &mut step.kind),
    ) {
        (Head::Expr(head), _) => rebase(head, base),
        (Head::Root | Head::Lines, _) | (Head::Implicit, Some(StepKind::Literal(_))) => {}
        (Head::Implicit, Some(StepKind::Array(members) | StepKind::Object(members))) => {
            rebase_each(members.iter_mut().map(|member| &mut member.value), base);
        }
        (Head::Implicit | Head::Current, _) => *path = joined(base, &path.steps),
    }
}

/// `base`, and `steps` after it.
pub(super) fn joined(base: &Path, steps: &[Step]) -> Path {
    let steps = [&base.steps, steps].concat();
    let head = match base.head {
        Head::Root => Head::Root,
        _ if steps.is_empty() => Head::Current,
        _ => Head::Implicit,
    };
    Path { head, steps }
}

/// Whether a plain condition is sure to be false if the current value is missing.
pub(super) fn needs_current_value(expr: &Expr) -> bool {
    let reads_it = |expr: &Expr| {
        expr.as_path().is_some_and(|path| {
            let mut steps = path.steps.iter();
            matches!(path.head, Head::Implicit | Head::Current)
                && steps.all(|step| step.kind.is_key() || step.kind.maps())
        })
    };
    match &expr.ungrouped().kind {
        ExprKind::And(operands) => operands.iter().any(needs_current_value),
        ExprKind::Or(operands) => operands.iter().all(needs_current_value),
        ExprKind::Compare(comparison, sides) => {
            let is_null_test =
                *comparison == Comparison::Equal && sides[1].as_literal() == Some(&Literal::Null);
            reads_it(&sides[0]) && !is_null_test
        }
        ExprKind::Call(call) => {
            matches!(
                call.function,
                Function::Exists | Function::Any | Function::All
            ) && reads_it(&call.arguments[0])
        }
        _ => reads_it(expr),
    }
}
