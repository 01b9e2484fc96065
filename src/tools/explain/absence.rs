//! Says why a step of a path, or a `condition(..)`, found nothing.

use super::describe::{describe_json, first_few, keys, one_line};
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use crate::document::json::{Document, JsonType, Scanner};
use crate::error::Result;
use crate::options::Dialect;
use crate::syntax::ast::{Expr, Step, StepKind};
use crate::vm::program::Program;

impl Explainer<'_, '_> {
    /// Says what conditions there are instead of the one that a call wanted.
    pub(super) fn other_conditions(
        &mut self,
        object: Option<&Expr>,
        current: CurrentValue<'_>,
    ) -> Result<String> {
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
        Ok(if present.is_empty() {
            "status.conditions is absent or empty".to_owned()
        } else {
            format!("status.conditions has only {present}")
        })
    }

    /// Says why `step` found nothing in `input`, which is called `name`.
    pub(super) fn why_nothing(&self, step: &Step, input: &[u8], name: &str) -> String {
        let written = self.text(step.span);
        match (&step.kind, JsonType::at(input, 0)) {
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
            (StepKind::Key(_), JsonType::Array) if self.dialect() == Dialect::Argo => {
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
