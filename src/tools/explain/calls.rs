//! Explains calls, and above all those that don't simply evaluate each argument once.

use super::blame::Need;
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::items::Blamed;
use super::operands::is_constant;
use super::trace::{TraceKind, TraceStep, has_loss};
use crate::document::json::Scanner;
use crate::error::Result;
use crate::syntax::ast::{Call, Expr};
use crate::syntax::functions::Function;

impl Explainer<'_, '_> {
    /// `expr` is the expression of `call`.
    pub(super) fn call(
        &mut self,
        call: &Call,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        match call.function {
            Function::If => self.branches(&call.arguments, current, unmet, trace),
            function if function.is_fold() => self.fold(call, expr, current, unmet, trace),
            Function::Condition | Function::ConditionOf => {
                self.condition(call, expr, current, unmet, trace)
            }
            _ => self.operands(expr, current, unmet, trace),
        }
    }

    /// The branch that was taken shares the blame with the other if that is no better, and else with
    /// the test that chose it.
    fn branches(
        &mut self,
        arguments: &[Expr],
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let test = &arguments[0];
        let holds = match self.holds(test, current) {
            Ok(holds) => holds,
            Err(error) => {
                self.operand(test, current, Need::Nothing, trace)?;
                return Err(error);
            }
        };
        let (taken, other) = if holds {
            (&arguments[1], &arguments[2])
        } else {
            (&arguments[2], &arguments[1])
        };
        let is_no_better = unmet.is_blame() && self.look_at(other, current, unmet).1.is_blame();
        let of_test = if is_no_better {
            Need::Nothing
        } else {
            unmet.asks(Need::Truth(!holds))
        };
        self.operand(test, current, of_test, trace)?;
        self.operand(taken, current, unmet, trace)?;
        if is_no_better && !is_constant(other) {
            let text = "the other branch would do no better:";
            let mut note = TraceStep::new(TraceKind::Note, other.span, text);
            // The VM never ran it, so no error of its parts is the expression's.
            let _ = self.operand(other, current, unmet, &mut note.steps);
            trace.push(note);
        }
        Ok(())
    }

    fn fold(
        &mut self,
        call: &Call,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let (items, each) = (&call.arguments[0], &call.arguments[1]);
        let container = self.value(items, current);
        let json = container.as_ref().ok().and_then(|it| it.as_json());
        let json = json.unwrap_or_default().as_bytes();
        let has_items = Scanner::new().items(json).next().is_some();
        if !has_items {
            self.operand(items, current, unmet.asks(Need::Content), trace)?;
            return container.map(drop);
        }
        self.operand(items, current, Need::Nothing, trace)?;

        let how_many = match (call.function, unmet) {
            (Function::Any, Need::Truth(true)) => "no",
            (Function::All, Need::Truth(false)) => "every",
            (Function::Any | Function::All, _) => {
                return self.items(json, each, unmet, Blamed::Item, trace);
            }
            _ => return self.items(json, each, Need::Nothing, Blamed::Item, trace),
        };
        self.items(json, each, unmet, Blamed::Search, trace)?;
        let name = self.text(items.span);
        let text = format!("{how_many} item of {name} passes the test");
        trace.push(TraceStep::new(TraceKind::Lost, expr.span, text));
        Ok(())
    }

    fn condition(
        &mut self,
        call: &Call,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        for argument in &call.arguments {
            self.operand(argument, current, unmet.asks(Need::Value), trace)?;
        }
        if self.value(expr, current)?.is_missing() && !has_loss(trace) {
            let object = (call.function == Function::ConditionOf).then(|| &call.arguments[0]);
            let reason = self.other_conditions(object, current)?;
            trace.push(TraceStep::new(unmet.kind_of_absence(), expr.span, reason));
        }
        Ok(())
    }
}
