//! Checks JSON a byte at a time, and says what is wrong and where.
//!
//! This is the judge: the vector validator only ever answers "valid" or "ask the grammar".

use smallvec::SmallVec;

use super::space::skip_space;
use super::string;
use crate::error::{Error, ErrorKind, Result};

/// Checks the value that starts at `start`, UTF-8 aside, and gives the offset past it.
///
/// # Errors
/// An error whose span starts at `json.len()` means that the text was cut off.
pub(crate) fn check_value(json: &[u8], start: usize, most_depth: usize) -> Result<usize> {
    let mut closers = SmallVec::<[u8; 64]>::new();
    let mut at = start;
    loop {
        at = skip_space(json, at);
        if closers.last() == Some(&b'}') {
            at = check_key(json, at)?;
        }
        match json.get(at) {
            Some(&opener @ (b'{' | b'[')) => {
                if closers.len() >= most_depth {
                    return Err(too_deep(most_depth).at(at..at + 1));
                }
                let closer = if opener == b'{' { b'}' } else { b']' };
                at = skip_space(json, at + 1);
                if json.get(at) != Some(&closer) {
                    closers.push(closer);
                    continue;
                }
                at += 1;
            }
            Some(b'"') => at = check_string(json, at)?,
            _ => at = scalar_end(json, at).map_err(|wrong| bad_scalar(json, at, wrong))?,
        }
        // A value has ended. Close containers up to the next comma.
        loop {
            let Some(&closer) = closers.last() else {
                return Ok(at);
            };
            at = skip_space(json, at) + 1;
            match json.get(at - 1) {
                Some(b',') => break,
                Some(&byte) if byte == closer => closers.pop(),
                _ => {
                    let wanted = format!("`,` or `{}`", char::from(closer));
                    return Err(expected(json, at - 1, &wanted));
                }
            };
        }
    }
}

/// Checks a key and its colon, and gives the offset of the value.
fn check_key(json: &[u8], at: usize) -> Result<usize> {
    if json.get(at) != Some(&b'"') {
        return Err(expected(json, at, "a key in double quotes"));
    }
    let colon = skip_space(json, check_string(json, at)?);
    match json.get(colon) {
        Some(b':') => Ok(skip_space(json, colon + 1)),
        _ => Err(expected(json, colon, "`:`")),
    }
}

fn check_string(json: &[u8], open: usize) -> Result<usize> {
    let mut at = open + 1;
    loop {
        match json.get(at) {
            Some(b'"') => return Ok(at + 1),
            Some(b'\\') => match string::escape_len(&json[at..]) {
                Some(len) => at += len,
                None if is_cut_escape(&json[at..]) => at = json.len(),
                None => {
                    return Err(
                        malformed("invalid escape in a string").at(at..json.len().min(at + 2))
                    );
                }
            },
            Some(b'\n' | b'\r') => {
                return Err(malformed("the line ends inside a string").at(at..at + 1));
            }
            Some(0..0x20) => {
                return Err(malformed("unescaped control character in a string").at(at..at + 1));
            }
            Some(_) => at += 1,
            None => return Err(expected(json, at, "the string's closing `\"`")),
        }
    }
}

/// Whether the text ends within the escape that `rest` starts with.
fn is_cut_escape(rest: &[u8]) -> bool {
    match rest {
        [_] => true,
        [_, b'u', digits @ ..] => digits.iter().take(4).all(u8::is_ascii_hexdigit),
        _ => false,
    }
}

/// The offset past the number, `true`, `false` or `null` at `at`, or else of the first wrong byte.
#[inline(always)]
pub(super) fn scalar_end(json: &[u8], mut at: usize) -> Result<usize, usize> {
    match json.get(at) {
        Some(b't') => return word_end(json, at, b"true"),
        Some(b'f') => return word_end(json, at, b"false"),
        Some(b'n') => return word_end(json, at, b"null"),
        Some(b'-') => at += 1,
        _ => {}
    }
    let digits = |from: usize| {
        let mut end = from;
        while json.get(end).is_some_and(u8::is_ascii_digit) {
            end += 1;
        }
        if end > from { Ok(end) } else { Err(from) }
    };
    at = if json.get(at) == Some(&b'0') {
        at + 1
    } else {
        digits(at)?
    };
    if json.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if let Some(b'e' | b'E') = json.get(at) {
        let has_sign = matches!(json.get(at + 1), Some(b'+' | b'-'));
        at = digits(if has_sign { at + 2 } else { at + 1 })?;
    }
    Ok(at)
}

#[inline(always)]
fn word_end(json: &[u8], at: usize, word: &[u8]) -> Result<usize, usize> {
    if json[at..].starts_with(word) {
        return Ok(at + word.len());
    }
    let pairs = json[at..].iter().zip(word);
    Err(at + pairs.take_while(|(a, b)| a == b).count())
}

/// Whether `text` is one JSON number and nothing else.
pub(crate) fn is_number(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'-' | b'0'..=b'9')) && scalar_end(text, 0) == Ok(text.len())
}

fn bad_scalar(json: &[u8], start: usize, wrong: usize) -> Error {
    match json.get(start) {
        Some(b'-' | b'0'..=b'9') => expected(json, wrong, "a digit"),
        _ if wrong == json.len() => expected(json, wrong, "a value"),
        _ => expected(json, start, "a value"),
    }
}

pub(crate) fn too_deep(most: usize) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("the document is nested more than {most} deep (limit `document_depth`)"),
    )
}

pub(crate) fn not_utf8(error: std::str::Utf8Error) -> Error {
    malformed("the text is not valid UTF-8").at(error.valid_up_to()..error.valid_up_to() + 1)
}

pub(super) fn malformed(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Document, message)
}

#[cold]
pub(super) fn expected(json: &[u8], at: usize, what: &str) -> Error {
    let rest = String::from_utf8_lossy(&json[at..json.len().min(at + 4)]);
    let Some(found) = rest.chars().next() else {
        return malformed(format!("the JSON is cut off: expected {what}")).at(at..at);
    };
    let error = malformed(format!("invalid JSON: expected {what}, found `{found}`")).at(at..at + 1);
    match found {
        '\u{feff}' => error.with_help("remove the byte order mark"),
        '\u{2018}'..='\u{201f}' => {
            error.with_help("that is a typographic quote; JSON needs a plain `\"`")
        }
        '\'' => error.with_help("JSON strings take double quotes"),
        _ => error,
    }
}
