//! Values with their scalars decoded, and the reading of them, which is charged to a budget.

use std::borrow::Cow;

use super::budget::{Budget, INSTRUCTION};
use super::index_set::IndexSet;
use super::json::{Item, JsonType, Number, Scanner};
use crate::error::Result;

/// A container's bytes may run on past its end.
#[derive(Clone, Debug)]
pub(crate) enum Decoded<'v> {
    Missing,
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'v, [u8]>),
    Array(&'v [u8]),
    Object(&'v [u8]),
    Indexes(&'v IndexSet),
}

#[derive(Clone, Copy)]
pub(crate) struct Decoder<'b> {
    pub(crate) scanner: Scanner,
    pub(crate) budget: &'b Budget,
}

impl Decoder<'_> {
    /// The value that `json` starts with.
    pub(crate) fn decode(self, json: &[u8]) -> Result<Decoded<'_>> {
        Ok(match JsonType::at(json, 0) {
            JsonType::Null => Decoded::Null,
            JsonType::False => Decoded::Bool(false),
            JsonType::True => Decoded::Bool(true),
            JsonType::Array => Decoded::Array(json),
            JsonType::Object => Decoded::Object(json),
            JsonType::String => {
                let string = self.scanner.string(json, 0);
                // An escape is up to six bytes for one, and slow to decode.
                self.budget.work(if matches!(string, Cow::Owned(_)) {
                    6 * string.len()
                } else {
                    string.len()
                })?;
                Decoded::String(string)
            }
            JsonType::Number => {
                let digits = leading_number(json);
                self.budget.work(4 * digits.len())?;
                Number::parse(digits).map_or(Decoded::Null, Decoded::Number)
            }
        })
    }

    /// The items of the container that `json` starts with, each charged as it is read.
    pub(crate) fn items<'v>(self, json: &'v [u8]) -> impl Iterator<Item = Result<Item<'v>>> {
        let mut items = self.scanner.items(json);
        std::iter::from_fn(move || {
            let before = items.offset();
            let item = items.next();
            match self.budget.work(items.offset() - before + INSTRUCTION) {
                Ok(()) => item.map(Ok),
                Err(error) => Some(Err(error)),
            }
        })
    }

    pub(crate) fn count_items(self, json: &[u8]) -> Result<i64> {
        self.items(json)
            .try_fold(0, |count, item| item.map(|_| count + 1))
    }
}

/// The text of the number that `json` starts with.
#[inline]
pub(crate) fn leading_number(json: &[u8]) -> &[u8] {
    let end = json
        .iter()
        .position(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'));
    &json[..end.unwrap_or(json.len())]
}
