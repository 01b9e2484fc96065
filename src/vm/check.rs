//! Tests of one value against a literal, gjson's table among them.

use super::{StackValue, Vm};
use crate::document::decoded::Decoded;
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::Comparison;
use crate::syntax::literals::{Check, Pattern, Tilde};

impl Vm<'_, '_> {
    #[inline(always)]
    pub(super) fn check(&self, value: StackValue, check: &Check) -> Result<bool> {
        match self.check_raw(value, check) {
            Some(passes) => Ok(passes),
            None => self.check_decoded(value, check),
        }
    }

    /// The usual tests of a short string or number, on its text. They are too brief to charge for.
    #[inline(always)]
    fn check_raw(&self, value: StackValue, mut check: &Check) -> Option<bool> {
        let StackValue::Json(text) = value else {
            return None;
        };
        let json = self.buffer(text).get(text.start()..)?;
        // Only scalars get an answer here.
        if let Check::OnScalar(inner) = check {
            check = inner;
        }
        match (check, json.first()?) {
            (Check::Is(operand) | Check::Table(Comparison::Equal, operand), b'"') => {
                operand.written.as_ref()?.equals(json)
            }
            (Check::Table(comparison, operand), b'0'..=b'9') => {
                let (number, _) = Number::short_decimal(json)?;
                Some(comparison.accepts(number.partial_cmp(&operand.number)?))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn check_decoded(&self, value: StackValue, check: &Check) -> Result<bool> {
        // An index set is written as a string, and a test sees what an array of it would hold.
        let view = || match self.decode(value)? {
            Decoded::Indexes(set) => {
                self.budget.work(32 * set.ranges().len())?;
                Ok(Decoded::String(set.to_string().into_bytes().into()))
            }
            view => Ok(view),
        };
        Ok(match check {
            Check::Exists => !value.is_missing(),
            Check::Null { is } => self.is_null_or_missing(value) == *is,
            Check::Is(operand) => {
                matches!(view()?, Decoded::String(text) if *text == *operand.text.as_bytes())
            }
            Check::OnScalar(check) if self.container(value).is_some() => {
                self.check(StackValue::Missing, check)?
            }
            Check::OnScalar(check) => self.check(value, check)?,
            Check::Like { pattern, matches } => match view()? {
                Decoded::String(text) => self.is_like(&text, pattern)? == *matches,
                _ => false,
            },
            Check::TextIn(texts) => self
                .selector_text(value)?
                .is_some_and(|text| texts.binary_search_by(|each| (**each).cmp(&text)).is_ok()),
            Check::Integer(order, bound) => self
                .selector_integer(value)?
                .is_some_and(|integer| integer.cmp(bound) == *order),
            Check::Tilde(_, None) => false,
            Check::Tilde(comparison, Some(tilde)) => {
                boolean_passes(passes_tilde(&view()?, *tilde), *comparison, "true")
            }
            Check::Table(comparison, operand) => match view()? {
                Decoded::String(text) => comparison.accepts((*text).cmp(operand.text.as_bytes())),
                Decoded::Bool(field) => boolean_passes(field, *comparison, &operand.text),
                Decoded::Number(field) => match field.partial_cmp(&operand.number) {
                    Some(order) => comparison.accepts(order),
                    None => *comparison == Comparison::NotEqual,
                },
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
    let spelt = if field { "true" } else { "false" };
    match (comparison, field) {
        (Comparison::Equal, _) => text == spelt,
        (Comparison::NotEqual, _) => text != spelt,
        (Comparison::Greater, true) => text == "false",
        (Comparison::Less, false) => text == "true",
        (Comparison::GreaterOrEqual, true) | (Comparison::LessOrEqual, false) => true,
        _ => false,
    }
}

fn passes_tilde(field: &Decoded<'_>, tilde: Tilde) -> bool {
    let spells = |text: &[u8], words: [&str; 3]| {
        words
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
    };
    match (tilde, field) {
        (Tilde::Exists, field) => !matches!(field, Decoded::Missing),
        (Tilde::Null | Tilde::False, Decoded::Missing | Decoded::Null) => true,
        (Tilde::Null, _) => false,
        (Tilde::True, Decoded::Bool(field)) => *field,
        (Tilde::False, Decoded::Bool(field)) => !*field,
        (Tilde::True, Decoded::Number(field)) => *field != Number::Int(0),
        (Tilde::False, Decoded::Number(field)) => *field == Number::Int(0),
        (Tilde::True, Decoded::String(text)) => spells(text, ["1", "t", "true"]),
        (Tilde::False, Decoded::String(text)) => spells(text, ["0", "f", "false"]),
        _ => false,
    }
}
