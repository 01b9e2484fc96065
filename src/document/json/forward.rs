//! Vector scanners that read towards the end of the text.

use super::blocks::{Block, ForwardBlocks, below_lowest, is_opener};
use super::key::{Key, raw_key_before};
use super::landmarks::Landmarks;
use super::simd::{Backend, Engine, Kernel};
use super::space::skip_space;

/// Finds the offset just past the string that opens at `open`, and whether it holds an escape.
pub(super) struct StringEnd<'a> {
    pub(super) json: &'a [u8],
    pub(super) open: usize,
}

impl Kernel for StringEnd<'_> {
    type Output = (usize, bool);

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let mut blocks = ForwardBlocks::new(self.open + 1);
        let mut escapes = 0;
        while let Some(block) = blocks.next(backend, self.json) {
            escapes |= block.backslashes & below_lowest(block.quotes);
            if block.quotes != 0 {
                return (
                    block.offset(block.quotes.trailing_zeros()) + 1,
                    escapes != 0,
                );
            }
        }
        (self.json.len(), escapes != 0)
    }
}

/// Finds the offset just past the container that opens at `open`.
pub(super) struct ContainerEnd<'a> {
    pub(super) json: &'a [u8],
    pub(super) open: usize,
}

impl Kernel for ContainerEnd<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> usize {
        let Some(&opener) = self.json.get(self.open) else {
            return self.json.len();
        };
        let mut blocks = ForwardBlocks::new(self.open + 1);
        let mut depth = 1;
        while let Some(block) = blocks.next_unpadded(backend, self.json) {
            if let Some(end) = close_within(&block, opener, &mut depth) {
                return end;
            }
        }
        let Some(last) = blocks.next(backend, self.json) else {
            return self.json.len();
        };
        close_within(&last, opener, &mut depth).unwrap_or(self.json.len())
    }
}

/// Counts one kind of bracket through a block, and gives the offset past the one that ends `depth`.
#[inline(always)]
fn close_within<B: Backend>(block: &Block<B>, opener: u8, depth: &mut usize) -> Option<usize> {
    // In ASCII each closing bracket is two after its partner.
    let (opens, mut closes) = (block.unquoted(opener), block.unquoted(opener + 2));
    let closed = closes.count_ones() as usize;
    if closed >= *depth {
        // Tested at its end, or LLVM tests `closes` before the count, in every block.
        for seen in 1.. {
            if *depth + (opens & below_lowest(closes)).count_ones() as usize == seen {
                return Some(block.offset(closes.trailing_zeros()) + 1);
            }
            closes &= closes - 1;
            if closes == 0 {
                break;
            }
        }
    }
    *depth = *depth + opens.count_ones() as usize - closed;
    None
}

/// Finds the end of a container whose text is still arriving, reading each byte about once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resumable {
    blocks: ForwardBlocks,
    depth: usize,
}

impl Resumable {
    pub(crate) fn new() -> Self {
        Self {
            blocks: ForwardBlocks::new(1),
            depth: 1,
        }
    }

    /// `json` starts with the opening bracket, and only grows from call to call.
    pub(crate) fn end(&mut self, json: &[u8]) -> Option<usize> {
        Engine::best().run(Resume { saved: self, json })
    }
}

struct Resume<'a> {
    saved: &'a mut Resumable,
    json: &'a [u8],
}

impl Kernel for Resume<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Option<usize> {
        let Self { saved, json } = self;
        let opener = *json.first()?;
        let mut state = *saved;
        loop {
            let block = state.blocks.next(backend, json)?;
            if let Some(end) = close_within(&block, opener, &mut state.depth) {
                return Some(end);
            }
            // A padded block is read again once the rest of it has come.
            if state.blocks.at <= json.len() {
                *saved = state;
            }
        }
    }
}

/// When a walk over an object's members stops, short of its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    /// It doesn't.
    End,
    /// At the last of the keys.
    AllFound,
    /// Also before the first nested container, which may be cheaper to pass from the other side.
    AllFoundOrNested,
}

