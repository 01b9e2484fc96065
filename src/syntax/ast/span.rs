//! Where a node is in its text.

use std::fmt;
use std::ops::Range;

/// Bytes of the expression's text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    /// Each part of `text`, which is at this span, between dots, with its place.
    pub(crate) fn between_dots(self, text: &str) -> impl Iterator<Item = (&str, Self)> {
        let mut start = self.start();
        text.split('.').map(move |part| {
            let span = Self::new(start, start + part.len());
            start = span.end() + 1;
            (part, span)
        })
    }

    pub(crate) fn text(self, source: &str) -> &str {
        &source[Range::from(self)]
    }
}

impl From<Span> for Range<usize> {
    fn from(span: Span) -> Self {
        span.start()..span.end()
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}
