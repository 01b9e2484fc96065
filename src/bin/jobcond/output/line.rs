//! A line of text and its colours, which are kept apart until the text has been escaped.

use std::fmt::{Display, Write};

use anstyle::Style;
use jobcond::diagnosis::withhold_secrets;
use jobcond::text::{printable, printable_pieces};

/// Whatever its text holds, it is shown as one line of mere text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    text: String,
    /// The terminal's codes, each with its offset in `text`.
    codes: Vec<(usize, String)>,
}

impl<T: Display> From<T> for Line {
    fn from(text: T) -> Self {
        Self::default().plain(text)
    }
}

impl Line {
    pub(crate) fn plain(mut self, text: impl Display) -> Self {
        let _ = write!(self.text, "{text}");
        self
    }

    pub(crate) fn styled(self, style: impl Into<Style>, text: impl Display) -> Self {
        let style = style.into();
        if style.is_plain() {
            return self.plain(text);
        }
        self.code(style).plain(text).code(style.render_reset())
    }

    fn code(mut self, code: impl Display) -> Self {
        self.codes.push((self.text.len(), code.to_string()));
        self
    }

    /// The lines of a diagnostic in colour, whose drawer has escaped all codes but its own.
    pub(crate) fn of_drawing(drawing: &str) -> impl Iterator<Item = Self> {
        drawing.lines().map(|drawn| {
            let mut pieces = drawn.split('\u{1b}');
            let mut line = Self::from(pieces.next().unwrap_or_default());
            for piece in pieces {
                let (code, text) = piece.split_once('m').unwrap_or((piece, ""));
                line = line.code(format_args!("\u{1b}{code}m")).plain(text);
            }
            line
        })
    }

    /// The same line, with no secret in it. One that had any loses its colours.
    pub(super) fn without_secrets(self) -> Self {
        let shown = printable(&self.text);
        let withheld = withhold_secrets(&shown);
        if withheld == shown {
            return self;
        }
        Self::from(withheld)
    }

    /// What to write: the escaped text, with the codes if it `has_colours`.
    pub(super) fn shown(self, has_colours: bool) -> String {
        if !has_colours || self.codes.is_empty() {
            return printable(&self.text).into_owned();
        }
        let mut pieces = Vec::new();
        let mut start = 0;
        for &(end, _) in &self.codes {
            pieces.push(&self.text[start..end]);
            start = end;
        }
        pieces.push(&self.text[start..]);
        let mut codes = self.codes.iter().map(|(_, code)| code.as_str());
        let mut shown = String::new();
        for piece in printable_pieces(&pieces) {
            shown.extend([&piece, codes.next().unwrap_or_default()]);
        }
        shown
    }
}
