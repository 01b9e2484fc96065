//! Timestamps and durations, as whole nanoseconds.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::document::json::Number;
use crate::error::{Error, ErrorKind, Result};
use crate::text::{SECOND, abridged, signed_nanoseconds};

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

pub(crate) fn duration(text: &str) -> Result<i128> {
    signed_nanoseconds(text).ok_or_else(|| {
        Error::new(
            ErrorKind::Value,
            format!("`{}` is not a duration", abridged(text, 40)),
        )
        .with_help("a duration is written like \"1h30m\", in the units h, m, s, ms, us and ns")
    })
}
