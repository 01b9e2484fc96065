//! Lines text up in columns.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub(super) struct Table {
    rows: Vec<Vec<(String, Style)>>,
    /// They only grow, so later rows line up with those that were taken, if they fit.
    widths: Vec<usize>,
}

impl Table {
    /// Text from a document must have been through `printable`.
    pub(super) fn add(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        let cells = cells.into_iter().map(|cell| (cell.into(), Style::new()));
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
    pub(super) fn take_lines(&mut self) -> impl Iterator<Item = String> {
        self.rows.drain(..).map(|mut row| {
            let (last, _) = row.pop().unwrap_or_default();
            let mut line = String::new();
            for ((text, style), width) in row.iter().zip(&self.widths) {
                // `{text:width$}` would count characters, and not a terminal's columns.
                let spaces = width - text.width();
                line += &format!("{style}{text}{:spaces$}{style:#}  ", "");
            }
            (line + &last).trim_end().to_owned()
        })
    }
}
