//! What the stack holds, and a decoded view of it.

use std::borrow::Cow;
use std::ops::Range;

use super::Vm;
use crate::compiler::bytecode::Constant;
use crate::document::index_set::IndexSet;
use crate::document::json::{Item, JsonType, Number};
use crate::error::Result;
use crate::syntax::functions::Types;

/// Every payload is one 64-bit integer, so that a value travels in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Missing,
    /// Missing, and the rest of the path doesn't run.
    Stopped,
    Null,
    False,
    True,
    Int(i64),
    /// The bits of a finite `f64`.
    Float(u64),
    Json(Text),
    /// One of the VM's index sets.
    Indexes(u64),
}
const _: () = assert!(size_of::<Option<Value>>() <= 16);

impl Value {
    #[inline]
    pub(super) fn from_bool(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }

    #[inline]
    pub(crate) fn is_missing(self) -> bool {
        matches!(self, Self::Missing | Self::Stopped)
    }

    /// Whether a truth holds.
    #[inline]
    pub(crate) fn holds(self) -> bool {
        !matches!(self, Self::False)
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Missing => Self::Missing,
            Constant::Stopped => Self::Stopped,
            Constant::Null => Self::Null,
            Constant::Bool(value) => Self::from_bool(value),
            Constant::Int(value) => Self::Int(value),
            Constant::Float(value) => Self::Float(value.to_bits()),
            Constant::Json(start, end) => {
                Self::Json(Text::new(Buffer::Constants, start as usize..end as usize))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Buffer {
    Document,
    Constants,
    Built,
}

/// A JSON value in one of the buffers: from the low bits up, its start, its buffer, a flag and its length.
///
/// The length is 0 if it doesn't fit or isn't known: most values are stepped into or tested without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Text(u64);

impl Text {
    const BUFFER: u32 = 32;
    const BARREN: u32 = 34;
    const LEN: u32 = 35;

    #[inline]
    pub(super) fn new(buffer: Buffer, range: Range<usize>) -> Self {
        let len = Some(range.len() as u64)
            .filter(|len| len >> (64 - Self::LEN) == 0)
            .unwrap_or(0);
        Self(range.start as u64 | (buffer as u64) << Self::BUFFER | len << Self::LEN)
    }

    #[inline]
    pub(super) fn start(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub(super) fn end(self) -> Option<usize> {
        Some((self.0 >> Self::LEN) as usize)
            .filter(|&len| len != 0)
            .map(|len| self.start() + len)
    }

    #[inline]
    pub(super) fn buffer(self) -> Buffer {
        match self.0 >> Self::BUFFER & 3 {
            0 => Buffer::Document,
            1 => Buffer::Constants,
            _ => Buffer::Built,
        }
    }

    /// Whether it is a multipath that found nothing.
    #[inline]
    pub(super) fn is_barren(self) -> bool {
        self.0 >> Self::BARREN & 1 == 1
    }

    pub(super) fn barren_if(self, is_barren: bool) -> Self {
        Self(self.0 & !(1 << Self::BARREN) | u64::from(is_barren) << Self::BARREN)
    }

    /// The value at `start` in the same buffer.
    #[inline]
    pub(super) fn at(self, start: usize) -> Self {
        Self(self.0 & 3 << Self::BUFFER | start as u64)
    }

    /// The same for an offset from the member scanners, which give 0 for an absent key.
    #[inline]
    pub(super) fn member_at(self, start: usize) -> Value {
        if start == 0 {
            Value::Missing
        } else {
            Value::Json(self.at(start))
        }
    }
}

/// A value with its scalars decoded. A container's bytes may run on past its end.
#[derive(Clone, Debug)]
pub(super) enum View<'v> {
    Missing,
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'v, [u8]>),
    Array(&'v [u8]),
    Object(&'v [u8]),
    Indexes(&'v IndexSet),
}

impl View<'_> {
    pub(super) fn types(&self) -> Types {
        match self {
            Self::Missing | Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(_) => Types::NUMBER,
            Self::String(_) => Types::STRING,
            Self::Array(_) => Types::ARRAY,
            Self::Object(_) => Types::OBJECT,
            Self::Indexes(_) => Types::INDEXES,
        }
    }
}

impl Vm<'_, '_> {
    #[inline]
    pub(super) fn view(&self, value: Value) -> Result<View<'_>> {
        Ok(match value {
            Value::Missing | Value::Stopped => View::Missing,
            Value::Null => View::Null,
            Value::False => View::Bool(false),
            Value::True => View::Bool(true),
            Value::Int(value) => View::Number(Number::Int(value.into())),
            Value::Float(value) => View::Number(Number::Float(f64::from_bits(value))),
            Value::Indexes(index) => View::Indexes(&self.index_sets[index as usize]),
            Value::Json(text) => return self.view_json(&self.buffer(text)[text.start()..]),
        })
    }

    /// The value that `json` starts with.
    pub(super) fn view_json<'v>(&self, json: &'v [u8]) -> Result<View<'v>> {
        Ok(match JsonType::at(json, 0) {
            JsonType::Null => View::Null,
            JsonType::False => View::Bool(false),
            JsonType::True => View::Bool(true),
            JsonType::Array => View::Array(json),
            JsonType::Object => View::Object(json),
            JsonType::String => {
                let string = self.scanner.string(json, 0);
                // An escape is up to six bytes for one, and slow to decode.
                self.budget.work(if matches!(string, Cow::Owned(_)) {
                    6 * string.len()
                } else {
                    string.len()
                })?;
                View::String(string)
            }
            JsonType::Number => {
                let end = json.iter().position(|byte| {
                    !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')
                });
                let digits = &json[..end.unwrap_or(json.len())];
                self.budget.work(4 * digits.len())?;
                Number::parse(digits).map_or(View::Null, View::Number)
            }
        })
    }

    /// The items of the container that `json` starts with, each charged as it is read.
    pub(super) fn items<'v>(&'v self, json: &'v [u8]) -> impl Iterator<Item = Result<Item<'v>>> {
        let mut items = self.scanner.items(json);
        std::iter::from_fn(move || {
            let before = items.offset();
            let item = items.next();
            match self
                .budget
                .work(items.offset() - before + super::budget::INSTRUCTION)
            {
                Ok(()) => item.map(Ok),
                Err(error) => Some(Err(error)),
            }
        })
    }
}
