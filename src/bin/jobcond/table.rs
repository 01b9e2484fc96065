//! Lines text up in columns.

use anstyle::Style;
use jobcond::text::printable;
use unicode_width::UnicodeWidthStr;

use crate::output::Line;

#[derive(Default)]
pub(super) struct Table {
    rows: Vec<Vec<(String, Style)>>,
    /// They only grow, so later rows line up with those that were taken, if they fit.
    widths: Vec<usize>,
}

impl Table {
    pub(super) fn add(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        // An escape takes up columns, so it is made before they are counted.
        let cells = cells.into_iter();
        let cells = cells.map(|cell| (printable(cell.as_ref()).into_owned(), Style::new()));
        let row: Vec<_> = cells.collect();
        self.widths.resize(row.len(), 0);
        for (widest, (text, _)) in self.widths.iter_mut().zip(&row) {
            *widest = text.width().max(*widest);
        }
        self.rows.push(row);
    }

    /// Styles one cell of the row that was added last.
    pub(super) fn style_last(&mut self, column: usize, style: Style) {
        if let Some(row) = self.rows.last_mut() {
            row[column].1 = style;
        }
    }

    /// The rows that were added since the last call.
    pub(super) fn take_lines(&mut self) -> impl Iterator<Item = Line> {
        self.rows.drain(..).map(|row| {
            let mut line = Line::default();
            let mut spaces = 0;
            for ((text, style), width) in row.iter().zip(&self.widths) {
                // Spaces wait for a text to follow them, so that no line ends in any.
                let text = text.trim_end();
                if !text.is_empty() {
                    line = line
                        .plain(format_args!("{:spaces$}", ""))
                        .styled(*style, text);
                    spaces = 0;
                }
                // `{text:width$}` would count characters, and not a terminal's columns.
                spaces += width.saturating_sub(text.width()) + 2;
            }
            line
        })
    }
}
