//! Remembers where a few large containers end, so that each is scanned once.

use std::ops::Range;

const CAPACITY: usize = 16;

/// Rescanning anything shorter costs about as much as remembering it.
const SHORTEST: usize = 512;

/// From a container's opening bracket to just past its closing one.
#[derive(Clone, Copy, Debug, Default)]
struct Landmark {
    start: u32,
    end: u32,
}

/// The largest containers that have been scanned in one text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Landmarks {
    spans: [Landmark; CAPACITY],
    len: u8,
}

impl Landmarks {
    #[inline(always)]
    fn spans(&self) -> &[Landmark] {
        &self.spans[..usize::from(self.len).min(CAPACITY)]
    }

    #[inline(always)]
    pub(super) fn end_of(&self, start: usize) -> Option<usize> {
        self.spans()
            .iter()
            .find(|span| span.start as usize == start)
            .map(|span| span.end as usize)
    }

    #[inline(always)]
    pub(super) fn start_of(&self, end: usize) -> Option<usize> {
        self.spans()
            .iter()
            .find(|span| span.end as usize == end)
            .map(|span| span.start as usize)
    }

    /// Keeps the span of a container if it is among the largest seen.
    #[inline(always)]
    pub(super) fn remember(&mut self, span: Range<usize>) {
        if span.len() >= SHORTEST {
            self.insert(span);
        }
    }

    fn insert(&mut self, span: Range<usize>) {
        let (Ok(start), Ok(end)) = (u32::try_from(span.start), u32::try_from(span.end)) else {
            return;
        };
        if let Some(free) = self.spans.get_mut(usize::from(self.len)) {
            *free = Landmark { start, end };
            self.len += 1;
        } else if let Some(smallest) = self
            .spans
            .iter_mut()
            .min_by_key(|span| span.end - span.start)
            && smallest.end - smallest.start < end - start
        {
            *smallest = Landmark { start, end };
        }
    }
}
