//! What the stack holds, and a decoded view of it.

use std::borrow::Cow;
use std::ops::Range;

use super::Vm;
use crate::compiler::bytecode::Constant;
use crate::compiler::functions::Types;
use crate::error::Result;
use crate::index_set::IndexSet;
use crate::json::{Item, Kind, Number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Missing,
    /// Missing, and the rest of the path doesn't run.
    Stopped,
    Null,
    Bool(bool),
    Int(i64),
    /// Always finite.
    Float(f64),
    Json(Text),
    /// One of the VM's index sets.
    Indexes(u32),
}
const _: () = assert!(size_of::<Option<Value>>() <= 16);

impl Value {
    #[inline]
    pub(crate) fn is_missing(self) -> bool {
        matches!(self, Self::Missing | Self::Stopped)
    }

    /// Whether a truth holds.
    #[inline]
    pub(crate) fn holds(self) -> bool {
        !matches!(self, Self::Bool(false))
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Missing => Self::Missing,
            Constant::Stopped => Self::Stopped,
            Constant::Null => Self::Null,
            Constant::Bool(value) => Self::Bool(value),
            Constant::Int(value) => Self::Int(value),
            Constant::Float(value) => Self::Float(value),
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

/// A JSON value in one of the buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Text {
    start: u32,
    /// 0 until it is needed: most values are stepped into or tested without it.
    end: u32,
    pub(super) buffer: Buffer,
    /// Whether it is a multipath that found nothing.
    pub(super) is_barren: bool,
}

impl Text {
    #[inline]
    pub(super) fn new(buffer: Buffer, range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32, buffer, is_barren: false }
    }

    #[inline]
    pub(super) fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub(super) fn end(self) -> Option<usize> {
        (self.end != 0).then_some(self.end as usize)
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start()..self.end as usize
    }

    /// The value at `start` in the same buffer.
    #[inline]
    pub(super) fn at(self, start: usize) -> Self {
        Self::new(self.buffer, start..0)
    }

    /// The same for an offset from the member scanners, which give 0 for an absent key.
    #[inline]
    pub(super) fn member_at(self, start: usize) -> Value {
        if start == 0 { Value::Missing } else { Value::Json(self.at(start)) }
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
            Value::Bool(value) => View::Bool(value),
            Value::Int(value) => View::Number(Number::Int(value.into())),
            Value::Float(value) => View::Number(Number::Float(value)),
            Value::Indexes(index) => View::Indexes(&self.index_sets[index as usize]),
            Value::Json(text) => return self.view_json(&self.buffer(text)[text.start()..]),
        })
    }

    /// The value that `json` starts with.
    pub(super) fn view_json<'v>(&self, json: &'v [u8]) -> Result<View<'v>> {
        Ok(match Kind::at(json, 0) {
            Kind::Null => View::Null,
            Kind::False => View::Bool(false),
            Kind::True => View::Bool(true),
            Kind::Array => View::Array(json),
            Kind::Object => View::Object(json),
            Kind::String => {
                let string = self.scanner.string(json, 0);
                // An escape is up to six bytes for one, and slow to decode.
                self.budget.work(if matches!(string, Cow::Owned(_)) {
                    6 * string.len()
                } else {
                    string.len()
                })?;
                View::String(string)
            }
            Kind::Number => {
                let end = json
                    .iter()
                    .position(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'));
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
            match self.budget.work(items.offset() - before + super::budget::INSTRUCTION) {
                Ok(()) => item.map(Ok),
                Err(error) => Some(Err(error)),
            }
        })
    }
}
