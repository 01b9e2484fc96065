//! Remembers where a few large containers end, so that each is scanned once.

use std::ops::Range;

const CAPACITY: usize = 16;

/// Rescanning anything shorter costs about as much as remembering it.
const SHORTEST: usize = 512;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Landmarks {
    spans: [(u32, u32); CAPACITY],
    len: u8,
}

impl Landmarks {
    #[inline(always)]
    fn spans(&self) -> &[(u32, u32)] {
        &self.spans[..usize::from(self.len).min(CAPACITY)]
    }

    #[inline(always)]
    pub(super) fn end_of(&self, start: usize) -> Option<usize> {
        self.spans()
            .iter()
            .find(|span| span.0 as usize == start)
            .map(|span| span.1 as usize)
    }

    #[inline(always)]
    pub(super) fn start_of(&self, end: usize) -> Option<usize> {
        self.spans()
            .iter()
            .find(|span| span.1 as usize == end)
            .map(|span| span.0 as usize)
    }

    /// Keeps the span of a container if it is among the largest seen.
    #[inline(always)]
    pub(super) fn note(&mut self, span: Range<usize>) {
        if span.len() >= SHORTEST {
            self.insert(span);
        }
    }

    fn insert(&mut self, span: Range<usize>) {
        let (Ok(start), Ok(end)) = (u32::try_from(span.start), u32::try_from(span.end)) else {
            return;
        };
        if let Some(free) = self.spans.get_mut(usize::from(self.len)) {
            *free = (start, end);
            self.len += 1;
        } else if let Some(smallest) = self.spans.iter_mut().min_by_key(|(start, end)| end - start)
            && smallest.1 - smallest.0 < end - start
        {
            *smallest = (start, end);
        }
    }
}
