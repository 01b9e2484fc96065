//! The types of plain scalars by YAML 1.1, as Kubernetes' Go library has them, and how to quote text.

use std::borrow::Cow;

use crate::document::json::{self, Number, string};
use crate::error::{Error, ErrorKind, Result};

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
        _ if matches!(
            text.trim_start_matches(['+', '-']),
            ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN"
        ) =>
        {
            let error = Error::new(ErrorKind::Document, format!("JSON has no `{text}`"));
            return Err(error.with_help("quote it if it is text"));
        }
        _ if text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => {
            number(text)
        }
        _ => None,
    })
}

fn number(text: &str) -> Option<Cow<'_, str>> {
    let plain = text.replace('_', "");
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
    let prefixes = [
        ("0x", 16),
        ("0X", 16),
        ("0b", 2),
        ("0B", 2),
        ("0o", 8),
        ("0O", 8),
        ("0", 8),
    ];
    let based = prefixes.into_iter().find_map(|(prefix, radix)| {
        u64::from_str_radix(
            unsigned
                .strip_prefix(prefix)
                .filter(|digits| !digits.starts_with('+'))?,
            radix,
        )
        .ok()
    });
    let number = match based.map(i128::from) {
        Some(size) => Number::Int(if plain.starts_with('-') { -size } else { size }),
        None => Number::parse(plain.as_bytes()).filter(|number| number.as_f64().is_finite())?,
    };
    Some(if json::is_number(text.as_bytes()) {
        text.into()
    } else {
        number.to_string().into()
    })
}

/// `text` as a scalar on one line that reads back as the same string.
pub(crate) fn scalar(text: &str) -> Cow<'_, str> {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_' | '/'));
    let needs_escape = |c: char| {
        c.is_control()
            || matches!(
                c,
                '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            )
    };
    if is_word && matches!(resolve(text), Ok(None)) {
        text.into()
    } else if text.contains(needs_escape) {
        let escaped = |c: char| {
            if needs_escape(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        };
        string::quoted(text)
            .chars()
            .map(escaped)
            .collect::<String>()
            .into()
    } else {
        format!("'{}'", text.replace('\'', "''")).into()
    }
}
