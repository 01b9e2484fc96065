//! An open file's text, and the editor's way to count places in it.

use std::ops;

use gen_lsp_types::{Position, Range, TextDocumentContentChangeEvent as Change, TextEdit};
use jobcond::lint::Edit;

/// The unit of a position's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub(super) const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    /// A file may be one long line, so this counts without decoding.
    fn length_of(self, text: &str) -> usize {
        const FIRST_OF_FOUR_BYTES: u8 = 0xf0;
        let surrogate_pairs = || {
            text.bytes()
                .filter(|&byte| byte >= FIRST_OF_FOUR_BYTES)
                .count()
        };
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.chars().count() + surrogate_pairs(),
            Self::Utf32 => text.chars().count(),
        }
    }
}

pub(super) struct Document {
    text: String,
    line_starts: Vec<usize>,
    encoding: Encoding,
    pub(super) version: i32,
}

impl Document {
    pub(super) fn new(text: String, version: i32, encoding: Encoding) -> Self {
        // The protocol ends a line at a lone carriage return too.
        let breaks = text.match_indices(['\r', '\n']).map(|(at, _)| at);
        let ends = breaks.filter(|&at| !text[at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self {
            text,
            line_starts,
            encoding,
            version,
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn change(&mut self, change: Change, version: i32) {
        let text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let span = self.span(part.range);
                [&self.text[..span.start], &part.text, &self.text[span.end..]].concat()
            }
        };
        *self = Self::new(text, version, self.encoding);
    }

    /// A column past its line's end is that end, and one inside a character is its start.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut column = 0;
        for (at, c) in self.text[start..].char_indices() {
            column += self
                .encoding
                .length_of(&self.text[start + at..][..c.len_utf8()]);
            if column > position.character as usize || c == '\r' || c == '\n' {
                return start + at;
            }
        }
        self.text.len()
    }

    pub(super) fn span(&self, range: Range) -> ops::Range<usize> {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }

    /// The whole of the lines that a range is on.
    pub(super) fn lines(&self, range: Range) -> ops::Range<usize> {
        self.span(Range::new(
            Position::new(range.start.line, 0),
            Position::new(range.end.line, u32::MAX),
        ))
    }

    pub(super) fn range(&self, span: ops::Range<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub(super) fn text_edit(&self, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(edit.span()), edit.replacement().to_owned())
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text[self.line_starts[line]..offset].trim_end_matches('\r');
        let column = self.encoding.length_of(before);
        Position::new(line as u32, column as u32)
    }
}
