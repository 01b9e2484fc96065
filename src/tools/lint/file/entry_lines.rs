//! Tells from indentation alone which lines of malformed YAML belong together.

use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    /// Where its content starts: after its indentation, and the dashes that start items.
    start: usize,
    indent: usize,
    content: &'t str,
}

impl<'t> Line<'t> {
    /// `None` for an empty line or a comment.
    fn at(line_start: usize, line: &'t str) -> Option<Self> {
        let mut content = line.trim_start_matches(' ');
        while let Some(rest) = content.strip_prefix("- ") {
            content = rest.trim_start_matches(' ');
        }
        let indent = line.len() - content.len();
        let is_empty = content.trim().is_empty() || content.starts_with('#');
        (!is_empty).then_some(Self {
            start: line_start + indent,
            indent,
            content,
        })
    }

    fn end(self) -> usize {
        self.start + self.content.len()
    }

    /// Whether it is a key with the start of a scalar, which deeper lines go on with.
    fn starts_scalar(self) -> bool {
        let without_comment = self.content.split(" #").next().unwrap_or_default();
        let value = without_comment
            .split_once(": ")
            .map_or("", |(_, value)| value.trim());
        let is_anchor_alone = value.starts_with('&') && !value.contains(' ');
        !value.is_empty() && !is_anchor_alone && !value.ends_with(['{', '['])
    }
}

/// The line that has `at`, and those before it.
pub(super) fn lines_back_from(text: &str, at: usize) -> impl Iterator<Item = Line<'_>> {
    let mut end = text[at..].find('\n').map_or(text.len(), |past| at + past);
    text[..end].rsplit('\n').filter_map(move |line| {
        let start = end - line.len();
        end = start.saturating_sub(1);
        Line::at(start, line)
    })
}

/// All that must go if `line` does, so that no part of an expression is left to pass for the whole.
pub(super) fn entry_of(text: &str, line: Line<'_>) -> Range<usize> {
    // A template's own lines are indented at will.
    let is_template = line.content.starts_with("{{");
    let indent = match lines_after(text, line).next() {
        Some((_, next)) if is_template => next.indent.max(line.indent),
        _ => line.indent,
    };
    let parent = lines_back_from(text, line.start)
        .skip(1)
        .find(|it| it.indent < indent);
    let first = match parent {
        Some(parent) if parent.starts_scalar() => parent,
        _ if is_template => return line.start..line.end(),
        _ => line,
    };
    let deeper = lines_after(text, line).take_while(|(spaces, _)| *spaces > first.indent);
    first.start..deeper.last().map_or(line, |(_, last)| last).end()
}

/// Each with the number of spaces that it starts with.
fn lines_after<'t>(
    text: &'t str,
    line: Line<'_>,
) -> impl Iterator<Item = (usize, Line<'t>)> + use<'t> {
    let mut next_start = line.end();
    text[line.end()..].split('\n').filter_map(move |written| {
        let start = next_start;
        next_start += written.len() + 1;
        let spaces = written.len() - written.trim_start_matches(' ').len();
        Some((spaces, Line::at(start, written)?))
    })
}
