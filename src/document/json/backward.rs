//! Vector scanners that read from the end of the text, where Kubernetes puts `status`.

use super::blocks::{BackwardBlocks, Block, is_opener};
use super::key::Key;
use super::landmarks::Landmarks;
use super::simd::{Backend, Kernel};
use super::space::skip_space;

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
            let token = match json[at - 1] {
                b':' | b'}' | b']' => at - 1,
                _ => match previous_colon_or_bracket(backend, json, at) {
                    Some(token) => token,
                    None => break,
                },
            };
            read += at - token;
            at = token;
            if json[token] == b':' {
                if key.is_before(json, token) {
                    return (Some(skip_space(json, token + 1)), read);
                }
            } else if is_opener(json[token]) {
                break;
            } else if let Some(start) = landmarks.start_of(token + 1) {
                at = start;
            } else {
                at = opening_remembering_children(backend, json, token, landmarks);
                landmarks.remember(at..token + 1);
                read += token - at;
            }
        }
        (None, read)
    }
}

#[inline(always)]
fn highest_bit(bits: u64) -> u32 {
    63 - bits.leading_zeros()
}

#[inline(always)]
fn previous_colon_or_bracket<B: Backend>(backend: B, json: &[u8], at: usize) -> Option<usize> {
    let mut blocks = BackwardBlocks::new(&json[..at]);
    loop {
        let block = blocks.next(backend)?;
        let tokens = block.unquoted(b':') | block.brackets();
        if tokens != 0 {
            return Some(block.offset(highest_bit(tokens)));
        }
    }
}

/// Finds where the container that closes at `close` opens. Its large children become landmarks, as
/// the next step is most likely to look inside it.
#[inline(always)]
fn opening_remembering_children<B: Backend>(
    backend: B,
    json: &[u8],
    close: usize,
    landmarks: &mut Landmarks,
) -> usize {
    // Stopping at each child is slower than counting brackets, so a long list of them isn't worth it.
    const MOST_CHILDREN: usize = 16;

    let mut at = close;
    'children: for _ in 0..MOST_CHILDREN {
        let mut blocks = BackwardBlocks::new(&json[..at]);
        while let Some(block) = blocks.next(backend) {
            let mut brackets = block.brackets();
            while brackets != 0 {
                let bracket = block.offset(highest_bit(brackets));
                if is_opener(json[bracket]) {
                    return bracket;
                }
                brackets ^= 1 << highest_bit(brackets);
                if brackets != 0 && is_opener(json[block.offset(highest_bit(brackets))]) {
                    // A flat child that starts in this block.
                    brackets ^= 1 << highest_bit(brackets);
                    continue;
                }
                at = opening_before(backend, json, bracket, json[bracket]);
                landmarks.remember(at..bracket + 1);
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
        let (mut blocks, mut depth) = (BackwardBlocks::new(self.json), 1);
        while let Some(block) = blocks.next_unpadded(backend) {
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
    // In ASCII each opening bracket is two before its partner.
    let (mut opens, closes) = (block.unquoted(closer - 2), block.unquoted(closer));
    let opened = opens.count_ones() as usize;
    if opened >= *depth {
        // Tested at its end, or LLVM tests `opens` before the count, in every block.
        for seen in 1.. {
            let bit = highest_bit(opens);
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
