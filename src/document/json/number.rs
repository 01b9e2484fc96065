//! JSON numbers, with integers kept exact.

use std::cmp::Ordering;
use std::fmt;

use crate::error::{Error, ErrorKind, Result};
use crate::text::abridged;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    /// Reads a decimal numeral: a JSON number, or one like `+1`, `007` or `.5`.
    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        match Self::short_decimal(text) {
            Some((number, len)) if len == text.len() => Some(number),
            _ => Self::parse_in_full(text),
        }
    }

    /// The number that `text` starts with, and its length, if it is only a few digits and perhaps a
    /// point. Most are, and they need no rounding.
    #[inline(always)]
    pub(crate) fn short_decimal(text: &[u8]) -> Option<(Self, usize)> {
        // With this many digits, the number without its point and the power of ten are exact floats.
        const LONGEST: usize = 15;
        let (mut digits, mut point, mut len) = (0u64, None, 0);
        for &byte in text {
            match byte {
                _ if len > LONGEST => return None,
                b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
                b'.' if point.is_none() && len > 0 => point = Some(len),
                b'.' | b'-' | b'+' | b'e' | b'E' => return None,
                _ => break,
            }
            len += 1;
        }
        let number = match point {
            _ if len == 0 => return None,
            None => Self::Int(digits.into()),
            Some(point) => Self::Float(digits as f64 / 10u64.pow((len - point - 1) as u32) as f64),
        };
        Some((number, len))
    }

    pub(super) fn parse_in_full(text: &[u8]) -> Option<Self> {
        // Rust would also take `inf` and `nan`.
        if !text
            .iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
        {
            return None;
        }
        let text = std::str::from_utf8(text).ok()?;
        match text.parse() {
            Ok(int) => Some(Self::Int(int)),
            Err(_) => text.parse().map(Self::Float).ok(),
        }
    }

    /// As [`Self::parse`], for a conversion that was asked for and so must not fail quietly.
    pub(crate) fn convert(text: &[u8]) -> Result<Self> {
        match Self::parse(text) {
            Some(number) if number.as_f64().is_finite() => Ok(number),
            _ => {
                let text = String::from_utf8_lossy(text);
                let message = format!("`{}` is not a number", abridged(&text, 40));
                Err(Error::new(ErrorKind::Value, message))
            }
        }
    }

    pub(crate) fn as_f64(self) -> f64 {
        match self {
            // A processor converts 64 bits itself, and 128 take a call.
            Self::Int(int) => {
                i64::try_from(int).map_or_else(|_| wide_to_f64(int), |int| int as f64)
            }
            Self::Float(float) => float,
        }
    }

    /// The value, if it is a whole number in range, however it was written.
    pub(crate) fn as_i64(self) -> Option<i64> {
        let whole = match self {
            Self::Int(int) => int,
            Self::Float(float) => float as i128,
        };
        if self != Self::Int(whole) {
            return None;
        }
        i64::try_from(whole).ok()
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Int(left), Self::Int(right)) => Some(left.cmp(&right)),
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(&right),
            (Self::Int(left), Self::Float(right)) => compare_mixed(left, right),
            (Self::Float(left), Self::Int(right)) => {
                compare_mixed(right, left).map(Ordering::reverse)
            }
        }
    }
}

#[cold]
#[inline(never)]
fn wide_to_f64(int: i128) -> f64 {
    int as f64
}

fn compare_mixed(int: i128, float: f64) -> Option<Ordering> {
    // Rounding keeps order, so only a tie needs the exact look, and then the float is whole.
    let order = Number::Int(int).as_f64().partial_cmp(&float)?;
    Some(order.then_with(|| int.cmp(&(float as i128))))
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) if float == 0.0 || (1e-6..1e21).contains(&float.abs()) => {
                write!(f, "{float}")
            }
            Self::Float(float) => write!(f, "{float:e}"),
        }
    }
}
