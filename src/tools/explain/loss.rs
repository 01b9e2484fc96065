//! Says why a step of a path, or a `condition(..)`, found nothing.

use super::describe::{describe_json, first_few, keys, one_line};
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::path::PathDetail;
use super::trace::{TraceKind, TraceStep};
use crate::document::json::{Document, JsonType, Scanner};
use crate::error::Result;
use crate::options::Dialect;
use crate::syntax::ast::{Expr, Head, Span, Step, StepKind};
use crate::vm::program::{Program, Value};

/// A step that found nothing.
pub(super) struct Loss<'a> {
    pub(super) step: &'a Step,
    /// The steps that it applies to each element or match.
    pub(super) rest: &'a [Step],
    /// The JSON that it looked in.
    pub(super) input: &'a str,
    pub(super) input_name: &'a str,
}

impl<'d> Explainer<'_, 'd> {
    pub(super) fn lost_step(&mut self, loss: &Loss<'_>, trace: &mut Vec<TraceStep>) -> Result<()> {
        let input = loss.input.as_bytes();
        if loss.step.kind.maps() && JsonType::at(input, 0) == JsonType::Array {
            let first_match = self.first_match(loss.step, input)?;
            if let Some(element) = first_match.as_json()
                && let (Some(first), Some(last)) = (loss.rest.first(), loss.rest.last())
            {
                let rest = Expr::path(Head::Implicit, loss.rest.to_vec(), first.span.to(last.span));
                let text = "the rest of the path finds nothing, as in the first match:";
                let mut note = TraceStep::new(TraceKind::Note, rest.span, text);
                let current = CurrentValue::Inner(element.as_bytes());
                let outcome = self.path(&rest, current, PathDetail::OnlyLoss, &mut note.steps);
                trace.push(note);
                return outcome;
            }
        }
        let reason = loss.reason(&self.text(loss.step.span), self.dialect());
        trace.push(TraceStep::new(TraceKind::Lost, loss.step.span, reason));
        Ok(())
    }

    /// The first element of `array` that a query or a `#` takes.
    fn first_match(&mut self, step: &Step, array: &[u8]) -> Result<Value<'d>> {
        let kind = match &step.kind {
            StepKind::Query { test, .. } => StepKind::Query {
                test: test.clone(),
                all: false,
            },
            _ => StepKind::Key("0".to_owned()),
        };
        let first = Expr::path(Head::Implicit, vec![Step { kind, ..*step }], step.span);
        self.value(&first, CurrentValue::Inner(array))
    }

    /// Says what conditions there are instead of the one that the call at `span` wanted.
    pub(super) fn lost_condition(
        &mut self,
        object: Option<&Expr>,
        current: CurrentValue<'_>,
        span: Span,
    ) -> Result<TraceStep> {
        let pairs_of = Program::compile("status.conditions.#.[type,status]")?;
        let pairs = match object {
            Some(object) => {
                let object = self.value(object, current)?;
                let json = object.as_json().unwrap_or("null").as_bytes();
                pairs_of.eval(&Document::known_valid(json))?.into_owned()
            }
            None => pairs_of.eval(self.document)?,
        };
        let pairs = Scanner::new().items(pairs.as_json().unwrap_or_default().as_bytes());
        let present = first_few(pairs.map(|pair| type_and_status(pair.value)));
        let reason = if present.is_empty() {
            "status.conditions is absent or empty".to_owned()
        } else {
            format!("status.conditions has only {present}")
        };
        Ok(TraceStep::new(TraceKind::Lost, span, reason))
    }
}

impl Loss<'_> {
    /// `written` is the step's text.
    fn reason(&self, written: &str, dialect: Dialect) -> String {
        let name = self.input_name;
        let input = self.input.as_bytes();
        match (&self.step.kind, JsonType::at(input, 0)) {
            (StepKind::Key(key), JsonType::Object) => {
                let key = one_line(key);
                format!("{name} has no key `{key}`; {}", what_it_has(input))
            }
            (StepKind::Wildcard(_), JsonType::Object) => {
                format!("{name} has no key like `{written}`; {}", what_it_has(input))
            }
            (StepKind::Hash | StepKind::Query { .. }, JsonType::Object) => format!(
                "{name} is an object, and `#` needs an array; put `[@this]` or `@values` before it"
            ),
            (StepKind::Key(key), JsonType::Array) if is_index(key) => {
                let array = describe_json(input);
                format!("{name} is {array}, with no element {written}")
            }
            (StepKind::Key(_), JsonType::Array) if dialect == Dialect::Argo => {
                format!(
                    "{name} is an array, which has no keys; `0.{written}` reads its first element's"
                )
            }
            (StepKind::Key(_) | StepKind::Wildcard(_), JsonType::Array) => {
                format!("{name} is an array, which has no keys; `#.{written}` reads each element's")
            }
            (StepKind::Hash | StepKind::Query { .. }, JsonType::Array) => {
                if Scanner::new().items(input).next().is_none() {
                    format!("{name} is empty")
                } else {
                    format!("no element of {name} passes the test")
                }
            }
            (StepKind::Modifier { .. }, _) => {
                format!("`{written}` gives nothing for {}", describe_json(input))
            }
            _ => {
                let value = describe_json(input);
                format!("{name} is {value}, which has nothing inside it")
            }
        }
    }
}

fn is_index(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_digit())
}

fn what_it_has(object: &[u8]) -> String {
    let keys = keys(object);
    if keys.is_empty() {
        "it is empty".to_owned()
    } else {
        format!("it has {keys}")
    }
}

/// `["Failed","False"]` as `"Failed" = "False"`.
fn type_and_status(pair: &[u8]) -> String {
    let halves = Scanner::new().items(pair);
    let halves: Vec<_> = halves.map(|half| describe_json(half.value)).collect();
    halves.join(" = ")
}
