//! Kubernetes' quantities, such as `512Mi` and `100m`, as exact amounts.
//!
//! They are read as apimachinery's `ParseQuantity` does, but for two things. A text needs a digit, so
//! that `M` stays a word. And one with no unit isn't rounded, so that `1e-12` stays below `1e-10`.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::json::Number;
use crate::error::{Error, ErrorKind, Result};
use crate::text::abridged;

/// Each with its power of 10.
pub(crate) const DECIMAL_UNITS: [(&str, i32); 9] = [
    ("n", -9),
    ("u", -6),
    ("m", -3),
    ("k", 3),
    ("M", 6),
    ("G", 9),
    ("T", 12),
    ("P", 15),
    ("E", 18),
];

/// Each with its power of 2.
pub(crate) const BINARY_UNITS: [(&str, u32); 6] = [
    ("Ki", 10),
    ("Mi", 20),
    ("Gi", 30),
    ("Ti", 40),
    ("Pi", 50),
    ("Ei", 60),
];

/// The power of 10 that an amount with a unit is rounded up to.
const FINEST: i64 = -9;

/// An amount with a binary unit is cut down to this, which is 2^63 - 1.
const GREATEST_BINARY: &[u8] = b"9223372036854775807";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Quantity {
    is_negative: bool,
    size: Decimal,
}

/// `0.digits` times 10 to the `power`. Once trimmed, the derived order is that of the amounts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Decimal {
    power: i64,
    /// In ASCII.
    digits: SmallVec<[u8; 32]>,
}

impl Quantity {
    /// Takes time in step with the text, whatever its exponent.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let is_negative = text.starts_with(b"-");
        let unsigned = &text[usize::from(is_negative || text.starts_with(b"+"))..];
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = match rest {
            [b'.', rest @ ..] => split_digits(rest),
            _ => (&[][..], rest),
        };
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let size = Decimal::with_suffix(whole, fraction, suffix)?;
        Some(Self {
            is_negative: is_negative && !size.digits.is_empty(),
            size,
        })
    }

    /// As [`Self::parse`], for a conversion that was asked for and so must not fail quietly.
    pub(crate) fn convert(text: &str) -> Result<Number> {
        match Self::parse(text.as_bytes()).map(|it| it.to_number()) {
            Some(number) if number.as_f64().is_finite() => Ok(number),
            _ => {
                let message = format!("`{}` is not a quantity", abridged(text, 40));
                Err(Error::new(ErrorKind::Value, message)
                    .with_help("a quantity is written like \"512Mi\", \"1.5G\" or \"100m\""))
            }
        }
    }

    /// A fraction counts as its shortest spelling, so 0.1 is `100m`. `None` for an infinite one.
    pub(crate) fn of_number(number: Number) -> Option<Self> {
        use std::io::Write;

        // Neither 39 digits nor a float's 17 with an exponent fill it.
        let mut text = std::io::Cursor::new([0; 48]);
        write!(text, "{number}").ok()?;
        Self::parse(&text.get_ref()[..text.position() as usize])
    }

    /// Exact if it is whole and has at most 38 digits, and else the nearest float.
    pub(crate) fn to_number(&self) -> Number {
        let Decimal { power, digits } = &self.size;
        let sign = if self.is_negative { -1 } else { 1 };
        if digits.is_empty() {
            return Number::Int(0);
        }
        if (digits.len() as i64..=38).contains(power) {
            let append = |sum, digit: &u8| sum * 10 + i128::from(digit - b'0');
            let zeros = *power as u32 - digits.len() as u32;
            return Number::Int(sign * digits.iter().fold(0, append) * 10i128.pow(zeros));
        }
        let text = format!("0.{}e{power}", String::from_utf8_lossy(digits));
        Number::Float(sign as f64 * text.parse::<f64>().expect("it is a numeral"))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.is_negative, other.is_negative) {
            (false, false) => self.size.cmp(&other.size),
            (true, true) => other.size.cmp(&self.size),
            (false, true) => Ordering::Greater,
            (true, false) => Ordering::Less,
        }
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Decimal {
    fn new(whole: &[u8], fraction: &[u8], exponent: i32) -> Self {
        let mut digits = SmallVec::from_slice(whole);
        digits.extend_from_slice(fraction);
        let power = whole.len() as i64 + i64::from(exponent);
        Self { power, digits }
    }

    fn with_suffix(whole: &[u8], fraction: &[u8], suffix: &[u8]) -> Option<Self> {
        let is_it = |unit: &str| unit.as_bytes().first() == suffix.first();
        let times_ten_to = |exponent| Self::new(whole, fraction, exponent);
        Some(match suffix {
            [] => times_ten_to(0).trimmed(),
            [_] => {
                let (_, exponent) = DECIMAL_UNITS.iter().find(|(unit, _)| is_it(unit))?;
                times_ten_to(*exponent).trimmed().rounded_up()
            }
            [_, b'i'] => {
                let (_, bits) = BINARY_UNITS.iter().find(|(unit, _)| is_it(unit))?;
                let exact = times_ten_to(0).times(1 << bits).trimmed();
                exact.rounded_up().capped()
            }
            [b'e' | b'E', exponent @ ..] => {
                times_ten_to(str::from_utf8(exponent).ok()?.parse().ok()?).trimmed()
            }
            _ => return None,
        })
    }

    /// With no zero at either end. Zero itself has no digits, and the least power.
    fn trimmed(mut self) -> Self {
        while self.digits.last() == Some(&b'0') {
            self.digits.pop();
        }
        match self.digits.iter().position(|&digit| digit != b'0') {
            Some(0) => {}
            Some(zeros) => {
                self.digits.drain(..zeros);
                self.power -= zeros as i64;
            }
            None => self.power = i64::MIN,
        }
        self
    }

    /// `factor` is at most 2^60, so ten times it fits in 64 bits.
    fn times(mut self, factor: u64) -> Self {
        let mut carry = 0;
        self.digits.reverse();
        for digit in &mut self.digits {
            carry += u64::from(*digit - b'0') * factor;
            *digit = b'0' + (carry % 10) as u8;
            carry /= 10;
        }
        while carry > 0 {
            self.digits.push(b'0' + (carry % 10) as u8);
            self.power += 1;
            carry /= 10;
        }
        self.digits.reverse();
        self
    }

    fn capped(self) -> Self {
        if self.power < GREATEST_BINARY.len() as i64 {
            return self;
        }
        self.min(Self::new(GREATEST_BINARY, b"", 0))
    }

    /// It must be trimmed, and stays so.
    fn rounded_up(mut self) -> Self {
        let kept = self.power - FINEST;
        if self.digits.is_empty() || self.digits.len() as i64 <= kept {
            return self;
        }
        self.digits.truncate(kept.max(0) as usize);
        while self.digits.last() == Some(&b'9') {
            self.digits.pop();
        }
        match self.digits.last_mut() {
            Some(last) => *last += 1,
            None => {
                self.digits.push(b'1');
                self.power = self.power.max(FINEST) + 1;
            }
        }
        self
    }
}

/// The digits that `text` starts with, and the rest.
fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|it| it.is_ascii_digit()).count())
}
