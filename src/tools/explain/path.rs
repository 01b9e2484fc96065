//! Explains a path, a step at a time.

use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::loss::Loss;
use super::seen::SeenValue;
use super::trace::{TraceKind, TraceStep};
use crate::compiler::mapped_rest;
use crate::document::json::JsonType;
use crate::error::Result;
use crate::syntax::ast::{Expr, Head, Path, Step, StepKind};
use crate::vm::program::Value;

#[derive(Clone, Copy, Debug)]
pub(super) enum PathDetail {
    /// Each step, with its value.
    EachStep,
    /// Only where the path was lost, if it was.
    OnlyLoss,
}

impl Explainer<'_, '_> {
    pub(super) fn path(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        detail: PathDetail,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let Some(Path { head, steps }) = expr.as_path() else {
            return Ok(());
        };
        if let Head::Expr(head) = head {
            self.operand(head, current, trace)?;
        }
        let mut input_name = self.name_of(head, current);
        let mut input = self.value(&Expr::path(head.clone(), Vec::new(), expr.span), current)?;
        let mut steps_done = 0;
        let mut is_lost = false;
        while steps_done < steps.len() && !self.is_over_budget() {
            let step = &steps[steps_done];
            // What follows a mapping has no value apart from it, so they are one step here.
            let rest = if step.kind.maps() {
                mapped_rest(&steps[steps_done..])
            } else {
                &[]
            };
            steps_done += 1 + rest.len();
            let span = step.span.to(steps[steps_done - 1].span);
            let so_far = Expr::path(head.clone(), steps[..steps_done].to_vec(), expr.span);
            let output = self.value(&so_far, current)?;

            let mut loss = None;
            if !is_lost && found_nothing(step, &output) {
                is_lost = true;
                loss = input.as_json().map(|input| Loss {
                    step,
                    rest,
                    input,
                    input_name: &input_name,
                });
            }
            match detail {
                PathDetail::EachStep => {
                    let value = SeenValue::new(&output);
                    let text = format!("{} → {}", self.text(span), value.summary());
                    let mut shown =
                        TraceStep::new(TraceKind::Path, span, text).with_value(Some(value));
                    let outcome = self.within_step(step, &input, loss, &mut shown.steps);
                    trace.push(shown);
                    outcome?;
                }
                PathDetail::OnlyLoss => {
                    if let Some(loss) = loss {
                        self.lost_step(&loss, trace)?;
                    }
                }
            }
            input_name = self.text(expr.span.to(span));
            input = output;
        }
        Ok(())
    }

    fn name_of(&self, head: &Head, current: CurrentValue<'_>) -> String {
        match (head, current) {
            (Head::Expr(head), _) => self.text(head.span),
            (Head::Implicit | Head::Current, CurrentValue::Inner(_)) => "it".to_owned(),
            (Head::Implicit | Head::Current, CurrentValue::Document)
            | (Head::Root | Head::Lines, _) => "the document".to_owned(),
        }
    }

    /// Adds what happened within a query or a multipath, and then any loss.
    fn within_step(
        &mut self,
        step: &Step,
        input: &Value<'_>,
        loss: Option<Loss<'_>>,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let Some(input) = input.as_json().map(str::as_bytes) else {
            return Ok(());
        };
        match &step.kind {
            StepKind::Query { test, .. } if JsonType::at(input, 0) == JsonType::Array => {
                self.items(input, test, trace)?;
            }
            StepKind::Array(members) | StepKind::Object(members) if members.len() > 1 => {
                for member in members {
                    self.operand(&member.value, CurrentValue::Inner(input), trace)?;
                }
            }
            _ => {}
        }
        match loss {
            Some(loss) => self.lost_step(&loss, trace),
            None => Ok(()),
        }
    }
}

fn found_nothing(step: &Step, output: &Value<'_>) -> bool {
    match output.as_json() {
        None => true,
        Some(json) => step.kind.maps() && json == "[]",
    }
}
