//! Explains operators, an operand at a time.

use super::blame::{Need, is_absent};
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::path::PathDetail;
use super::seen::SeenValue;
use super::trace::{TraceKind, TraceStep};
use crate::error::Result;
use crate::syntax::ast::{Expr, ExprKind, Head, Path, Span};

impl Explainer<'_, '_> {
    /// Adds the value of `expr`, and under it how that came about, with a loss if it doesn't meet `need`.
    pub(super) fn operand(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        need: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        if is_constant(expr) || !self.has_room(need) {
            return Ok(());
        }
        // An error is raised by the innermost part that has it, so that the steps lead there.
        let (value, unmet) = self.look_at(expr, current, need);
        let value = value.ok();
        let summary = value.as_ref().map_or("an error", SeenValue::summary);
        let text = format!("{} → {summary}", self.name(expr.span));
        let mut step = TraceStep::new(TraceKind::Operand, expr.span, text);
        let outcome = if expr.as_path().is_some_and(is_only_keys) {
            let detail = PathDetail::OnlyAbsence;
            self.path(expr.ungrouped(), current, unmet, detail, &mut step.steps)
        } else {
            self.parts(expr, current, unmet, &mut step.steps)
        };
        if let Some(value) = &value {
            self.blame(expr, value, unmet, &mut step.steps);
        }
        trace.push(step.with_value(value));
        outcome
    }

    /// Adds the steps or operands of `expr`, as far as they are evaluated, and hands its `unmet` need
    /// on to them.
    pub(super) fn parts(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        if !self.has_room(unmet) {
            return Ok(());
        }
        let expr = expr.ungrouped();
        match &expr.kind {
            ExprKind::Path(_) => self.path(expr, current, unmet, PathDetail::EachStep, trace),
            ExprKind::Call(call) => self.call(call, expr, current, unmet, trace),
            ExprKind::Requirement(requirement) => {
                self.requirement(requirement, expr, current, unmet, trace)
            }
            ExprKind::Not(inner) => self.operand(inner, current, unmet.negated(), trace),
            ExprKind::And(all) => self.chain(all, false, current, unmet, trace),
            ExprKind::Or(all) => self.chain(all, true, current, unmet, trace),
            ExprKind::Coalesce(all) => self.alternatives(all, current, unmet, trace),
            ExprKind::Test(test) if test.path.is_none() => {
                let unwritten = Span::new(expr.span.start(), expr.span.start());
                let left = Expr::path(Head::Current, Vec::new(), unwritten);
                self.operand(&left, current, Need::Nothing, trace)
            }
            _ => self.operands(expr, current, unmet, trace),
        }
    }

    /// Adds the operands of what evaluates them all. Those that gave it nothing to work on take the blame.
    pub(super) fn operands(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let need = if unmet.is_blame() && self.value(expr, current)?.is_missing() {
            Need::Content
        } else {
            unmet.asks(Need::Value)
        };
        for operand in expr.children() {
            self.operand(operand, current, need, trace)?;
        }
        Ok(())
    }

    /// Adds the operands of `&&` or `||`, up to the first whose truth is `deciding`.
    fn chain(
        &mut self,
        operands: &[Expr],
        deciding: bool,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        for operand in operands {
            self.operand(operand, current, unmet, trace)?;
            if !self.has_room(unmet) || self.holds(operand, current)? == deciding {
                break;
            }
        }
        Ok(())
    }

    /// Adds the operands of `??`, up to the one that gives its value.
    fn alternatives(
        &mut self,
        operands: &[Expr],
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        for operand in operands {
            if !self.has_room(unmet) {
                break;
            }
            let value = self.value(operand, current);
            if !value.as_ref().is_ok_and(is_absent) {
                self.operand(operand, current, unmet, trace)?;
                return value.map(drop);
            }
            self.operand(operand, current, unmet.asks(Need::Content), trace)?;
        }
        Ok(())
    }
}

pub(super) fn is_constant(expr: &Expr) -> bool {
    let is_literal = |expr: &Expr| expr.as_literal().is_some();
    match expr.as_list() {
        Some(members) => members.iter().all(|member| is_literal(&member.value)),
        None => is_literal(expr),
    }
}

/// Such a path needs no more words than where it found nothing.
fn is_only_keys(path: &Path) -> bool {
    !matches!(path.head, Head::Expr(_)) && path.keys().is_some()
}
