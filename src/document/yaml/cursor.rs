//! Finds where an editor's cursor stands in a scalar's text.

use super::place::next_visible;
use super::tree::{Node, Style};

impl Node<'_> {
    /// Whether what is typed at `cursor` would become part of this scalar.
    pub(crate) fn has_cursor(self, cursor: usize) -> bool {
        let span = self.span();
        let is_blank = self.text().is_some_and(|text| text.trim().is_empty());
        match self.style() {
            None => false,
            Some(Style::SingleQuoted | Style::DoubleQuoted) => {
                span.start < cursor && cursor < span.end
            }
            Some(Style::Plain) => self.has_cursor_in_plain(cursor, is_blank),
            Some(Style::Block) => self.has_cursor_in_block(cursor, is_blank),
        }
    }

    /// A plain scalar takes in the spaces after it, and the lines that are indented more than its key.
    fn has_cursor_in_plain(self, cursor: usize, is_blank: bool) -> bool {
        let (source, span) = (self.tree.source, self.span());
        let Some(mut gap) = source.get(span.end..cursor) else {
            return span.contains(&cursor);
        };
        if is_blank {
            // An absent value stands before its colon.
            gap = gap.trim_start_matches(':');
        }
        let Some((_, own_line)) = gap.rsplit_once('\n') else {
            return is_spaces(gap) && (!is_blank || source[..cursor].ends_with(' '));
        };
        let lead = last_line(&source[..span.start]);
        let follows_key = indent_of(lead) < lead.len();
        let least_indent = if follows_key {
            indent_of(lead) + 1
        } else {
            lead.len()
        };
        gap.trim().is_empty() && own_line.len() >= least_indent
    }

    /// A block takes in the empty lines after it, as far as the cursor is indented there.
    fn has_cursor_in_block(self, cursor: usize, is_blank: bool) -> bool {
        let (source, span) = (self.tree.source, self.span());
        // For a blank block, this is the end of its header.
        let written_end = source[..span.end].trim_end().len();
        let Some(gap) = source.get(written_end..cursor) else {
            return !is_blank && span.start <= cursor && cursor < written_end;
        };
        let Some((_, own_line)) = gap.rsplit_once('\n') else {
            return !is_blank && is_spaces(gap);
        };
        let least_indent = if is_blank {
            indent_of(last_line(&source[..written_end])) + 1
        } else {
            last_line(&source[..span.start]).len()
        };
        gap.trim().is_empty() && own_line.len() >= least_indent
    }

    /// The scalar's text up to a cursor that it [has](Node::has_cursor). White space before the cursor
    /// comes as one space, as YAML may have dropped it.
    pub(crate) fn text_before(self, cursor: usize) -> Option<String> {
        let (text, style) = (self.text()?, self.style()?);
        let (mut at, mut len) = (self.text_start(), 0);
        for (offset, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let written = next_visible(self.tree.source, at..self.span().end, style)?;
            if written.start >= cursor {
                break;
            }
            // The cursor is inside an escape.
            if written.end > cursor {
                return None;
            }
            (at, len) = (written.end, offset + c.len_utf8());
        }
        let space = if len > 0 && at < cursor { " " } else { "" };
        Some([&text[..len], space].concat())
    }
}

fn is_spaces(text: &str) -> bool {
    text.bytes().all(|byte| byte == b' ' || byte == b'\t')
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

/// The dashes that start items count too.
fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '-']).len()
}
