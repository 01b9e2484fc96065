//! Tests of one value against a literal, gjson's table among them.

use super::value::View;
use super::{Value, Vm};
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::Comparison;
use crate::syntax::literals::{Check, Operand, Pattern, Tilde};

impl Vm<'_, '_> {
    #[inline(always)]
    pub(super) fn check(&self, value: Value, check: &Check) -> Result<bool> {
        if let Check::Is(operand) | Check::Table(Comparison::Equal, operand) = check
            && let Some(is_equal) = self.equals_raw(value, operand)
        {
            return Ok(is_equal);
        }
        self.check_decoded(value, check)
    }

    #[inline(always)]
    fn equals_raw(&self, value: Value, operand: &Operand) -> Option<bool> {
        let Value::Json(text) = value else {
            return None;
        };
        operand
            .written
            .as_ref()?
            .equals(self.buffer(text).get(text.start()..)?)
    }

    fn check_decoded(&self, value: Value, check: &Check) -> Result<bool> {
        // An index set is written as a string, and a test sees what an array of it would hold.
        let view = || match self.view(value)? {
            View::Indexes(set) => {
                self.budget.work(32 * set.ranges().len())?;
                Ok(View::String(set.to_string().into_bytes().into()))
            }
            view => Ok(view),
        };
        Ok(match check {
            Check::Exists => !value.is_missing(),
            Check::Null { is } => self.is_null_or_missing(value) == *is,
            Check::Is(operand) => {
                matches!(view()?, View::String(text) if *text == *operand.text.as_bytes())
            }
            Check::OnScalar(check) => self.check(
                self.container(value).map_or(value, |_| Value::Missing),
                check,
            )?,
            Check::Like { pattern, matches } => match view()? {
                View::String(text) => self.is_like(&text, pattern)? == *matches,
                _ => false,
            },
            Check::Tilde(_, None) => false,
            Check::Tilde(comparison, Some(tilde)) => {
                boolean_passes(is_ish(&view()?, *tilde), *comparison, "true")
            }
            Check::Table(comparison, operand) => match view()? {
                View::String(text) => comparison.accepts((*text).cmp(operand.text.as_bytes())),
                View::Bool(field) => boolean_passes(field, *comparison, &operand.text),
                View::Number(field) => field
                    .partial_cmp(&operand.number)
                    .map_or(*comparison == Comparison::NotEqual, |order| {
                        comparison.accepts(order)
                    }),
                _ => false,
            },
        })
    }

    pub(super) fn is_like(&self, text: &[u8], pattern: &Pattern) -> Result<bool> {
        self.budget.work(pattern.cost(text.len()))?;
        Ok(pattern.matches(text))
    }
}

fn boolean_passes(field: bool, comparison: Comparison, text: &str) -> bool {
    match (comparison, field) {
        (Comparison::Equal | Comparison::NotEqual, _) => {
            (text == if field { "true" } else { "false" }) == (comparison == Comparison::Equal)
        }
        (Comparison::Greater, true) => text == "false",
        (Comparison::Less, false) => text == "true",
        (Comparison::GreaterOrEqual, true) | (Comparison::LessOrEqual, false) => true,
        _ => false,
    }
}

fn is_ish(field: &View<'_>, tilde: Tilde) -> bool {
    let spells = |text: &[u8], words: [&str; 3]| {
        words
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
    };
    match (tilde, field) {
        (Tilde::Exists, field) => !matches!(field, View::Missing),
        (Tilde::Null | Tilde::False, View::Missing | View::Null) => true,
        (Tilde::Null, _) => false,
        (_, View::Bool(field)) => *field == (tilde == Tilde::True),
        (_, View::Number(field)) => (*field != Number::Int(0)) == (tilde == Tilde::True),
        (Tilde::True, View::String(text)) => spells(text, ["1", "t", "true"]),
        (Tilde::False, View::String(text)) => spells(text, ["0", "f", "false"]),
        _ => false,
    }
}