/// Finds where the values of `keys` start in the object that opens at `open`, in one pass over its
/// colons. Of duplicate keys the first counts. `found` starts as zeros, which stay for absent keys.
///
/// Gives the offset where it stopped, and the number of bytes that it read.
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
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let Self {
            json,
            open,
            keys,
            found,
            landmarks,
            until,
        } = self;
        let mut blocks = ForwardBlocks::new(open + 1);
        let mut still_wanted = if until == Until::End { usize::MAX } else { N };
        // The bytes before the object, and those that a landmark let the walk jump over.
        let mut not_read = open;
        // Whether the next key may hold an escape: it can start in any block since the last colon.
        let mut maybe_escaped = false;

        'blocks: while let Some(block) = blocks.next(backend, json) {
            let (mut colons, mut brackets) = (block.unquoted(b':'), block.brackets());
            maybe_escaped |= block.backslashes != 0;
            loop {
                // The colons before the next bracket are this object's own.
                let mut own_colons = colons & below_lowest(brackets);
                while own_colons != 0 {
                    let colon = block.offset(own_colons.trailing_zeros());
                    if let Some(index) = key_before_colon(json, colon, keys, maybe_escaped)
                        && let Some(slot @ 0) = found.get_mut(index)
                    {
                        *slot = skip_space(json, colon + 1);
                        still_wanted -= 1;
                        if still_wanted == 0 {
                            return (colon, colon - not_read);
                        }
                    }
                    own_colons &= own_colons - 1;
                }
                if colons & below_lowest(brackets) != 0 {
                    maybe_escaped = block.backslashes != 0;
                }
                if brackets == 0 {
                    continue 'blocks;
                }

                let at = block.offset(brackets.trailing_zeros());
                if !is_opener(json[at]) {
                    return (at + 1, at - not_read);
                }
                brackets &= brackets - 1;
                if brackets != 0 && !is_opener(json[block.offset(brackets.trailing_zeros())]) {
                    // A flat container that ends in this block.
                    colons &= !below_lowest(brackets);
                    brackets &= brackets - 1;
                    continue;
                }
                if until == Until::AllFoundOrNested {
                    return (at, at - not_read);
                }
                let end = match landmarks.end_of(at) {
                    Some(end) => {
                        not_read += end - at;
                        end
                    }
                    None => {
                        let end = backend.call(ContainerEnd { json, open: at });
                        landmarks.remember(at..end);
                        end
                    }
                };
                blocks = ForwardBlocks::new(end);
                maybe_escaped = false;
                continue 'blocks;
            }
        }
        (json.len(), json.len().saturating_sub(not_read))
    }
}

/// Which of `keys` the text before a colon ends in.
#[inline(always)]
fn key_before_colon<const N: usize>(
    json: &[u8],
    colon: usize,
    keys: &[Key; N],
    maybe_escaped: bool,
) -> Option<usize> {
    if let Some(&tail @ [.., b'"']) = json
        .get(colon.wrapping_sub(8)..colon)
        .and_then(<[u8]>::as_array::<8>)
        && !maybe_escaped
    {
        let tail = u64::from_le_bytes(tail);
        return (0..N).find(|&index| keys[index].ends_at(json, colon, tail));
    }
    key_before_colon_slowly(json, colon, keys, maybe_escaped)
}

#[cold]
fn key_before_colon_slowly(
    json: &[u8],
    colon: usize,
    keys: &[Key],
    maybe_escaped: bool,
) -> Option<usize> {
    let before = &json[..colon];
    if colon < 8 && before.ends_with(b"\"") && !maybe_escaped {
        // Fewer than eight bytes precede the colon, so the word is padded with zeros.
        let tail = before
            .iter()
            .fold(0, |tail, &byte| tail >> 8 | u64::from(byte) << 56);
        return keys.iter().position(|key| key.ends_at(json, colon, tail));
    }
    let raw = raw_key_before(before)?;
    keys.iter().position(|key| key.matches_raw(raw))
}
