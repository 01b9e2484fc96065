//! What the stack holds, and a decoded view of it.

use std::ops::Range;

use super::Vm;
use crate::compiler::bytecode::Constant;
use crate::document::decoded::{Decoded, Decoder};
use crate::document::json::Number;
use crate::error::Result;

/// Every payload is one 64-bit integer, so that a value travels in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackValue {
    Missing,
    /// Missing, and the rest of the path doesn't run.
    Stopped,
    Null,
    False,
    True,
    Int(i64),
    /// The bits of a finite `f64`.
    Float(u64),
    Json(JsonRef),
    /// One of the VM's index sets.
    Indexes(u64),
    /// One of the VM's [numbers that change with the clock](super::drift).
    Drifting(u64),
}
const _: () = assert!(size_of::<Option<StackValue>>() <= 16);

impl StackValue {
    #[inline]
    pub(super) fn from_bool(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }

    #[inline]
    pub(crate) fn is_missing(self) -> bool {
        matches!(self, Self::Missing | Self::Stopped)
    }

    #[inline]
    pub(super) fn is_drifting(self) -> bool {
        matches!(self, Self::Drifting(_))
    }

    /// Whether a truth holds.
    #[inline]
    pub(crate) fn holds(self) -> bool {
        !matches!(self, Self::False)
    }
}

impl From<Constant> for StackValue {
    #[inline]
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Missing => Self::Missing,
            Constant::Stopped => Self::Stopped,
            Constant::Null => Self::Null,
            Constant::Bool(value) => Self::from_bool(value),
            Constant::Int(value) => Self::Int(value),
            Constant::Float(value) => Self::Float(value.to_bits()),
            Constant::Json(start, end) => Self::Json(JsonRef::new(
                Buffer::Constants,
                start as usize..end as usize,
            )),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Buffer {
    Document,
    Constants,
    Built,
}

/// A JSON value in one of the buffers: from the low bits up, its buffer, a flag, its length and its start.
///
/// The length is 0 if it doesn't fit or isn't known: most values are stepped into or tested without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JsonRef(u64);

impl JsonRef {
    const BUFFER_MASK: u64 = 0b11;
    const FOUND_NOTHING: u64 = 0b100;
    const LEN_SHIFT: u32 = 3;
    const LONGEST: u64 = (u32::MAX >> Self::LEN_SHIFT) as u64;
    const START_SHIFT: u32 = 32;

    #[inline]
    pub(super) fn new(buffer: Buffer, range: Range<usize>) -> Self {
        let len = range.len() as u64;
        let len = if len <= Self::LONGEST { len } else { 0 };
        Self(buffer as u64 | len << Self::LEN_SHIFT | (range.start as u64) << Self::START_SHIFT)
    }

    #[inline]
    pub(super) fn start(self) -> usize {
        (self.0 >> Self::START_SHIFT) as usize
    }

    #[inline]
    pub(super) fn end(self) -> Option<usize> {
        match (self.0 as u32 >> Self::LEN_SHIFT) as usize {
            0 => None,
            len => Some(self.start() + len),
        }
    }

    #[inline]
    pub(super) fn buffer(self) -> Buffer {
        match self.0 & Self::BUFFER_MASK {
            0 => Buffer::Document,
            1 => Buffer::Constants,
            _ => Buffer::Built,
        }
    }

    /// Whether it is a multipath that found nothing.
    #[inline]
    pub(super) fn found_nothing(self) -> bool {
        self.0 & Self::FOUND_NOTHING != 0
    }

    pub(super) fn with_found_nothing(self, found_nothing: bool) -> Self {
        if found_nothing {
            Self(self.0 | Self::FOUND_NOTHING)
        } else {
            Self(self.0 & !Self::FOUND_NOTHING)
        }
    }

    /// The value at `start` in the same buffer.
    #[inline]
    pub(super) fn at(self, start: usize) -> Self {
        Self(self.0 & Self::BUFFER_MASK | (start as u64) << Self::START_SHIFT)
    }

    /// The same for an offset from the member scanners, which give 0 for an absent key.
    #[inline]
    pub(super) fn member_at(self, start: usize) -> StackValue {
        if start == 0 {
            StackValue::Missing
        } else {
            StackValue::Json(self.at(start))
        }
    }
}

impl Vm<'_, '_> {
    #[inline]
    pub(super) fn decode(&self, value: StackValue) -> Result<Decoded<'_>> {
        Ok(match value {
            StackValue::Missing | StackValue::Stopped => Decoded::Missing,
            StackValue::Null => Decoded::Null,
            StackValue::False => Decoded::Bool(false),
            StackValue::True => Decoded::Bool(true),
            StackValue::Int(value) => Decoded::Number(Number::Int(value.into())),
            StackValue::Float(value) => Decoded::Number(Number::Float(f64::from_bits(value))),
            StackValue::Indexes(index) => Decoded::Indexes(&self.index_sets[index as usize]),
            StackValue::Drifting(index) => Decoded::Number(self.sample(index)),
            StackValue::Json(text) => {
                return self.decoder().decode(&self.buffer(text)[text.start()..]);
            }
        })
    }

    #[inline]
    pub(super) fn decoder(&self) -> Decoder<'_> {
        Decoder {
            scanner: self.scanner,
            budget: &self.budget,
        }
    }
}
