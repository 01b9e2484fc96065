//! Says why pasted text is malformed, where the parser can only say what it expected.
//!
//! Only the lines that the parser stumbled over are examined, so the same marks are harmless in a string.

use std::ops::Range;

use super::marks::{self, is_ellipsis, is_false_space, starts_with_ellipsis};
use crate::document::stream::mistakes::{by_start, mistake};
use crate::error::{Error, ErrorKind};

/// Any mark is within this many bytes of the start of its line.
const LINE_START: usize = 1024;

/// Whether a short `text` ends within the line of its fault, whose rest may tell the cause.
pub(crate) fn needs_more(error: &Error, text: &[u8]) -> bool {
    text.len() < LINE_START
        && fault_offset(error, text).is_some_and(|at| !text[at..].contains(&b'\n'))
}

/// The cause of an `error` in JSON `text`, or else the error itself.
pub(crate) fn in_json(error: Error, text: &[u8]) -> Error {
    let Some(at) = fault_offset(&error, text) else {
        return error;
    };
    let rest = String::from_utf8_lossy(&text[at..text.len().min(at + LINE_START)]);
    let Some(found) = rest.chars().next() else {
        return error;
    };
    let cause = if starts_with_ellipsis(&rest) || is_ellipsis(rest.lines().next().unwrap_or("")) {
        mistake("left-out")
    } else if is_false_space(found) {
        marks::false_space(found)
    } else if matches!(found, '}' | ']') && text[..at].trim_ascii_end().ends_with(b",") {
        mistake("trailing-comma")
    } else if let Some(cause) = by_start("faultInJson", &rest) {
        cause
    } else {
        return in_line(text, line_around(text, at), surrounding_text).unwrap_or(error);
    };
    cause.at(at..at + found.len_utf8())
}

/// The error for a first line of YAML that has a quote mark, a line number or the like before it.
/// Such lines may well parse, with the prefix as a part of each key.
pub(crate) fn line_prefix(line: &str) -> Option<Error> {
    let (prefix, _) = line
        .split_once("apiVersion:")
        .or_else(|| line.split_once("\"apiVersion\":"))?;
    let is_sign = |c: char| c.is_ascii_digit() || "+>|│".contains(c);
    let is_filler = |c: char| c.is_ascii_whitespace() || ":.-TZ".contains(c);
    let is_prefix = prefix.contains(is_sign) && prefix.chars().all(|c| is_sign(c) || is_filler(c));
    is_prefix.then(|| mistake("line-prefix"))
}

pub(super) fn fault_offset(error: &Error, text: &[u8]) -> Option<usize> {
    let span = error.span()?;
    (error.kind() == ErrorKind::Document).then_some(span.start.min(text.len()))
}

pub(super) fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline);
    start..end
}

/// What `examine` finds in a line. An error with no span of its own is about all of the line.
pub(super) fn in_line(
    text: &[u8],
    line: Range<usize>,
    examine: fn(&str) -> Option<Error>,
) -> Option<Error> {
    let content = text[line.clone()].trim_ascii_start();
    let start = line.end - content.len();
    let content = content[..content.len().min(LINE_START)].trim_ascii_end();
    let error = examine(&String::from_utf8_lossy(content))?;
    let span = error.span().unwrap_or(0..content.len());
    Some(error.at(start + span.start..start + span.end))
}

/// What stood around the object where it was copied from.
pub(super) fn surrounding_text(line: &str) -> Option<Error> {
    by_start("lineAroundObject", line)
        .or_else(|| is_prompt(line).then(|| mistake("shell-prompt")))
        .or_else(|| line_prefix(line))
}

fn is_prompt(line: &str) -> bool {
    // A key, a string, an item or a comment may mention a command.
    if line.starts_with(['"', '\'', '{', '-', '#']) || line.contains(": ") || line.contains("\":") {
        return false;
    }
    let mut words = line.split_whitespace();
    let first = words.next().unwrap_or_default();
    let has_user_and_host = first.contains('@') && line.contains(['$', '#', '%', '>']);
    let runs_kubectl =
        matches!(first, "kubectl" | "k" | "oc") || words.any(|word| word == "kubectl");
    matches!(first, "$" | "%" | "❯" | "➜" | "PS") || has_user_and_host || runs_kubectl
}
