//! What a function's code is given, and what it gives. It treats null as it treats missing.

use std::borrow::Cow;

use super::Function;
use super::numbers::number;
use crate::document::decoded::{Decoded, Decoder};
use crate::document::index_set::IndexSet;
use crate::document::json::{Number, string};
use crate::error::{Error, Result};
use crate::syntax::types::{Types, wrong_type};

pub(crate) struct Arguments<'v> {
    pub(crate) function: Function,
    pub(crate) count: usize,
    /// Gives the one at an index. None is decoded, or charged for, until it is wanted.
    pub(crate) decode: &'v dyn Fn(usize) -> Result<Decoded<'v>>,
    pub(crate) decoder: Decoder<'v>,
    /// Nanoseconds since 1970, if the function's record says that it reads the clock.
    pub(crate) now: i128,
}

pub(crate) enum Output {
    Missing,
    /// Spelt as it was.
    FirstArgument,
    Bool(bool),
    Number(Number),
    Json(Vec<u8>),
    Indexes(IndexSet),
}

impl Output {
    pub(super) fn text(text: &[u8]) -> Self {
        let mut json = Vec::with_capacity(text.len() + 2);
        string::write_quoted(text, &mut json);
        Self::Json(json)
    }
}

impl<'v> Arguments<'v> {
    pub(super) fn get(&self, index: usize) -> Result<Decoded<'v>> {
        (self.decode)(index)
    }

    /// For a first argument that the function doesn't take.
    pub(super) fn mismatch(&self, found: &Decoded<'_>) -> Error {
        let wanted = self.function.parameter(0);
        wrong_type(self.function.name(), wanted, Types::of(found))
    }

    pub(super) fn bytes(&self, index: usize) -> Result<Option<Cow<'v, [u8]>>> {
        text_argument(self.function, self.get(index)?)
    }

    /// As [`Self::bytes`], and charged for being read through.
    pub(super) fn text(&self, index: usize) -> Result<Option<Cow<'v, str>>> {
        let Some(bytes) = self.bytes(index)? else {
            return Ok(None);
        };
        self.decoder.budget.work(4 * bytes.len())?;
        Ok(Some(string::into_str(bytes)))
    }

    /// The first argument's JSON, which must be of a type that the function takes.
    pub(super) fn container(&self) -> Result<Option<&'v [u8]>> {
        let value = self.get(0)?;
        let is_taken = Types::of(&value).fits(self.function.parameter(0));
        match value {
            Decoded::Missing | Decoded::Null => Ok(None),
            Decoded::Array(json) | Decoded::Object(json) if is_taken => Ok(Some(json)),
            other => Err(self.mismatch(&other)),
        }
    }

    /// The number that `read` makes of the first argument's text. A number stays as it is, if the
    /// function takes one.
    pub(super) fn convert(&self, read: impl FnOnce(&str) -> Result<Number>) -> Result<Output> {
        match self.get(0)? {
            Decoded::Missing | Decoded::Null => Ok(Output::Missing),
            Decoded::String(text) => {
                self.decoder.budget.work(4 * text.len())?;
                read(&string::into_str(text)).map(Output::Number)
            }
            Decoded::Number(_) if Types::NUMBER.fits(self.function.parameter(0)) => {
                Ok(Output::FirstArgument)
            }
            other => Err(self.mismatch(&other)),
        }
    }

    /// Combines the first argument's numbers, from `start` or else from the first of them.
    pub(super) fn reduce(
        &self,
        start: Option<Number>,
        combine: impl Fn(Number, Number) -> Result<Number>,
    ) -> Result<Output> {
        let Some(json) = self.container()? else {
            return Ok(Output::Missing);
        };
        let mut result = start;
        for item in self.decoder.items(json) {
            let item = self.decoder.decode(item?.value)?;
            if let Some(next) = number(&item, self.function.name())? {
                result = Some(match result {
                    Some(so_far) => combine(so_far, next)?,
                    None => next,
                });
            }
        }
        Ok(result.map_or(Output::Missing, Output::Number))
    }
}

/// `None` for null and missing.
pub(crate) fn text_argument(
    function: Function,
    value: Decoded<'_>,
) -> Result<Option<Cow<'_, [u8]>>> {
    match value {
        Decoded::String(text) => Ok(Some(text)),
        Decoded::Missing | Decoded::Null => Ok(None),
        other => Err(wrong_type(
            function.name(),
            Types::STRING,
            Types::of(&other),
        )),
    }
}
