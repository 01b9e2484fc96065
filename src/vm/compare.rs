//! Comparison and membership outside gjson's own tests.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::budget::INSTRUCTION;
use super::value::Decoded;
use super::{StackValue, Vm};
use crate::compiler::wrong_type;
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::Comparison;
use crate::syntax::literals::Pattern;
use crate::syntax::types::Types;

/// Each key with its value.
type SortedMembers<'v> = Vec<(Cow<'v, [u8]>, &'v [u8])>;

impl Vm<'_, '_> {
    #[inline(never)]
    pub(super) fn compare(
        &self,
        left: StackValue,
        comparison: Comparison,
        right: StackValue,
    ) -> Result<bool> {
        if left.is_missing() || right.is_missing() {
            return Ok(false);
        }
        let (left, right) = (self.decode(left)?, self.decode(right)?);
        Ok(match (comparison, &left, &right) {
            (Comparison::Equal, ..) => self.equal(&left, &right)?,
            (Comparison::NotEqual, ..) => !self.equal(&left, &right)?,
            (Comparison::In | Comparison::NotIn, _, Decoded::Null) => false,
            (Comparison::In, ..) => self.is_member(&left, &right, comparison.symbol())?,
            (Comparison::NotIn, ..) => !self.is_member(&left, &right, comparison.symbol())?,
            (
                Comparison::Like | Comparison::NotLike,
                Decoded::String(text),
                Decoded::String(pattern),
            ) => {
                // A pattern's parts take far more room than its text.
                self.budget.room_for(64 * pattern.len())?;
                self.budget.work(INSTRUCTION * pattern.len())?;
                let is_like =
                    self.is_like(text, &Pattern::new(&String::from_utf8_lossy(pattern)))?;
                if comparison == Comparison::Like {
                    is_like
                } else {
                    !is_like
                }
            }
            _ => order(&left, &right).is_some_and(|order| comparison.accepts(order)),
        })
    }

    pub(super) fn is_member(
        &self,
        part: &Decoded<'_>,
        whole: &Decoded<'_>,
        user: &str,
    ) -> Result<bool> {
        match (part, whole) {
            (Decoded::Indexes(part), Decoded::Indexes(whole)) => {
                self.budget.work(INSTRUCTION * part.ranges().len())?;
                Ok(part.ranges().all(|range| whole.covers(range)))
            }
            (_, Decoded::Indexes(whole)) => {
                let index = as_number(part)
                    .and_then(Number::as_i64)
                    .and_then(|index| u32::try_from(index).ok());
                Ok(index.is_some_and(|index| whole.contains(index)))
            }
            (_, Decoded::Array(json)) => {
                for item in self.items(json) {
                    if self.equal(part, &self.decode_json(item?.value)?)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Err(wrong_type(user, Types::COLLECTION, whole.types())),
        }
    }

    fn equal(&self, left: &Decoded<'_>, right: &Decoded<'_>) -> Result<bool> {
        // A work list, as documents nest deeper than the call stack should.
        let mut pending = Vec::new();
        let mut is_equal = self.equal_so_far(left, right, &mut pending)?;
        while is_equal && let Some((left, right)) = pending.pop() {
            is_equal = self.equal_so_far(
                &self.decode_json(left)?,
                &self.decode_json(right)?,
                &mut pending,
            )?;
        }
        Ok(is_equal)
    }

    /// Compares scalars, or the shapes of containers, whose pairs of items it adds to `pending`.
    fn equal_so_far<'v>(
        &'v self,
        left: &Decoded<'v>,
        right: &Decoded<'v>,
        pending: &mut Vec<(&'v [u8], &'v [u8])>,
    ) -> Result<bool> {
        Ok(match (left, right) {
            (Decoded::Null, Decoded::Null) => true,
            (Decoded::Bool(value), Decoded::String(text))
            | (Decoded::String(text), Decoded::Bool(value)) => {
                let spelt = if *value { "true" } else { "false" };
                **text == *spelt.as_bytes()
            }
            (Decoded::Indexes(left), Decoded::Indexes(right)) => {
                self.budget.work(left.ranges().len())?;
                left == right
            }
            (Decoded::Array(left), Decoded::Array(right)) => {
                let mut right = self.items(right);
                for item in self.items(left) {
                    let Some(other) = right.next() else {
                        return Ok(false);
                    };
                    pending.push((item?.value, other?.value));
                }
                right.next().transpose()?.is_none()
            }
            (Decoded::Object(left), Decoded::Object(right)) => {
                let left = self.sorted_members(left)?;
                let right = self.sorted_members(right)?;
                if left.len() != right.len() {
                    return Ok(false);
                }
                for ((left_key, left_value), (right_key, right_value)) in
                    left.into_iter().zip(right)
                {
                    if left_key != right_key {
                        return Ok(false);
                    }
                    pending.push((left_value, right_value));
                }
                true
            }
            (Decoded::String(text), Decoded::Number(_))
            | (Decoded::Number(_), Decoded::String(text)) => {
                self.budget.work(text.len())?;
                order(left, right) == Some(Ordering::Equal)
            }
            _ => order(left, right) == Some(Ordering::Equal),
        })
    }

    /// Of duplicate keys, only the first.
    fn sorted_members<'v>(&'v self, json: &'v [u8]) -> Result<SortedMembers<'v>> {
        let mut members: SortedMembers<'v> = self
            .items(json)
            .map(|item| item.map(|item| (item.name(), item.value)))
            .collect::<Result<_>>()?;
        self.budget.work(8 * INSTRUCTION * members.len())?;
        members.sort_by(|a, b| a.0.cmp(&b.0));
        members.dedup_by(|later, first| later.0 == first.0);
        Ok(members)
    }
}

fn as_number(view: &Decoded<'_>) -> Option<Number> {
    match view {
        Decoded::Number(number) => Some(*number),
        Decoded::String(text) => Number::parse(text),
        _ => None,
    }
}

fn order(left: &Decoded<'_>, right: &Decoded<'_>) -> Option<Ordering> {
    match (left, right) {
        (Decoded::String(left), Decoded::String(right)) => Some(left.cmp(right)),
        (Decoded::Bool(left), Decoded::Bool(right)) => Some(left.cmp(right)),
        _ => as_number(left)?.partial_cmp(&as_number(right)?),
    }
}
