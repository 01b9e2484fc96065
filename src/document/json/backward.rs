//! Vector scanners that read from the end of the text, where Kubernetes puts `status`.

use super::blocks::{Backward, Block, is_opener};
use super::key::{Key, written_key};
use super::simd::{Backend, Kernel};
use super::{Landmarks, skip_space};

/// Finds where the value of `key` starts, among the members between `stop` and the brace at `close`.
///
/// Also gives the number of bytes that it read.
pub(super) struct FindMemberFromEnd<'a> {
    pub(super) json: &'a [u8],
    pub(super) close: usize,
    pub(super) stop: usize,
    pub(super) key: &'a Key,
    pub(super) landmarks: &'a mut Landmarks,
}

impl Kernel for FindMemberFromEnd<'_> {
    type Output = (Option<usize>, usize);

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Self {
            json,
            close,
            stop,
            key,
            landmarks,
        } = self;
        let (mut at, mut read) = (close, 0);
        while at > stop {
            // Step back to the next colon or bracket. There is nearly always one right here.
            let mark = match json[at - 1] {
                b':' | b'}' | b']' => at - 1,
                _ => match previous_mark(backend, json, at) {
                    Some(mark) => mark,
                    None => break,
                },
            };
            read += at - mark;
            at = mark;
            if json[mark] == b':' {
                if written_key(&json[..mark]).is_some_and(|written| key.is_written(written)) {
                    return (Some(skip_space(json, mark + 1)), read);
                }
            } else if is_opener(json[mark]) {
                break;
            } else if let Some(start) = landmarks.start_of(mark + 1) {
                at = start;
            } else {
                at = start_noting_children(backend, json, mark, landmarks);
                landmarks.note(at..mark + 1);
                read += mark - at;
            }
        }
        (None, read)
    }
}

#[inline(always)]
fn highest(bits: u64) -> u32 {
    63 - bits.leading_zeros()
}

#[inline(always)]
fn previous_mark<B: Backend>(backend: B, json: &[u8], at: usize) -> Option<usize> {
    let mut blocks = Backward::new(&json[..at]);
    loop {
        let block = blocks.next(backend)?;
        let marks = block.bare(b':') | block.brackets();
        if marks != 0 {
            return Some(block.offset(highest(marks)));
        }
    }
}

/// Finds where the container that closes at `close` opens. Its large children become landmarks, as
/// the next step is most likely to look inside it.
#[inline(always)]
fn start_noting_children<B: Backend>(
    backend: B,
    json: &[u8],
    close: usize,
    landmarks: &mut Landmarks,
) -> usize {
    // Stopping at each child is slower than counting brackets, so a long list of them isn't worth it.
    const MOST_CHILDREN: usize = 16;

    let mut at = close;
    'children: for _ in 0..MOST_CHILDREN {
        let mut blocks = Backward::new(&json[..at]);
        while let Some(block) = blocks.next(backend) {
            let mut brackets = block.brackets();
            while brackets != 0 {
                let bracket = block.offset(highest(brackets));
                if is_opener(json[bracket]) {
                    return bracket;
                }
                brackets ^= 1 << highest(brackets);
                if brackets != 0 && is_opener(json[block.offset(highest(brackets))]) {
                    brackets ^= 1 << highest(brackets);
                    continue;
                }
                at = opening_before(backend, json, bracket, json[bracket]);
                landmarks.note(at..bracket + 1);
                continue 'children;
            }
        }
        return 0;
    }
    opening_before(backend, json, at, json[close])
}

/// Finds the nearest partner of `closer` before `at` that is still open there.
#[inline(always)]
fn opening_before<B: Backend>(backend: B, json: &[u8], at: usize, closer: u8) -> usize {
    backend.call(OpeningBefore {
        json: &json[..at],
        closer,
    })
}

struct OpeningBefore<'a> {
    json: &'a [u8],
    closer: u8,
}

impl Kernel for OpeningBefore<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> usize {
        let (mut blocks, mut depth) = (Backward::new(self.json), 1);
        while let Some(block) = blocks.next_inner(backend) {
            if let Some(open) = open_within(&block, self.closer, &mut depth) {
                return open;
            }
        }
        let Some(first) = blocks.next(backend) else {
            return 0;
        };
        open_within(&first, self.closer, &mut depth).unwrap_or(0)
    }
}

/// Counts one kind of bracket back through a block, and gives the offset of the one that ends `depth`.
#[inline(always)]
fn open_within<B: Backend>(block: &Block<B>, closer: u8, depth: &mut usize) -> Option<usize> {
    let (mut opens, closes) = (block.bare(closer - 2), block.bare(closer));
    let opened = opens.count_ones() as usize;
    if opened >= *depth {
        // Tested at its end, or LLVM tests `opens` before the count, in every block.
        for seen in 1.. {
            let bit = highest(opens);
            if *depth + (closes >> bit).count_ones() as usize == seen {
                return Some(block.offset(bit));
            }
            opens ^= 1 << bit;
            if opens == 0 {
                break;
            }
        }
    }
    *depth = *depth + closes.count_ones() as usize - opened;
    None
}
