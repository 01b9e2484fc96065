//! Explains operators and calls, an operand at a time.

use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::path::PathDetail;
use super::seen::SeenValue;
use super::trace::{TraceKind, TraceStep};
use crate::error::Result;
use crate::syntax::ast::{Call, Expr, ExprKind, Head, Path};
use crate::syntax::functions::Function;

impl Explainer<'_, '_> {
    /// Adds the value of `expr`, and under it how that came about.
    pub(super) fn operand(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        if is_constant(expr) || self.is_over_budget() {
            return Ok(());
        }
        // An error is raised by the innermost part that has it, so that the steps lead there.
        let value = self.value(expr, current).ok();
        let value = value.as_ref().map(SeenValue::new);
        let summary = value.as_ref().map_or("an error", SeenValue::summary);
        let text = format!("{} → {summary}", self.text(expr.span));
        let mut step = TraceStep::new(TraceKind::Operand, expr.span, text).with_value(value);
        let outcome = if expr.as_path().is_some_and(is_only_keys) {
            self.path(
                expr.ungrouped(),
                current,
                PathDetail::OnlyLoss,
                &mut step.steps,
            )
        } else {
            self.parts(expr, current, &mut step.steps)
        };
        trace.push(step);
        outcome
    }

    /// Adds the steps or operands of `expr`, as far as they are evaluated.
    pub(super) fn parts(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let expr = expr.ungrouped();
        match &expr.kind {
            ExprKind::Path(_) => self.path(expr, current, PathDetail::EachStep, trace),
            ExprKind::Call(call) => self.call(call, expr, current, trace),
            ExprKind::Requirement(requirement) => {
                self.requirement(requirement, expr, current, trace)
            }
            _ => self.operands(expr, current, trace),
        }
    }

    fn operands(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        for operand in expr.children() {
            self.operand(operand, current, trace)?;
            if self.is_over_budget() || self.short_circuits(expr, operand, current)? {
                break;
            }
        }
        Ok(())
    }

    /// Whether `operand` decides `operation`, so that the later operands aren't evaluated.
    fn short_circuits(
        &mut self,
        operation: &Expr,
        operand: &Expr,
        current: CurrentValue<'_>,
    ) -> Result<bool> {
        Ok(match operation.kind {
            ExprKind::And(_) => !self.holds(operand, current)?,
            ExprKind::Or(_) => self.holds(operand, current)?,
            ExprKind::Coalesce(_) => {
                let value = self.value(operand, current)?;
                value.as_json().is_some_and(|json| json != "null")
            }
            _ => false,
        })
    }

    fn call(
        &mut self,
        call: &Call,
        expr: &Expr,
        current: CurrentValue<'_>,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let arguments = &call.arguments[..];
        match call.function {
            // Only the branch that it takes is evaluated.
            Function::If => {
                self.operand(&arguments[0], current, trace)?;
                let holds = self.holds(&arguments[0], current)?;
                self.operand(&arguments[if holds { 1 } else { 2 }], current, trace)
            }
            function if function.is_fold() => {
                self.operand(&arguments[0], current, trace)?;
                let container = self.value(&arguments[0], current)?;
                let json = container.as_json().unwrap_or_default();
                self.items(json.as_bytes(), &arguments[1], trace)
            }
            Function::Condition | Function::ConditionOf => {
                self.operands(expr, current, trace)?;
                if self.value(expr, current)?.is_missing() {
                    let object = (call.function == Function::ConditionOf).then(|| &arguments[0]);
                    trace.push(self.lost_condition(object, current, expr.span)?);
                }
                Ok(())
            }
            _ => self.operands(expr, current, trace),
        }
    }
}

fn is_constant(expr: &Expr) -> bool {
    let is_literal = |expr: &Expr| expr.as_literal().is_some();
    match expr.as_list() {
        Some(members) => members.iter().all(|member| is_literal(&member.value)),
        None => is_literal(expr),
    }
}

/// Such a path needs no more words than where it was lost.
fn is_only_keys(path: &Path) -> bool {
    !matches!(path.head, Head::Expr(_)) && path.keys().is_some()
}
