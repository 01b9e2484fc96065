//! Finds where part of a scalar's text stands in the source, through quotes, escapes and folding.

use std::ops::Range;

use super::tree::{Node, NodeContent, ScalarTag, Style};

impl Node<'_> {
    /// The source of the bytes `part` of this scalar's text.
    pub(crate) fn source_span(self, part: Range<usize>) -> Range<usize> {
        let NodeContent::Scalar { text, style, .. } = self.content() else {
            return self.span();
        };
        let (source, whole) = (self.tree.source, self.span());
        let mut at = self.text_start();
        let mut start = None;
        // Folding changes only white space, so the other characters pair up in order.
        for (offset, _) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            if offset >= part.end && start.is_some() {
                break;
            }
            let Some(written) = next_visible(source, at..whole.end, *style) else {
                break;
            };
            if offset >= part.start && start.is_none() {
                start = Some(written.start);
            }
            at = written.end;
        }
        let start = start.unwrap_or(at);
        if part.is_empty() {
            start..start
        } else {
            start..at
        }
    }

    /// Where a scalar's text starts in the source: after its quote, if it has one.
    pub(super) fn text_start(self) -> usize {
        let whole = self.span();
        match self.style() {
            Some(Style::SingleQuoted | Style::DoubleQuoted) => whole.end.min(whole.start + 1),
            Some(Style::Plain | Style::Block) | None => whole.start,
        }
    }

    /// The source of what the writer of an unquoted expression meant as part of it, but YAML took as
    /// a tag (a leading `!`) or a comment (` #(`).
    pub(crate) fn swallowed_text(self) -> Option<Range<usize>> {
        let (source, span) = (self.tree.source, self.span());
        let NodeContent::Scalar { text, style, tag } = self.content() else {
            return None;
        };
        if let ScalarTag::Local(tag) = tag {
            let written = source.get(tag.start..)?;
            let len = written.find(char::is_whitespace).unwrap_or(written.len());
            return Some(tag.start..tag.start + len);
        }
        if *style != Style::Plain {
            return None;
        }
        // An absent value stands before its colon.
        let is_gap = |c| c == ' ' || c == '\t' || (c == ':' && text.is_empty());
        let after = source.get(span.end..)?.trim_start_matches(is_gap);
        if !after.starts_with('#') {
            return None;
        }
        let comment = after.lines().next()?.trim_end();
        let start = source.len() - after.len();
        continues_expression(text, comment).then(|| start..start + comment.len())
    }
}

/// Whether `comment`, with its `#`, reads as the rest of the expression that starts with `text`.
fn continues_expression(text: &str, comment: &str) -> bool {
    let quotes = text.matches('"').count() - text.matches("\\\"").count();
    let is_in_string = quotes % 2 == 1;
    is_in_string
        || text.ends_with(['|', '.'])
        || comment[1..].starts_with(['(', '[', '.', '|'])
        || (text.is_empty() && comment == "#")
}

/// The source of the first character in `range` that isn't white space.
pub(super) fn next_visible(
    source: &str,
    range: Range<usize>,
    style: Style,
) -> Option<Range<usize>> {
    let mut at = range.start;
    loop {
        let next = first_character(source.get(at..range.end)?, style)?;
        if !next.is_space {
            return Some(at..range.end.min(at + next.len));
        }
        at += next.len;
    }
}

/// One character of a scalar's text, as the source writes it.
struct SourceCharacter {
    /// In bytes of the source.
    len: usize,
    is_space: bool,
}

fn first_character(source: &str, style: Style) -> Option<SourceCharacter> {
    let mut chars = source.chars();
    match (style, chars.next()?, chars.next()) {
        // A quote is doubled.
        (Style::SingleQuoted, '\'', _) => Some(SourceCharacter {
            len: 2,
            is_space: false,
        }),
        (Style::DoubleQuoted, '\\', Some('x')) => hex_escape(source, 2),
        (Style::DoubleQuoted, '\\', Some('u')) => hex_escape(source, 4),
        (Style::DoubleQuoted, '\\', Some('U')) => hex_escape(source, 8),
        (Style::DoubleQuoted, '\\', Some(letter)) => Some(SourceCharacter {
            len: 1 + letter.len_utf8(),
            is_space: letter.is_whitespace() || "tnrvfN_LP".contains(letter),
        }),
        (_, itself, _) => Some(SourceCharacter {
            len: itself.len_utf8(),
            is_space: itself.is_whitespace(),
        }),
    }
}

/// The escape that `source` starts with: a backslash, a letter and so many digits.
fn hex_escape(source: &str, digits: usize) -> Option<SourceCharacter> {
    let len = 2 + digits;
    let code = u32::from_str_radix(source.get(2..len)?, 16).ok()?;
    // A surrogate pair is two escapes for one character.
    let starts_pair = (0xd800..0xdc00).contains(&code);
    Some(SourceCharacter {
        len: if starts_pair { 2 * len } else { len },
        is_space: char::from_u32(code).is_some_and(char::is_whitespace),
    })
}
