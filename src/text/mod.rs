//! Words a message as the library does, and makes text from a document safe to show.
//!
//! ```
//! use jobcond::text::{abridged, printable};
//!
//! let message = "\u{1b}[2Jout of memory on node gpu-17";
//! assert_eq!(printable(&abridged(message, 17)), r"\u{1b}[2Jout of memory...");
//! ```

mod duration;
mod escape;
mod excerpt;

use std::borrow::Cow;

pub(crate) use duration::{SECOND, signed_nanoseconds};
pub use duration::{parse_duration, short_duration};
pub(crate) use escape::{hazards, is_unprintable, respelt, unicode_escape};
pub use escape::{printable, printable_json, printable_pieces};
pub(crate) use excerpt::{Excerpt, title};

/// Whether `c` is a curly quote, as word processors and chats put in for a plain one.
pub(crate) fn is_typographic_quote(c: char) -> bool {
    matches!(c, '\u{2018}'..='\u{201f}')
}

/// Cuts `text` to `most` characters and marks the cut.
pub fn abridged(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((cut, _)) => Cow::Owned(format!("{}...", &text[..cut])),
        None => Cow::Borrowed(text),
    }
}

/// Puts a backslash before each character that `is_special`, given its offset.
pub(crate) fn backslashed(text: &str, is_special: impl Fn(usize, char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if is_special(at, c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Joins items as in a sentence: `a, b or c`.
pub fn listed<S: std::borrow::Borrow<str>>(items: &[S], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => {
            format!("{} {conjunction} {}", others.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = word.chars().count().div_ceil(4).min(3);
    candidates
        .into_iter()
        // Edit distance is quadratic, and lengths this far apart can't be close.
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 12 && candidate.len() <= 256)
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// The line and column of a byte offset, both from 1. Columns count characters.
pub fn line_and_column(source: &[u8], offset: usize) -> (usize, usize) {
    let before = &source[..offset.min(source.len())];
    let Some(last) = memchr::memrchr(b'\n', before) else {
        return (1, characters(before) + 1);
    };
    // Finding is quicker than counting, and in JSON Lines the first line feed is the last.
    let first = memchr::memchr(b'\n', before).unwrap_or(last);
    let line_feeds = memchr::memchr_iter(b'\n', &before[first..=last]).count();
    (line_feeds + 1, characters(&before[last + 1..]) + 1)
}

fn characters(text: &[u8]) -> usize {
    // A sum that fits a byte is vectorised, which tells on a List in one line.
    let count = |bytes: &[u8]| -> u8 {
        bytes
            .iter()
            .map(|&byte| u8::from(!is_continuation(byte)))
            .sum()
    };
    text.chunks(192)
        .map(|bytes| usize::from(count(bytes)))
        .sum()
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closest_ignores_case_and_far_words() {
        assert_eq!(closest("FAILED", ["Succeeded", "Failed"]), Some("Failed"));
        assert_eq!(closest("exsits", ["exists", "len"]), Some("exists"));
        assert_eq!(closest("banana", ["exists", "len"]), None);
    }
}
