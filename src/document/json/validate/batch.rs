//! The masks of a run of blocks, laid out so that a vector holds one mask of several blocks.

use super::nesting::Brackets;
use crate::document::json::blocks::Block;
use crate::document::json::simd::Backend;

pub(super) type Masks = [u64; Batch::BLOCKS];

/// Each array has a mask for each block. Only `opens` and `closes` leave out what is in strings.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Batch {
    pub(super) quotes: Masks,
    pub(super) strings: Masks,
    pub(super) opens: Masks,
    pub(super) closes: Masks,
    /// Among brackets, the curly ones.
    pub(super) curly: Masks,
    pub(super) colons: Masks,
    pub(super) commas: Masks,
    pub(super) spaces: Masks,
    /// The brackets after which the text stands directly in an object.
    pub(super) into_object: Masks,
}

impl Batch {
    /// Enough that the first masks have reached the cache by the time that they are read as vectors.
    pub(super) const BLOCKS: usize = 16;

    /// Sets all but `into_object`. `other_spaces` is the block's white space other than spaces.
    #[inline(always)]
    pub(super) fn set<B: Backend>(
        &mut self,
        index: usize,
        block: &Block<B>,
        other_spaces: u64,
    ) -> Brackets {
        self.quotes[index] = block.quotes;
        self.strings[index] = block.strings;
        self.colons[index] = block.equal(b':');
        self.commas[index] = block.equal(b',');
        self.spaces[index] = block.equal(b' ') | other_spaces;
        let brackets = Brackets {
            opens: block.brackets_facing(b'{'),
            closes: block.brackets_facing(b'}'),
            // `{` and `}` differ from `[` and `]` in this bit alone.
            curly: block.with_bit(0x20),
        };
        self.opens[index] = brackets.opens;
        self.closes[index] = brackets.closes;
        self.curly[index] = brackets.curly;
        brackets
    }

    /// For a block that is all one string, where the other masks don't count.
    #[inline(always)]
    pub(super) fn set_string<B: Backend>(&mut self, index: usize, block: &Block<B>) {
        self.quotes[index] = block.quotes;
        self.strings[index] = block.strings;
        self.opens[index] = 0;
        self.closes[index] = 0;
        self.into_object[index] = 0;
    }
}
