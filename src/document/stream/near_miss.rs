//! Recognises what people pipe in by mistake. Much of it would otherwise parse as YAML.

use super::mistakes::{by_start, mistake};
use crate::document::json::Scanner;
use crate::error::Error;
use crate::text::abridged;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// The offset and the bytes that mark tar, zip, xz, Zstandard and bzip2.
const ARCHIVE_MAGIC: [(usize, &[u8]); 5] = [
    (256, b"\0ustar"),
    (0, b"PK\x03\x04"),
    (0, b"\xfd7zXZ"),
    (0, b"\x28\xb5\x2f\xfd"),
    (4, b"1AY&SY"),
];

const KUBECTL_ERROR_STARTS: [&str; 5] = [
    "Error from server",
    "error: ",
    "Error: ",
    "The connection to the server",
    "Unable to connect to the server",
];

/// The error for input that isn't JSON and whose first line is `line`, if that gives it away.
pub(crate) fn in_first_line(line: &[u8]) -> Option<Error> {
    if let Some(error) = kubectl_error(line) {
        return Some(error);
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_end();
    let is_header = text.contains("  ")
        && text
            .chars()
            .all(|c| c.is_ascii_uppercase() || " -_()".contains(c));

    if is_header || text == "NAME" {
        Some(quoting(mistake("kubectl-table"), text))
    } else if let Some(error) = by_start("firstLine", text) {
        Some(quoting(error, text))
    } else if line.starts_with(GZIP_MAGIC) {
        Some(mistake("gzip-file"))
    } else if is_archive(line) {
        Some(mistake("packed-file"))
    } else {
        line.contains(&0).then(|| mistake("zero-byte"))
    }
}

fn is_archive(start: &[u8]) -> bool {
    let has =
        |&(at, magic): &(usize, &[u8])| start.get(at..).is_some_and(|it| it.starts_with(magic));
    ARCHIVE_MAGIC.iter().any(has)
}

/// The error for a line of kubectl's that YAML took for one more key of an object, as happens with
/// `2>&1`. The object is then likely to be incomplete.
pub(crate) fn stray_kubectl_error(json: &[u8]) -> Option<Error> {
    let scanner = Scanner::new();
    let texts = || {
        scanner
            .items(json)
            .filter(|member| member.value.starts_with(b"\""))
    };
    // What has no kind didn't come from kubectl, and may well have a key called `error`.
    if !json.starts_with(b"{") || !texts().any(|member| member.key == b"\"kind\"") {
        return None;
    }
    texts().find_map(|member| {
        let value = scanner.string(member.value, 0);
        kubectl_error(&[&member.name(), &b": "[..], &value].concat())
    })
}

/// The error for a line that kubectl writes when it fails.
pub(super) fn kubectl_error(line: &[u8]) -> Option<Error> {
    let is_error = KUBECTL_ERROR_STARTS
        .iter()
        .any(|start| line.starts_with(start.as_bytes()));
    if !is_error && !is_log_line(line) {
        return None;
    }
    Some(quoting(
        mistake("kubectl-error"),
        &String::from_utf8_lossy(line),
    ))
}

/// klog starts an error or a warning with its level, month and day, as in `E0131 `.
fn is_log_line(line: &[u8]) -> bool {
    match line.get(..6) {
        Some([b'E' | b'W', date @ .., b' ']) => date.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

fn quoting(error: Error, line: &str) -> Error {
    error.map_message(|message| format!("{message}: {}", abridged(line.trim_end(), 200)))
}
