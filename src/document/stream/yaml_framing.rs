//! Finds where each document of a YAML stream ends, and turns it into JSON.

use std::ops::Range;

use super::logs::{ends_dump, starts_log};
use super::pause::InputState;
#[cfg(feature = "yaml")]
use super::{mistakes::mistake, paste::scalars, paste::yaml_cause};
#[cfg(feature = "yaml")]
use crate::document::yaml;
use crate::error::Result;
use crate::options::Limits;

/// Finds the whole lines of a text that only grows, reading each byte once.
#[derive(Default)]
pub(super) struct LineFinder {
    /// Where the next line starts.
    line_start: usize,
    /// How much of the text has been searched.
    searched_len: usize,
}

impl LineFinder {
    pub(super) fn starting_at(line_start: usize) -> Self {
        Self {
            line_start,
            searched_len: line_start,
        }
    }

    /// The next line with its line feed, once that is here.
    pub(super) fn next(&mut self, text: &[u8]) -> Option<Range<usize>> {
        let Some(newline) = memchr::memchr(b'\n', &text[self.searched_len..]) else {
            self.searched_len = text.len();
            return None;
        };
        let line = self.line_start..self.searched_len + newline + 1;
        *self = Self::starting_at(line.end);
        Some(line)
    }
}

/// The search for the next document marker, which no scalar can span.
#[derive(Default)]
pub(super) struct YamlFramer {
    lines: LineFinder,
    /// Whether a line had more than comments and directives, so that a `---` ends a document.
    has_content: bool,
}

impl YamlFramer {
    /// The length of the document that `text` starts with, once all of it is here.
    pub(super) fn next(&mut self, text: &[u8], input: InputState) -> Option<usize> {
        while let Some(Range { start, end }) = self.lines.next(text) {
            let line = &text[start..end];
            if starts_with_marker(line, b"...") {
                return Some(end);
            }
            let is_past_end = starts_with_marker(line, b"---") || ends_dump(line);
            if (self.has_content && is_past_end) || starts_log(line) {
                return Some(start);
            }
            self.has_content |= is_content(line);
        }
        (input == InputState::Ended && !text.is_empty()).then_some(text.len())
    }
}

fn starts_with_marker(line: &[u8], marker: &[u8]) -> bool {
    line.strip_prefix(marker)
        .and_then(<[u8]>::first)
        .is_some_and(u8::is_ascii_whitespace)
}

/// A YAML document as JSON.
pub(super) struct ConvertedYaml {
    pub(super) json: Vec<u8>,
    /// Where its content starts in the YAML.
    pub(super) start: usize,
    /// Where an ellipsis stands for a value that a verdict may rest on.
    pub(super) left_out: Option<usize>,
    pub(super) has_anchors: bool,
}

/// Whether a line is more than blank, a comment or a directive.
pub(super) fn is_content(line: &[u8]) -> bool {
    !matches!(line.trim_ascii_start(), [] | [b'#' | b'%', ..])
}

/// The documents in `text`, one at a time. There are several if its lines end in a lone CR.
#[cfg(feature = "yaml")]
pub(super) fn convert(text: &str, limits: &Limits) -> impl Iterator<Item = Result<ConvertedYaml>> {
    let may_have_marks = scalars::may_have_marks(text);
    yaml::documents(text, limits).map(move |tree| {
        let tree = tree.map_err(|error| yaml_cause::find(error, text))?;
        let root = tree.root();
        let json = root.to_json()?;
        // Nearly any prose is one plain string, so a document that is only that is taken for a mistake.
        if root.style() == Some(yaml::Style::Plain) && json.starts_with(b"\"") {
            let error = mistake("plain-text").at(root.span());
            return Err(yaml_cause::find(error, text));
        }
        Ok(ConvertedYaml {
            json,
            start: root.span().start,
            has_anchors: tree.has_anchors,
            left_out: if may_have_marks {
                scalars::check(root, text)?
            } else {
                None
            },
        })
    })
}

#[cfg(not(feature = "yaml"))]
pub(super) fn convert(_: &str, _: &Limits) -> impl Iterator<Item = Result<ConvertedYaml>> {
    let error = crate::Error::new(crate::ErrorKind::Document, "this is not JSON")
        .at(0..0)
        .with_help("to read YAML, build jobcond with the feature `yaml`");
    std::iter::once(Err(error))
}
