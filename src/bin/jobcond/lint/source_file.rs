//! The file that findings are in.

use jobcond::lint::Finding;
use jobcond::text::line_and_column;

#[derive(Clone, Copy)]
pub(super) struct SourceFile<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

impl SourceFile<'_> {
    /// The line and column just past a finding's span.
    pub(super) fn end_position(self, finding: &Finding) -> (usize, usize) {
        let (line, column) = finding.position();
        let underlined = self.text[finding.span()].as_bytes();
        match line_and_column(underlined, underlined.len()) {
            (1, past) => (line, column + past - 1),
            (lines, past) => (line + lines - 1, past),
        }
    }
}
