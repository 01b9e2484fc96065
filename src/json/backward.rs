//! Vector scanners that read from the end of the text, where Kubernetes puts `status`.

use super::blocks::{Backward, is_opener};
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
        let Self { json, close, stop, key, landmarks } = self;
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
    let mut blocks = Backward::new(at);
    loop {
        let block = blocks.next(backend, json)?;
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
        let mut blocks = Backward::new(at);
        while let Some(block) = blocks.next(backend, json) {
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
    backend.call(OpeningBefore { json: &json[..at], closer })
}

struct OpeningBefore<'a> {
    json: &'a [u8],
    closer: u8,
}

impl Kernel for OpeningBefore<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> usize {
        let Self { json, closer } = self;
        let mut blocks = Backward::new(json.len());
        let mut depth = 1;
        let Some(mut block) = blocks.next(backend, json) else { return 0 };
        loop {
            // Starting on the next block first hides the time that finding its strings takes.
            let (mut opens, closes) = (block.equal(closer - 2), block.equal(closer));
            let next = blocks.next(backend, json);
            opens &= !block.strings;
            let closes = closes & !block.strings;
            let opened = opens.count_ones() as usize;
            if opened >= depth {
                let mut seen = 1;
                while opens != 0 {
                    let bit = highest(opens);
                    if depth + (closes >> bit).count_ones() as usize == seen {
                        return block.offset(bit);
                    }
                    seen += 1;
                    opens ^= 1 << bit;
                }
            }
            depth = depth + closes.count_ones() as usize - opened;
            let Some(next) = next else { return 0 };
            block = next;
        }
    }
}
