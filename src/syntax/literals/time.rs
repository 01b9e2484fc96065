//! Timestamps and durations, as whole nanoseconds.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::document::json::Number;
use crate::error::{Error, ErrorKind, Result};
use crate::text::abridged;

const SECOND: i128 = 1_000_000_000;

pub(crate) fn seconds(nanoseconds: i128) -> Number {
    match nanoseconds % SECOND {
        0 => Number::Int(nanoseconds / SECOND),
        _ => Number::Float(nanoseconds as f64 / SECOND as f64),
    }
}

pub(crate) fn since_epoch(time: SystemTime) -> i128 {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

pub(crate) fn timestamp(text: &str) -> Result<i128> {
    match text.parse::<jiff::Timestamp>() {
        Ok(time) if is_rfc_3339(text) => Ok(time.as_nanosecond()),
        _ => {
            let message = format!("`{}` is not a timestamp", abridged(text, 40));
            let help = "a timestamp is written like \"2026-01-01T12:00:00Z\" (RFC 3339)";
            Err(Error::new(ErrorKind::Value, message).with_help(help))
        }
    }
}

/// jiff checks the digits, but also takes ISO 8601's shorter forms and a time zone's name.
fn is_rfc_3339(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b't' | b' ', _, _, b':', _, _, b':', _, _, rest @ ..]
            if matches!(rest, [.., b'Z' | b'z'] | [.., b'+' | b'-', _, _, b':', _, _])
    )
}

/// Reads a duration as Go writes it, and within Go's range.
pub(crate) fn duration(text: &str) -> Result<i128> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let total = if unsigned == "0" {
        Some(0)
    } else {
        sum_of_units(unsigned)
    };
    total
        .map(|total| if text.starts_with('-') { -total } else { total })
        .ok_or_else(|| {
            Error::new(
                ErrorKind::Value,
                format!("`{}` is not a duration", abridged(text, 40)),
            )
            .with_help("a duration is written like \"1h30m\", in the units h, m, s, ms, us and ns")
        })
}

fn sum_of_units(mut text: &str) -> Option<i128> {
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0;
    loop {
        let (number, rest) = text.split_at(text.find(|c| !in_number(c))?);
        let (unit, rest) = rest.split_at(rest.find(in_number).unwrap_or(rest.len()));
        let unit = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3600 * SECOND,
            _ => return None,
        };
        total += match number.parse::<i64>() {
            Ok(whole) => i128::from(whole) * unit,
            Err(_) => (number.parse::<f64>().ok()? * unit as f64)
                .round()
                .min(1e30) as i128,
        };
        if total > i128::from(i64::MAX) {
            return None;
        }
        if rest.is_empty() {
            return Some(total);
        }
        text = rest;
    }
}
