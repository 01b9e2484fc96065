//! Proves JSON valid 64 bytes at a time, and finds where it ends.
//!
//! One pass turns each block into bit masks, checks what is inside its strings and pairs up its
//! brackets. The masks are gathered in a [`Batch`], where the grammar is checked on several blocks at
//! once. Only some brackets, scalars and rare escapes are visited one by one.

mod batch;
mod nesting;
mod order;

use std::ops::Range;

use super::blocks::{Block, ForwardBlocks};
use super::landmarks::Landmarks;
use super::simd::{Backend, Kernel};
use super::string;
use batch::Batch;
use nesting::Nesting;
use order::{Carries, CheckOrder};

/// Gives the offset past the container that opens at `start`, if that is valid JSON in UTF-8. What
/// follows it is ignored.
///
/// One that comes near the depth limit, or 62, gets `None` although it may be valid.
pub(super) struct Validate<'a> {
    pub(super) json: &'a [u8],
    pub(super) start: usize,
    pub(super) most_depth: usize,
    pub(super) landmarks: &'a mut Landmarks,
}

impl Kernel for Validate<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Option<usize> {
        let json = self.json;
        let mut blocks = ForwardBlocks::new(self.start);
        let mut nesting = Nesting::new(self.most_depth, self.landmarks);
        let mut faults = Faults::default();
        let mut carries = Carries::default();
        let mut batch = Batch::default();
        loop {
            let start = blocks.at;
            let mut root_end = None;
            for index in 0..Batch::BLOCKS {
                let block = blocks.next(backend, json)?;
                if block.escaped != 0 {
                    faults.check_escapes(json, block.offset(0), block.escaped);
                }
                let mut line_breaks_and_tabs = 0;
                if block.has_control_or_non_ascii() {
                    line_breaks_and_tabs = faults.check_unusual_bytes(&block);
                }
                if block.strings == u64::MAX {
                    batch.set_string(index, &block);
                    continue;
                }
                let brackets = batch.set(index, &block, line_breaks_and_tabs);
                let followed = nesting.follow(&block, brackets)?;
                batch.into_object[index] = followed.into_object;
                if followed.root_end.is_some() {
                    root_end = followed.root_end;
                    break;
                }
            }
            let end = root_end.unwrap_or(blocks.at);
            let is_in_order = backend.call(CheckOrder {
                json,
                range: start..end,
                batch: &batch,
                carries: &mut carries,
            });
            if !is_in_order || faults.has_any_before(end) {
                return None;
            }
            if root_end.is_some() {
                return faults.is_utf8(&json[..end]).then_some(end);
            }
        }
    }
}

/// What is wrong, or may be, with single characters. The last block may reach past the root's end,
/// so places are kept.
#[derive(Default)]
struct Faults {
    first: Option<usize>,
    /// From the first byte that isn't ASCII to the last. Only this must be checked as UTF-8.
    non_ascii: Option<Range<usize>>,
}

impl Faults {
    #[cold]
    fn note(&mut self, at: usize) {
        self.first = Some(self.first.map_or(at, |first| first.min(at)));
    }

    #[inline(always)]
    fn has_any_before(&self, end: usize) -> bool {
        self.first.is_some_and(|first| first < end)
    }

    /// `escaped` marks the bytes after a backslash in the block that starts at `base`.
    #[inline(never)]
    fn check_escapes(&mut self, json: &[u8], base: usize, mut escaped: u64) {
        while escaped != 0 {
            let backslash = base + escaped.trailing_zeros() as usize - 1;
            if string::escape_len(&json[backslash..]).is_none() {
                self.note(backslash);
            }
            escaped &= escaped - 1;
        }
    }

    /// Looks at control characters and at what isn't ASCII. Gives those that are white space.
    #[inline(always)]
    fn check_unusual_bytes<B: Backend>(&mut self, block: &Block<B>) -> u64 {
        let (unusual, line_feeds) = (block.control_or_non_ascii(), block.unquoted(b'\n'));
        if unusual == line_feeds {
            return line_feeds;
        }
        let controls = block.less_than(0x20);
        if controls & block.strings != 0 {
            self.note(block.offset((controls & block.strings).trailing_zeros()));
        }
        let non_ascii = unusual & !controls;
        if let Some(last) = non_ascii.checked_ilog2() {
            let first = block.offset(non_ascii.trailing_zeros());
            self.non_ascii.get_or_insert(first..first).end = block.offset(last) + 1;
        }
        line_feeds | block.equal(b'\t') | block.equal(b'\r')
    }

    fn is_utf8(&self, json: &[u8]) -> bool {
        let Some(range) = &self.non_ascii else {
            return true;
        };
        let text = json.get(range.start..range.end.min(json.len()));
        simdutf8::basic::from_utf8(text.unwrap_or_default()).is_ok()
    }
}
