//! Equality, order and membership, as the default dialect has them.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::budget::INSTRUCTION;
use super::decoded::{Decoded, Decoder};
use super::json::Number;
use super::quantity::Quantity;
use crate::error::Result;

/// Each key with its value.
type SortedMembers<'v> = Vec<(Cow<'v, [u8]>, &'v [u8])>;

impl Decoder<'_> {
    /// Two quantities go by their amounts, and a number is one.
    #[inline]
    pub(crate) fn order(self, left: &Decoded<'_>, right: &Decoded<'_>) -> Result<Option<Ordering>> {
        if let (Some(left), Some(right)) = (as_exact_number(left), as_exact_number(right)) {
            return Ok(left.partial_cmp(&right));
        }
        for side in [left, right] {
            if let Decoded::String(text) = side {
                self.budget.work(4 * text.len())?;
            }
        }
        let by_amount = as_quantity(left).and_then(|left| Some(left.cmp(&as_quantity(right)?)));
        Ok(by_amount.or_else(|| plain_order(left, right)))
    }

    /// `None` unless `whole` is an array or an index set.
    pub(crate) fn is_member(self, part: &Decoded<'_>, whole: &Decoded<'_>) -> Result<Option<bool>> {
        match (part, whole) {
            (Decoded::Indexes(part), Decoded::Indexes(whole)) => {
                self.budget.work(INSTRUCTION * part.ranges().len())?;
                Ok(Some(part.ranges().all(|range| whole.covers(range))))
            }
            (_, Decoded::Indexes(whole)) => {
                let index = as_number(part)
                    .and_then(Number::as_i64)
                    .and_then(|index| u32::try_from(index).ok());
                Ok(Some(index.is_some_and(|index| whole.contains(index))))
            }
            (_, Decoded::Array(json)) => {
                for item in self.items(json) {
                    if self.equal(part, &self.decode(item?.value)?)? {
                        return Ok(Some(true));
                    }
                }
                Ok(Some(false))
            }
            _ => Ok(None),
        }
    }

    pub(crate) fn equal(self, left: &Decoded<'_>, right: &Decoded<'_>) -> Result<bool> {
        // A work list, as documents nest deeper than the call stack should.
        let mut pending = Vec::new();
        let mut is_equal = self.equal_so_far(left, right, &mut pending)?;
        while is_equal && let Some((left, right)) = pending.pop() {
            is_equal =
                self.equal_so_far(&self.decode(left)?, &self.decode(right)?, &mut pending)?;
        }
        Ok(is_equal)
    }

    /// Compares scalars, or the shapes of containers, whose pairs of items it adds to `pending`.
    fn equal_so_far<'v>(
        self,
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
                plain_order(left, right) == Some(Ordering::Equal)
            }
            _ => plain_order(left, right) == Some(Ordering::Equal),
        })
    }

    /// Of duplicate keys, only the first.
    fn sorted_members<'v>(self, json: &'v [u8]) -> Result<SortedMembers<'v>> {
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

/// A number, or a numeral so short that reading it as one keeps its order.
#[inline]
fn as_exact_number(value: &Decoded<'_>) -> Option<Number> {
    match value {
        Decoded::Number(number) => Some(*number),
        Decoded::String(text) => match Number::short_decimal(text)? {
            (number, len) if len == text.len() => Some(number),
            _ => None,
        },
        _ => None,
    }
}

fn as_quantity(value: &Decoded<'_>) -> Option<Quantity> {
    match value {
        Decoded::Number(number) => Quantity::of_number(*number),
        Decoded::String(text) => Quantity::parse(text),
        _ => None,
    }
}

fn as_number(view: &Decoded<'_>) -> Option<Number> {
    match view {
        Decoded::Number(number) => Some(*number),
        Decoded::String(text) => Number::parse(text),
        _ => None,
    }
}

/// Two texts go by their bytes.
fn plain_order(left: &Decoded<'_>, right: &Decoded<'_>) -> Option<Ordering> {
    match (left, right) {
        (Decoded::String(left), Decoded::String(right)) => Some(left.cmp(right)),
        (Decoded::Bool(left), Decoded::Bool(right)) => Some(left.cmp(right)),
        _ => as_number(left)?.partial_cmp(&as_number(right)?),
    }
}
