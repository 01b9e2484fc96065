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
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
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
            Self::Int(int) => int as f64,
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
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (*self, *other) {
            (Self::Int(left), Self::Int(right)) => Some(left.cmp(&right)),
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(&right),
            // Rounding keeps order, so only a tie needs the exact look, and then the float is whole.
            (Self::Int(left), Self::Float(right)) => Some(
                (left as f64)
                    .partial_cmp(&right)?
                    .then_with(|| left.cmp(&(right as i128))),
            ),
            (Self::Float(_), Self::Int(_)) => other.partial_cmp(self).map(Ordering::reverse),
        }
    }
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
