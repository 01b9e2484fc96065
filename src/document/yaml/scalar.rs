//! The types of plain scalars by YAML 1.1, as Kubernetes' Go library has them, and how to quote text.

use std::borrow::Cow;

use crate::document::json::{self, Number, string};
use crate::error::{Error, ErrorKind, Result};
use crate::text::{hazards, printable_json, respelt, unicode_escape};

/// The JSON of a plain scalar, unless it is a string.
pub(super) fn resolve(text: &str) -> Result<Option<Cow<'_, str>>> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Some("null".into()),
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
            Some("true".into())
        }
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Some("false".into())
        }
        _ if is_infinity_or_nan(text) => {
            let error = Error::new(ErrorKind::Document, format!("JSON has no `{text}`"));
            return Err(error.with_help("quote it if it is text"));
        }
        _ if text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => {
            number(text)
        }
        _ => None,
    })
}

fn is_infinity_or_nan(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN")
}

/// The JSON of a number, which is its own text where JSON allows that.
fn number(text: &str) -> Option<Cow<'_, str>> {
    if text.starts_with("._") {
        return None;
    }
    let plain = text.replace('_', "");
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
    let number = match prefixed_integer(unsigned) {
        Some(size) if plain.starts_with('-') && size > i64::MIN.unsigned_abs() => return None,
        Some(size) if plain.starts_with('-') => Number::Int(-i128::from(size)),
        Some(size) => Number::Int(i128::from(size)),
        None => Number::parse(plain.as_bytes()).filter(|number| number.as_f64().is_finite())?,
    };
    if json::is_number(text.as_bytes()) {
        Some(text.into())
    } else {
        Some(number.to_string().into())
    }
}

/// Reads `0x1f`, `0b11`, `0o17` or `017`, which is octal too.
fn prefixed_integer(text: &str) -> Option<u64> {
    let rest = text.strip_prefix('0')?;
    let (digits, radix) = match rest.as_bytes().first()? {
        b'x' | b'X' => (&rest[1..], 16),
        b'b' | b'B' => (&rest[1..], 2),
        b'o' | b'O' => (&rest[1..], 8),
        _ => (rest, 8),
    };
    // Rust would take a sign.
    if digits.starts_with('+') {
        return None;
    }
    u64::from_str_radix(digits, radix).ok()
}

/// `text` as a scalar on one line that reads back as the same string.
pub(crate) fn scalar(text: &str) -> Cow<'_, str> {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_' | '/'));
    if is_word && matches!(resolve(text), Ok(None)) {
        text.into()
    } else if needs_escapes(text) {
        flow(&string::quoted(text)).into()
    } else {
        format!("'{}'", text.replace('\'', "''")).into()
    }
}

/// As [`scalar`], but a text of several lines becomes a block, with `indent` before each.
pub(crate) fn scalar_of_lines<'t>(text: &'t str, indent: &str) -> Cow<'t, str> {
    let (lines, header) = match text.strip_suffix('\n') {
        Some(lines) => (lines, "|"),
        None => (text, "|-"),
    };
    let fits_block =
        lines.contains('\n') && lines.trim() == lines && !lines.split('\n').any(needs_escapes);
    if !fits_block {
        return scalar(text);
    }
    let indented = lines.replace('\n', &format!("\n{indent}"));
    format!("{header}\n{indent}{indented}").into()
}

/// Whether YAML would refuse a character of it, or a terminal or a CI runner act on one.
fn needs_escapes(line: &str) -> bool {
    line.contains(REFUSED) || hazards(line).next().is_some()
}

/// What YAML refuses, beside the characters that are unprintable anyway.
const REFUSED: [char; 3] = ['\u{feff}', '\u{fffe}', '\u{ffff}'];

/// One line of JSON, with the further escapes that YAML and a terminal need.
pub(crate) fn flow(json: &str) -> String {
    let refused = json.char_indices().filter(|(_, c)| REFUSED.contains(c));
    printable_json(&respelt(json, refused, unicode_escape)).into_owned()
}
