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
                at = backend.call(Opening {
                    json: &json[..token],
                    landmarks,
                });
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

/// Finds where the container opens that closes right after `json`. Its large children become
/// landmarks, as the next step is most likely to look inside it.
struct Opening<'a> {
    json: &'a [u8],
    landmarks: &'a mut Landmarks,
}

impl Kernel for Opening<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> usize {
        let mut blocks = BackwardBlocks::new(self.json);
        let mut inside = Inside {
            depth: 0,
            child_end: 0,
        };
        while let Some(block) = blocks.next_unpadded(backend) {
            if let Some(open) = inside.step_back(&block, self.landmarks) {
                return open;
            }
        }
        let Some(first) = blocks.next(backend) else {
            return 0;
        };
        inside.step_back(&first, self.landmarks).unwrap_or(0)
    }
}

/// A place in the container whose start is sought.
struct Inside {
    /// How many more containers it is in.
    depth: usize,
    /// The offset past the outermost of those.
    child_end: usize,
}

impl Inside {
    /// Counts brackets back through a block, and gives the offset of the container's own if it is there.
    #[inline(always)]
    fn step_back<B: Backend>(
        &mut self,
        block: &Block<B>,
        landmarks: &mut Landmarks,
    ) -> Option<usize> {
        let (opens, closes) = (block.brackets_facing(b'{'), block.brackets_facing(b'}'));
        let opened = opens.count_ones() as usize;
        if opened < self.depth {
            self.depth = self.depth + closes.count_ones() as usize - opened;
            return None;
        }
        let mut brackets = opens | closes;
        while brackets != 0 {
            let bit = highest_bit(brackets);
            brackets ^= 1 << bit;
            if closes >> bit & 1 == 1 {
                if self.depth == 0 {
                    self.child_end = block.offset(bit) + 1;
                }
                self.depth += 1;
            } else if self.depth == 0 {
                return Some(block.offset(bit));
            } else {
                self.depth -= 1;
                if self.depth == 0 {
                    landmarks.remember(block.offset(bit)..self.child_end);
                }
            }
        }
        None
    }
}
