//! Escapes and unescapes the content of JSON strings.

use std::borrow::Cow;

/// Whether JSON must write any of the bytes with an escape.
#[inline]
pub(crate) fn needs_escapes(text: &[u8]) -> bool {
    // With no early exit the loop is vectorised.
    text.iter().fold(false, |any, &byte| {
        any | (byte < 0x20) | (byte == b'"') | (byte == b'\\')
    })
}

/// The length of the valid escape that `text` starts with, its backslash included.
#[inline(always)]
pub(crate) fn escape_len(text: &[u8]) -> Option<usize> {
    match text.get(1)? {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Some(2),
        b'u' if text.get(2..6)?.iter().all(u8::is_ascii_hexdigit) => Some(6),
        _ => None,
    }
}

/// The UTF-16 code unit of the `\uXXXX` that `text` starts with.
fn code_unit(text: &[u8]) -> Option<u16> {
    let digits = text.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, &digit| {
        Some(unit << 4 | char::from(digit).to_digit(16)? as u16)
    })
}

/// Decodes escapes. A lone surrogate becomes U+FFFD, as in Go; a malformed escape stays as it is.
pub(crate) fn unescape(mut raw: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(raw.len());
    while let Some(backslash) = memchr::memchr(b'\\', raw) {
        text.extend_from_slice(&raw[..backslash]);
        raw = &raw[backslash..];
        let (decoded, len) = match (code_unit(raw), raw.get(1)) {
            (Some(unit), _) => {
                // A surrogate pair takes the next escape too.
                let units = std::iter::once(unit).chain(code_unit(&raw[6..]));
                match char::decode_utf16(units).next() {
                    Some(Ok(decoded)) => (decoded, 6 * decoded.len_utf16()),
                    _ => (char::REPLACEMENT_CHARACTER, 6),
                }
            }
            (_, Some(b'b')) => ('\u{8}', 2),
            (_, Some(b'f')) => ('\u{c}', 2),
            (_, Some(b'n')) => ('\n', 2),
            (_, Some(b'r')) => ('\r', 2),
            (_, Some(b't')) => ('\t', 2),
            (_, Some(&itself @ (b'"' | b'\\' | b'/'))) => (char::from(itself), 2),
            _ => ('\\', 1),
        };
        text.extend_from_slice(decoded.encode_utf8(&mut [0; 4]).as_bytes());
        raw = &raw[len..];
    }
    text.extend_from_slice(raw);
    text
}

/// Appends `text` as a JSON string.
pub(crate) fn write_quoted(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    if needs_escapes(text) {
        write_escaped(text, out);
    } else {
        out.extend_from_slice(text);
    }
    out.push(b'"');
}

fn write_escaped(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            b'\t' => out.extend(b"\\t"),
            0..0x20 => out.extend(format!("\\u{byte:04x}").bytes()),
            _ => out.push(byte),
        }
    }
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    let mut out = Vec::with_capacity(text.len() + 2);
    write_quoted(text.as_bytes(), &mut out);
    into_string(out)
}

/// The bytes as text. Only a trusted document that broke its promise has bytes to replace.
#[inline(always)]
pub(crate) fn as_str(bytes: &[u8]) -> Cow<'_, str> {
    match simdutf8::basic::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => String::from_utf8_lossy(bytes),
    }
}

/// As [`as_str`], without a copy if the bytes are owned.
#[inline(always)]
pub(crate) fn into_str(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    match bytes {
        Cow::Borrowed(bytes) => as_str(bytes),
        Cow::Owned(bytes) => Cow::Owned(into_string(bytes)),
    }
}

fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
