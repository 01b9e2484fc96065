//! Comparison and membership outside gjson's own tests.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::budget::INSTRUCTION;
use super::value::View;
use super::{Value, Vm};
use crate::compiler::wrong_type;
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::Comparison;
use crate::syntax::functions::Types;
use crate::syntax::literals::Pattern;

type Members<'v> = Vec<(Cow<'v, [u8]>, &'v [u8])>;

impl Vm<'_, '_> {
    pub(super) fn compare(
        &self,
        left: Value,
        comparison: Comparison,
        right: Value,
    ) -> Result<bool> {
        if left.is_missing() || right.is_missing() {
            return Ok(false);
        }
        let (left, right) = (self.view(left)?, self.view(right)?);
        Ok(match (comparison, &left, &right) {
            (Comparison::Equal | Comparison::NotEqual, ..) => {
                self.equal(&left, &right)? == (comparison == Comparison::Equal)
            }
            (Comparison::In | Comparison::NotIn, _, View::Null) => false,
            (Comparison::In | Comparison::NotIn, ..) => {
                self.is_member(&left, &right, comparison.symbol())?
                    == (comparison == Comparison::In)
            }
            (Comparison::Like | Comparison::NotLike, View::String(text), View::String(pattern)) => {
                // A pattern's parts take far more room than its text.
                self.budget.room_for(64 * pattern.len())?;
                self.budget.work(INSTRUCTION * pattern.len())?;
                self.is_like(text, &Pattern::new(&String::from_utf8_lossy(pattern)))?
                    == (comparison == Comparison::Like)
            }
            _ => order(&left, &right).is_some_and(|order| comparison.accepts(order)),
        })
    }

    pub(super) fn is_member(&self, part: &View<'_>, whole: &View<'_>, user: &str) -> Result<bool> {
        match (part, whole) {
            (View::Indexes(part), View::Indexes(whole)) => {
                self.budget.work(INSTRUCTION * part.ranges().len())?;
                Ok(part.ranges().all(|range| whole.covers(range)))
            }
            (_, View::Indexes(whole)) => {
                let index = as_number(part)
                    .and_then(Number::as_i64)
                    .and_then(|index| u32::try_from(index).ok());
                Ok(index.is_some_and(|index| whole.contains(index)))
            }
            (_, View::Array(json)) => {
                for item in self.items(json) {
                    if self.equal(part, &self.view_json(item?.value)?)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Err(wrong_type(user, Types::COLLECTION, whole.types())),
        }
    }

    fn equal(&self, left: &View<'_>, right: &View<'_>) -> Result<bool> {
        // A work list, as documents nest deeper than the call stack should.
        let mut pending = Vec::new();
        let mut is_equal = self.equal_so_far(left, right, &mut pending)?;
        while is_equal && let Some((left, right)) = pending.pop() {
            is_equal = self.equal_so_far(
                &self.view_json(left)?,
                &self.view_json(right)?,
                &mut pending,
            )?;
        }
        Ok(is_equal)
    }

    /// Compares scalars, or the shapes of containers, whose pairs of items it adds to `pending`.
    fn equal_so_far<'v>(
        &'v self,
        left: &View<'v>,
        right: &View<'v>,
        pending: &mut Vec<(&'v [u8], &'v [u8])>,
    ) -> Result<bool> {
        Ok(match (left, right) {
            (View::Null, View::Null) => true,
            (View::Bool(value), View::String(text)) | (View::String(text), View::Bool(value)) => {
                **text == *if *value { &b"true"[..] } else { b"false" }
            }
            (View::Indexes(left), View::Indexes(right)) => {
                self.budget.work(left.ranges().len())?;
                left == right
            }
            (View::Array(left), View::Array(right)) => {
                let mut right = self.items(right);
                for item in self.items(left) {
                    let Some(other) = right.next() else {
                        return Ok(false);
                    };
                    pending.push((item?.value, other?.value));
                }
                right.next().transpose()?.is_none()
            }
            (View::Object(left), View::Object(right)) => {
                let (left, right) = (self.sorted_members(left)?, self.sorted_members(right)?);
                pending.extend(
                    left.iter()
                        .zip(&right)
                        .map(|(left, right)| (left.1, right.1)),
                );
                left.iter()
                    .map(|member| &member.0)
                    .eq(right.iter().map(|member| &member.0))
            }
            (View::String(text), View::Number(_)) | (View::Number(_), View::String(text)) => {
                self.budget.work(text.len())?;
                order(left, right) == Some(Ordering::Equal)
            }
            _ => order(left, right) == Some(Ordering::Equal),
        })
    }

    /// Of duplicate keys, only the first.
    fn sorted_members<'v>(&'v self, json: &'v [u8]) -> Result<Members<'v>> {
        let mut members: Members<'v> = self
            .items(json)
            .map(|item| item.map(|item| (item.name(), item.value)))
            .collect::<Result<_>>()?;
        self.budget.work(8 * INSTRUCTION * members.len())?;
        members.sort_by(|a, b| a.0.cmp(&b.0));
        members.dedup_by(|later, first| later.0 == first.0);
        Ok(members)
    }
}

fn as_number(view: &View<'_>) -> Option<Number> {
    match view {
        View::Number(number) => Some(*number),
        View::String(text) => Number::parse(text),
        _ => None,
    }
}

fn order(left: &View<'_>, right: &View<'_>) -> Option<Ordering> {
    match (left, right) {
        (View::String(left), View::String(right)) => Some(left.cmp(right)),
        (View::Bool(left), View::Bool(right)) => Some(left.cmp(right)),
        _ => as_number(left)?.partial_cmp(&as_number(right)?),
    }
}
