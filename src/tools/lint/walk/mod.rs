//! Evaluates an expression on no document in particular, noting what each step and test is applied to.

#[cfg(test)]
mod agreement;
mod call;
mod comparison;
mod expression;
mod facts;
mod inferred;
mod modifier;
mod path;
mod walker;

pub(crate) use facts::{
    AppliedStep, Facts, LiteralTest, RootCondition, Usage, UsedAs, WrittenLiteral,
};
pub(crate) use inferred::{DEEPEST, Derivation, DocumentPlace, Inferred};

use super::setting::LintContext;
use crate::syntax::ast::{Expr, ExprKind, Head, Member, Step, StepKind};
use crate::syntax::modifiers::Modifier;
use walker::Walker;

/// `expr` must be one that compiles.
pub(crate) fn walk<'a>(cx: LintContext<'a>, expr: &'a Expr) -> Facts<'a> {
    let mut walker = Walker::new(cx, expr);
    let scope = walker.root_scope();
    if cx.is_condition() {
        walker.truth(expr, &scope);
    } else {
        walker.value(expr, &scope);
    }
    walker.facts
}

/// The facts of each part that is enough by itself: those of `a || b`, and of `[a,b].@flatten`.
pub(crate) fn alternatives<'a>(facts: &Facts<'a>) -> impl Iterator<Item = Facts<'a>> + use<'a> {
    let mut parts = Vec::new();
    let mut pending = vec![facts.expr];
    while let Some(expr) = pending.pop() {
        let expr = expr.ungrouped();
        if let ExprKind::Or(operands) = &expr.kind {
            pending.extend(operands.iter().rev());
        } else if let Some(members) = listed_alternatives(expr) {
            pending.extend(members.iter().rev().map(|member| &member.value));
        } else {
            parts.push(expr);
        }
    }
    let cx = facts.cx;
    parts.into_iter().map(move |part| walk(cx, part))
}

/// The members of `[a,b]`, if nothing but `@flatten` follows.
pub(crate) fn listed_alternatives(expr: &Expr) -> Option<&[Member]> {
    let flattens = |step: &Step| {
        matches!(
            step.kind,
            StepKind::Modifier {
                modifier: Modifier::Flatten { .. },
                ..
            }
        )
    };
    let path = expr.as_path()?;
    let (first, rest) = path.steps.split_first()?;
    match (&path.head, &first.kind) {
        (Head::Implicit, StepKind::Array(members)) if rest.iter().all(flattens) => Some(members),
        _ => None,
    }
}
