//! Finds where part of a scalar's text stands in the source, through quotes, escapes and folding.

use std::ops::Range;

use super::{Content, Node, Style, Tag};

impl Node<'_> {
    /// The source of the bytes `part` of this scalar's text.
    pub(crate) fn source_span(self, part: Range<usize>) -> Range<usize> {
        let Content::Scalar { text, style, .. } = self.content() else {
            return self.span();
        };
        let (source, whole) = (self.tree.source, self.span());
        let mut at = (whole.start
            + usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted)))
        .min(whole.end);
        let (mut start, mut end) = (None, at);
        // Folding changes only white space, so the other characters pair up in order.
        for (offset, _) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            if offset >= part.end && start.is_some() {
                break;
            }
            let Some(written) = next_visible(source, at..whole.end, *style) else {
                break;
            };
            if offset >= part.start {
                start.get_or_insert(written.start);
            }
            (at, end) = (written.end, written.end);
        }
        let start = start.unwrap_or(end);
        start..if part.is_empty() { start } else { end }
    }

    /// The source of what the writer of an unquoted expression meant as part of it, but YAML took as
    /// a tag (a leading `!`) or a comment (` #(`).
    pub(crate) fn swallowed_text(self) -> Option<Range<usize>> {
        let (source, span) = (self.tree.source, self.span());
        let Content::Scalar { text, style, tag } = self.content() else {
            return None;
        };
        if let Tag::Local(tag) = tag {
            let written = source.get(tag.start..)?;
            return Some(
                tag.start..tag.start + written.find(char::is_whitespace).unwrap_or(written.len()),
            );
        }
        // An absent value stands before its colon.
        let after = source.get(span.end..).filter(|_| *style == Style::Plain)?;
        let after =
            after.trim_start_matches(|c| c == ' ' || c == '\t' || (c == ':' && text.is_empty()));
        let comment = after
            .starts_with('#')
            .then(|| after.lines().next())??
            .trim_end();
        let is_in_string = (text.matches('"').count() - text.matches("\\\"").count()) % 2 == 1;
        let continues = is_in_string
            || text.ends_with(['|', '.'])
            || comment[1..].starts_with(['(', '[', '.', '|'])
            || (text.is_empty() && comment == "#");
        let start = source.len() - after.len();
        continues.then(|| start..start + comment.len())
    }
}

/// How the next character that isn't white space is written.
fn next_visible(
    source: &str,
    Range { start: mut at, end }: Range<usize>,
    style: Style,
) -> Option<Range<usize>> {
    loop {
        let rest = source.get(at..end)?;
        let mut chars = rest.chars();
        let (len, is_space) = match (style, chars.next()?, chars.next()) {
            (Style::SingleQuoted, '\'', _) => (2, false),
            (Style::DoubleQuoted, '\\', Some(kind @ ('x' | 'u' | 'U'))) => {
                let len = [('x', 4), ('u', 6)]
                    .into_iter()
                    .find(|known| known.0 == kind)
                    .map_or(10, |known| known.1);
                let code = u32::from_str_radix(rest.get(2..len)?, 16).ok()?;
                // A surrogate pair is two escapes for one character.
                (
                    if (0xd800..0xdc00).contains(&code) {
                        2 * len
                    } else {
                        len
                    },
                    char::from_u32(code).is_some_and(char::is_whitespace),
                )
            }
            (Style::DoubleQuoted, '\\', Some(kind)) => (
                1 + kind.len_utf8(),
                kind.is_whitespace() || "tnrvfN_LP".contains(kind),
            ),
            (_, c, _) => (c.len_utf8(), c.is_whitespace()),
        };
        if !is_space {
            return Some(at..end.min(at + len));
        }
        at += len;
    }
}
