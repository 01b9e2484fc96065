//! Vector scanners that read towards the end of the text.

use super::blocks::{Block, ForwardBlocks, below_lowest};
use super::simd::{Backend, Engine, Kernel};

/// Finds the offset just past the string that opens at `open`, and whether it holds an escape.
pub(super) struct StringEnd<'a> {
    pub(super) json: &'a [u8],
    pub(super) open: usize,
}

impl Kernel for StringEnd<'_> {
    type Output = (usize, bool);

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        // Most strings are short and plain, and finding that out needs no registers to be saved.
        let first = self.json.get(self.open + 1..).and_then(<[u8]>::first_chunk);
        if let Some(bytes) = first {
            let block = Block::new(backend, bytes, self.open + 1);
            if block.quotes != 0 && block.backslashes & below_lowest(block.quotes) == 0 {
                return (block.offset(block.quotes.trailing_zeros()) + 1, false);
            }
        }
        backend.call(AnyStringEnd(self))
    }
}

struct AnyStringEnd<'a>(StringEnd<'a>);

impl Kernel for AnyStringEnd<'_> {
    type Output = (usize, bool);

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Self::Output {
        let StringEnd { json, open } = self.0;
        let mut blocks = ForwardBlocks::new(open + 1);
        let mut escapes = 0;
        while let Some(block) = blocks.next(backend, json) {
            escapes |= block.backslashes & below_lowest(block.quotes);
            if block.quotes != 0 {
                return (
                    block.offset(block.quotes.trailing_zeros()) + 1,
                    escapes != 0,
                );
            }
        }
        (json.len(), escapes != 0)
    }
}

/// Finds the offset just past a container, from a place directly inside it and outside strings.
pub(super) struct ContainerEnd<'a> {
    pub(super) json: &'a [u8],
    pub(super) from: usize,
    /// `{` or `[`.
    pub(super) opener: u8,
}

impl<'a> ContainerEnd<'a> {
    #[inline(always)]
    pub(super) fn opened_at(json: &'a [u8], open: usize) -> Self {
        Self {
            json,
            from: open + 1,
            opener: json[open],
        }
    }
}

impl Kernel for ContainerEnd<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> usize {
        let opener = self.opener;
        let mut blocks = ForwardBlocks::new(self.from);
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
