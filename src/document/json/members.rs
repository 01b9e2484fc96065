//! Finds an object's members by their colons, reading towards the end of the text.

use super::blocks::{Block, ForwardBlocks, below_lowest, is_opener};
use super::forward::ContainerEnd;
use super::key::{Key, raw_key_before, word_before};
use super::landmarks::Landmarks;
use super::simd::{Backend, Kernel};
use super::space::skip_space;

/// When a walk over an object's members stops, short of its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Until {
    /// At the last of the keys.
    AllFound,
    /// Also before the first nested container, which may be cheaper to pass from the other side.
    AllFoundOrNested,
}

/// Finds where the values of `keys` start in the object that opens at `open`, in one pass over its
/// colons. Of duplicate keys the first counts. `found` starts as zeros, which stay for absent keys.
///
/// Gives the offset where it stopped, which is past the object if a key is absent, and the number of bytes that it read.
pub(super) struct FindMembers<'a, const N: usize> {
    pub(super) json: &'a [u8],
    pub(super) open: usize,
    pub(super) keys: &'a [Key; N],
    pub(super) found: &'a mut [usize; N],
    pub(super) landmarks: &'a mut Landmarks,
    pub(super) until: Until,
}

impl<const N: usize> Kernel for FindMembers<'_, N> {
    type Output = (usize, usize);

    #[inline(always)]
    fn run<B: Backend>(mut self, backend: B) -> Self::Output {
        let json = self.json;
        let mut blocks = ForwardBlocks::new(self.open + 1);
        // The bytes before the object, and those that a landmark let the walk jump over.
        let mut not_read = self.open;
        // Not 0 if the next key may hold an escape: it can start in any block since the last colon.
        let mut backslashes = 0;
        // A bit for each key that is yet to be found.
        let mut missing = (1 << N) - 1;

        'blocks: while let Some(block) = blocks.next(backend, json) {
            let (mut colons, mut brackets) = (block.unquoted(b':'), block.brackets());
            backslashes |= block.backslashes;
            loop {
                // The colons before the next bracket are this object's own.
                let mut own_colons = colons & below_lowest(brackets);
                if own_colons != 0 {
                    while own_colons != 0 {
                        let colon = block.offset(own_colons.trailing_zeros());
                        self.note_member(colon, backslashes != 0, &mut missing);
                        if missing == 0 {
                            return (colon, colon - not_read);
                        }
                        own_colons &= own_colons - 1;
                    }
                    backslashes = block.backslashes;
                }
                if brackets == 0 {
                    continue 'blocks;
                }

                let at = block.offset(brackets.trailing_zeros());
                if !is_opener(json[at]) {
                    return (at + 1, at - not_read);
                }
                if let Some(from_close) = close_in_block(json, &block, brackets) {
                    colons &= !below_lowest(from_close);
                    brackets = from_close & (from_close - 1);
                    continue;
                }
                if self.until == Until::AllFoundOrNested {
                    return (at, at - not_read);
                }
                let end = match self.landmarks.end_of(at) {
                    Some(end) => {
                        not_read += end - at;
                        end
                    }
                    None => {
                        let end = backend.call(ContainerEnd::opened_at(json, at));
                        self.landmarks.remember(at..end);
                        end
                    }
                };
                blocks = ForwardBlocks::new(end);
                backslashes = 0;
                continue 'blocks;
            }
        }
        (json.len(), json.len().saturating_sub(not_read))
    }
}

impl<const N: usize> FindMembers<'_, N> {
    /// Notes the member with this colon if its key is one of the `missing`, which it then leaves.
    #[inline(always)]
    fn note_member(&mut self, colon: usize, may_be_escaped: bool, missing: &mut u32) {
        let (json, keys) = (self.json, self.keys);
        let mut note = |index: usize| {
            if *missing >> index & 1 == 1 {
                self.found[index] = skip_space(json, colon + 1);
                *missing ^= 1 << index;
            }
        };
        let tail = word_before(json, colon);
        if may_be_escaped || (tail >> 56) as u8 != b'"' {
            let are_here = keys_before(json, colon, keys);
            (0..N).filter(|&index| are_here[index]).for_each(note);
            return;
        }
        for (index, key) in keys.iter().enumerate() {
            if key.ends_at(json, colon, tail) {
                note(index);
            }
        }
    }
}

/// The lowest of `brackets` opens a container. If that ends in the block, gives the brackets from
/// its closing one on.
#[inline(always)]
fn close_in_block<B: Backend>(json: &[u8], block: &Block<B>, mut brackets: u64) -> Option<u64> {
    let mut depth = 1;
    loop {
        brackets &= brackets - 1;
        if brackets == 0 {
            return None;
        }
        if is_opener(json[block.offset(brackets.trailing_zeros())]) {
            depth += 1;
        } else if depth == 1 {
            return Some(brackets);
        } else {
            depth -= 1;
        }
    }
}

/// Which of `keys` stand before a colon, even with escapes or white space after them.
#[cold]
fn keys_before<const N: usize>(json: &[u8], colon: usize, keys: &[Key; N]) -> [bool; N] {
    let raw = raw_key_before(&json[..colon]);
    keys.each_ref()
        .map(|key| raw.is_some_and(|raw| key.matches_raw(raw)))
}
