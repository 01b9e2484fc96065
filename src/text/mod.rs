//! Words a message as the library does, and makes text from a document safe to show.
//!
//! ```
//! use jobcond::text::{abridged, printable};
//!
//! let message = "\u{1b}[2Jout of memory on node gpu-17";
//! assert_eq!(printable(&abridged(message, 17)), r"\u{1b}[2Jout of memory...");
//! ```

mod duration;

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};

pub(crate) use duration::{SECOND, signed_nanoseconds};
pub use duration::{parse_duration, short_duration};

/// Whether a terminal would act on `c`, or reorder the line for it, rather than show it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `c` is a curly quote, as word processors and chats put in for a plain one.
pub(crate) fn is_typographic_quote(c: char) -> bool {
    matches!(c, '\u{2018}'..='\u{201f}')
}

/// Escapes control characters, line breaks included, and the commands that CI runners look for, so
/// that text stays text on a terminal and in a log.
pub fn printable(text: &str) -> Cow<'_, str> {
    let mut shown = without_controls(text);
    if let Cow::Owned(changed) = without_log_commands(&shown, "\\#") {
        shown = Cow::Owned(changed);
    }
    // GitHub's `::error::` counts only at the start of a line, after any white space.
    let rest = shown.trim_start();
    if rest.starts_with("::") && rest[2..].contains("::") {
        let indent = &shown[..shown.len() - rest.len()];
        return Cow::Owned(format!("{indent}\\{rest}"));
    }
    shown
}

/// The same JSON value, with `\u` escapes for what a terminal or a CI runner would act on.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    let safe = json_without_controls(json);
    match without_log_commands(&safe, "\\u0023") {
        Cow::Owned(changed) => Cow::Owned(changed),
        Cow::Borrowed(_) => safe,
    }
}

/// JSON has escaped the controls below U+007F already, and allows the others raw.
fn json_without_controls(json: &str) -> Cow<'_, str> {
    let is_risky = |c: char| c >= '\u{7f}' && is_unprintable(c);
    // A fold has no early exit, so it is vectorised.
    let may_be_risky = json.bytes().fold(false, |any, byte| any | (byte >= 0x7f));
    if !may_be_risky || !json.contains(is_risky) {
        return Cow::Borrowed(json);
    }
    Cow::Owned(with_unicode_escapes(json, is_risky))
}

/// Writes a `\u` escape for each character that `is_special`, none of which is past U+FFFF.
pub(crate) fn with_unicode_escapes(json: &str, is_special: fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_special(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Writes `escaped_hash` for the second `#` of `##[`, `##vso[` and `##teamcity[`. GitHub, Azure and
/// TeamCity take those for commands anywhere in a line.
fn without_log_commands<'t>(text: &'t str, escaped_hash: &str) -> Cow<'t, str> {
    let mut changed = String::new();
    let mut copied = 0;
    for hash in memchr::memchr_iter(b'#', text.as_bytes()) {
        let after = &text[hash + 1..];
        let is_command = text[..hash].ends_with('#')
            && ["[", "vso[", "teamcity["]
                .iter()
                .any(|name| after.starts_with(name));
        if is_command {
            changed.extend([&text[copied..hash], escaped_hash]);
            copied = hash + 1;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    Cow::Owned(changed + &text[copied..])
}

fn without_controls(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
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

/// The part of one line around a span: all that an error keeps of a source that may be huge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    /// The place within `text`.
    pub(crate) span: Range<usize>,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Excerpt {
    /// Bytes kept on each side of the span, and of the span itself.
    const CONTEXT: usize = 100;

    pub(crate) fn new(source: &[u8], span: Range<usize>) -> Self {
        let start = span.start.min(source.len());
        let (line, column) = line_and_column(source, start);
        let line_start = memchr::memrchr(b'\n', &source[..start]).map_or(0, |newline| newline + 1);
        let line_end =
            memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |end| start + end);
        let boundary = |at: usize| {
            (at..line_end)
                .find(|&at| !is_continuation(source[at]))
                .unwrap_or(line_end)
        };
        let from = boundary(start.saturating_sub(Self::CONTEXT).max(line_start)).min(start);
        let end = boundary(span.end.clamp(start, start + Self::CONTEXT));
        let to = boundary(end + Self::CONTEXT);

        let shown = |range: Range<usize>| {
            printable(&String::from_utf8_lossy(&source[range]).replace('\t', " ")).into_owned()
        };
        let mut text = if from > line_start {
            "...".to_owned()
        } else {
            String::new()
        };
        text += &shown(from..start);
        let span_start = text.len();
        text += &shown(start..end);
        let span = span_start..text.len();
        text += &shown(end..to);
        if to < line_end {
            text += "...";
        }
        Self {
            text,
            span,
            line,
            column,
        }
    }

    /// Draws a diagnostic about this place in the text called `origin`.
    pub(crate) fn render(
        &self,
        title: Title<'_>,
        help: Option<&str>,
        origin: Option<&str>,
        renderer: &Renderer,
    ) -> String {
        let snippet = Snippet::source(&self.text)
            .line_start(self.line)
            .fold(false);
        let group = Group::with_title(title)
            .element(snippet.annotation(AnnotationKind::Primary.span(self.span.clone())))
            .elements(help.map(|help| Level::HELP.message(printable(help))));
        let drawn = renderer.render(&[group]);
        // The renderer would count the column within the excerpt, which may start mid-line.
        let Some(origin) = origin.map(printable) else {
            return drawn;
        };
        let gutter = " ".repeat(self.line.to_string().len());
        drawn.replacen(
            '\n',
            &format!("\n{gutter}--> {origin}:{}:{}\n", self.line, self.column),
            1,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("a\u{1b}[31m\n\u{9b}é"), "a\\u{1b}[31m\\n\\u{9b}é");
    }

    #[test]
    fn closest_ignores_case_and_far_words() {
        assert_eq!(closest("FAILED", ["Succeeded", "Failed"]), Some("Failed"));
        assert_eq!(closest("exsits", ["exists", "len"]), Some("exists"));
        assert_eq!(closest("banana", ["exists", "len"]), None);
    }

    #[test]
    fn an_excerpt_of_a_long_line_keeps_its_true_column() {
        let source = format!("first\n{}X{}", "é".repeat(500), "y".repeat(500));
        let excerpt = Excerpt::new(source.as_bytes(), 1006..1007);
        assert_eq!((excerpt.line, excerpt.column), (2, 501));
        assert_eq!(&excerpt.text[excerpt.span], "X");
        assert!(excerpt.text.len() < 220);
    }
}
