//! Explains a path, a step at a time.

use super::blame::{Need, is_empty};
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::items::Blamed;
use super::seen::SeenValue;
use super::trace::{TraceKind, TraceStep, acquit};
use crate::compiler::mapped_rest;
use crate::document::json::JsonType;
use crate::error::Result;
use crate::syntax::ast::{Expr, Head, Path, Step, StepKind};
use crate::vm::program::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathDetail {
    /// Each step, with its value.
    EachStep,
    /// Only why the path found nothing, if it did.
    OnlyAbsence,
}

/// A step, with the later ones that it applies to each element or match. Those have no value apart
/// from it, so they are one step here.
struct Stage<'a> {
    step: &'a Step,
    rest: &'a [Step],
    /// The JSON that it looks in.
    input: &'a [u8],
    input_name: &'a str,
}

impl Explainer<'_, '_> {
    /// The blame for an `unmet` need goes to the step from which on there was nothing.
    pub(super) fn path(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        detail: PathDetail,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let Some(Path { head, steps }) = expr.as_path() else {
            return Ok(());
        };
        if !self.has_room(unmet) {
            return Ok(());
        }
        if let Head::Expr(head) = head {
            self.operand(head, current, unmet.asks(Need::Value), trace)?;
        }
        let mut input_name = self.name_of(head, current);
        let mut input = self.value(&Expr::path(head.clone(), Vec::new(), expr.span), current)?;
        let mut steps_done = 0;
        let mut has_nothing = input.is_missing();
        while steps_done < steps.len() && self.has_room(unmet) {
            let step = &steps[steps_done];
            let rest = if step.kind.maps() {
                mapped_rest(&steps[steps_done..])
            } else {
                &[]
            };
            steps_done += 1 + rest.len();
            let span = step.span.to(steps[steps_done - 1].span);
            let so_far = Expr::path(head.clone(), steps[..steps_done].to_vec(), expr.span);
            let output = self.value(&so_far, current)?;

            if has_nothing && !output.is_missing() && !is_empty(&output) {
                has_nothing = false;
                acquit(trace);
            }
            let mut within = Vec::new();
            let mut outcome = Ok(());
            if let Some(input) = input.as_json() {
                let stage = Stage {
                    step,
                    rest,
                    input: input.as_bytes(),
                    input_name: &input_name,
                };
                if !has_nothing && found_nothing(step, &output) {
                    has_nothing = true;
                    outcome = self.empty_stage(&stage, unmet, detail, &mut within);
                } else if detail == PathDetail::EachStep {
                    outcome = self.within_stage(&stage, Need::Nothing, &mut within);
                }
            }
            match detail {
                PathDetail::EachStep => {
                    let value = SeenValue::new(&output);
                    let text = format!("{} → {}", self.text(span), value.summary());
                    let mut shown = TraceStep::new(TraceKind::Path, span, text);
                    shown.steps = within;
                    trace.push(shown.with_value(Some(value)));
                }
                PathDetail::OnlyAbsence => trace.append(&mut within),
            }
            outcome?;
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

    /// Adds what happened within a query or a multipath, which is to blame if it has an `unmet` need.
    fn within_stage(
        &mut self,
        stage: &Stage<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        match &stage.step.kind {
            StepKind::Query { test, .. } if JsonType::at(stage.input, 0) == JsonType::Array => {
                let need = unmet.asks(Need::Truth(true));
                self.items(stage.input, test, need, Blamed::Search, trace)
            }
            StepKind::Array(members) | StepKind::Object(members)
                if members.len() > 1 || unmet.is_blame() =>
            {
                let (current, need) = (CurrentValue::Inner(stage.input), unmet.asks(Need::Content));
                members
                    .iter()
                    .try_for_each(|member| self.operand(&member.value, current, need, trace))
            }
            _ => Ok(()),
        }
    }

    /// Adds why a stage found nothing.
    fn empty_stage(
        &mut self,
        stage: &Stage<'_>,
        unmet: Need,
        detail: PathDetail,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        if is_multipath(stage.step) {
            return self.within_stage(stage, unmet, trace);
        }
        let first_match = self.match_for_rest(stage)?;
        if detail == PathDetail::EachStep {
            // A query that has a match did its part.
            let of_query = match first_match {
                Some(_) => Need::Nothing,
                None => unmet,
            };
            self.within_stage(stage, of_query, trace)?;
        }
        let (Some(element), Some(first), Some(last)) =
            (first_match, stage.rest.first(), stage.rest.last())
        else {
            let reason = self.why_nothing(stage.step, stage.input, stage.input_name);
            trace.push(TraceStep::new(
                unmet.kind_of_absence(),
                stage.step.span,
                reason,
            ));
            return Ok(());
        };
        let rest = Expr::path(
            Head::Implicit,
            stage.rest.to_vec(),
            first.span.to(last.span),
        );
        let text = "the rest of the path finds nothing, as in the first match:";
        let mut note = TraceStep::new(TraceKind::Note, rest.span, text);
        let current = CurrentValue::Inner(element.as_bytes());
        let outcome = self.path(
            &rest,
            current,
            unmet,
            PathDetail::OnlyAbsence,
            &mut note.steps,
        );
        trace.push(note);
        outcome
    }

    /// The JSON of the first element that a query or a `#` takes.
    fn match_for_rest(&mut self, stage: &Stage<'_>) -> Result<Option<String>> {
        if !stage.step.kind.maps() || JsonType::at(stage.input, 0) != JsonType::Array {
            return Ok(None);
        }
        let test = stage.step.kind.children().pop();
        let found = self.first_match(test, stage.input)?;
        Ok(found.as_json().map(str::to_owned))
    }
}

fn is_multipath(step: &Step) -> bool {
    matches!(step.kind, StepKind::Array(_) | StepKind::Object(_))
}

fn found_nothing(step: &Step, output: &Value<'_>) -> bool {
    match output.as_json() {
        None => true,
        Some(_) if is_multipath(step) => is_empty(output),
        Some(json) => step.kind.maps() && json == "[]",
    }
}
