//! Turns 64 bytes at a time into bit masks, and tracks which bytes are inside strings.
//!
//! Bit `n` of a mask stands for byte `base + n`. Bytes beyond either end of the text read as spaces.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x64};

use super::simd::Backend;

pub(super) const WIDTH: usize = 64;

/// 64 bytes of the text, and which of them belong to strings.
#[derive(Clone, Copy)]
pub(super) struct Block<B: Backend> {
    backend: B,
    bytes: u8x64<B::Simd>,
    /// Wraps below zero for the padded first block of a backward scan.
    base: usize,
    pub(super) backslashes: u64,
    /// Bytes that follow an unescaped backslash, other than quotes and backslashes.
    pub(super) escaped: u64,
    /// Quotes that open or close a string.
    pub(super) quotes: u64,
    /// Each string from its opening quote up to, but without, its closing one.
    pub(super) strings: u64,
}

impl<B: Backend> Block<B> {
    /// Knows nothing of escapes or strings yet.
    #[inline(always)]
    pub(super) fn new(backend: B, bytes: &[u8; WIDTH], base: usize) -> Self {
        let bytes = u8x64::from_slice(backend.simd(), bytes);
        let mut block = Self {
            backend,
            bytes,
            base,
            backslashes: 0,
            escaped: 0,
            quotes: 0,
            strings: 0,
        };
        block.backslashes = block.equal(b'\\');
        block.quotes = block.equal(b'"');
        block
    }

    /// Drops escaped quotes. `carry` is 1 if the first byte is escaped; returns that for the next block.
    #[inline(always)]
    fn apply_escapes(&mut self, carry: u64) -> u64 {
        const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
        // The subtraction borrows along each run of backslashes, which leaves set every other
        // bit from the run's start, and the bit after a run of odd length.
        let candidates = self.backslashes & !carry;
        let runs = ((candidates << 1) | ODD).wrapping_sub(candidates) ^ ODD;
        let escaped = runs ^ (self.backslashes | carry);
        self.escaped = escaped & !(self.quotes | self.backslashes);
        self.quotes &= !escaped;
        (runs & self.backslashes) >> 63
    }

    /// The offset in the text of bit `bit`.
    #[inline(always)]
    pub(super) fn offset(&self, bit: u32) -> usize {
        self.base.wrapping_add(bit as usize)
    }

    /// Where `byte` stands, inside strings or not.
    #[inline(always)]
    pub(super) fn equal(&self, byte: u8) -> u64 {
        self.backend.opaque(self.bytes.simd_eq(byte).to_bitmask())
    }

    /// Where a byte is less than `byte`, which is not 0.
    #[inline(always)]
    pub(super) fn less_than(&self, byte: u8) -> u64 {
        self.backend
            .opaque(self.bytes.simd_le(byte - 1).to_bitmask())
    }

    /// Where a byte is below 0x20 or above 0x7f.
    #[inline(always)]
    pub(super) fn control_or_non_ascii(&self) -> u64 {
        let signed: i8x64<B::Simd> = self.bytes.bitcast();
        self.backend.opaque(signed.simd_lt(0x20).to_bitmask())
    }

    /// Whether there is such a byte, which takes less than a mask of them.
    #[inline(always)]
    pub(super) fn has_control_or_non_ascii(&self) -> bool {
        let (low, high) = self.bytes.bitcast::<i8x64<B::Simd>>().split();
        low.min(high).simd_lt(0x20).any_true()
    }

    /// Where this bit of a byte is set.
    #[inline(always)]
    pub(super) fn with_bit(&self, bit: u8) -> u64 {
        self.backend
            .opaque((self.bytes & bit).simd_eq(bit).to_bitmask())
    }

    /// Where `byte` stands outside strings.
    #[inline(always)]
    pub(super) fn unquoted(&self, byte: u8) -> u64 {
        self.equal(byte) & !self.strings
    }

    /// Where `brace` or the square bracket that faces the same way stands outside strings.
    #[inline(always)]
    pub(super) fn brackets_facing(&self, brace: u8) -> u64 {
        // `[` and `]` differ from `{` and `}` in this bit alone.
        self.backend
            .opaque((self.bytes | 0x20).simd_eq(brace).to_bitmask())
            & !self.strings
    }

    /// All four brackets, outside strings.
    #[inline(always)]
    pub(super) fn brackets(&self) -> u64 {
        let folded = self.bytes | 0x20;
        self.backend
            .opaque((folded.simd_eq(b'{') | folded.simd_eq(b'}')).to_bitmask())
            & !self.strings
    }
}

/// All ones if the top bit is set.
#[inline(always)]
fn broadcast_top_bit(bits: u64) -> u64 {
    ((bits as i64) >> 63) as u64
}

/// Reads blocks towards the end of the text, from an offset that is outside strings.
#[derive(Clone, Copy, Debug)]
pub(super) struct ForwardBlocks {
    /// Where the next block starts.
    pub(super) at: usize,
    /// All ones if the next block starts inside a string.
    in_string: u64,
    /// 1 if the next block's first byte is escaped.
    escape_carry: u64,
}

impl ForwardBlocks {
    #[inline(always)]
    pub(super) fn new(at: usize) -> Self {
        Self {
            at,
            in_string: 0,
            escape_carry: 0,
        }
    }

    #[inline(always)]
    pub(super) fn next<B: Backend>(&mut self, backend: B, json: &[u8]) -> Option<Block<B>> {
        let rest = json.get(self.at..)?;
        let block = match rest.first_chunk() {
            Some(bytes) => Block::new(backend, bytes, self.at),
            None if rest.is_empty() => return None,
            None => {
                let mut padded = [b' '; 2 * WIDTH];
                let from = match json.last_chunk::<WIDTH>() {
                    // A copy of fixed length needs no call to `memcpy`.
                    Some(last) => {
                        padded[..WIDTH].copy_from_slice(last);
                        WIDTH - rest.len()
                    }
                    None => {
                        padded[..rest.len()].copy_from_slice(rest);
                        0
                    }
                };
                Block::new(backend, padded[from..].first_chunk()?, self.at)
            }
        };
        Some(self.with_strings(block))
    }

    /// The next block, unless it needs padding. A loop over these makes no call, so it keeps its state
    /// in registers.
    #[inline(always)]
    pub(super) fn next_unpadded<B: Backend>(
        &mut self,
        backend: B,
        json: &[u8],
    ) -> Option<Block<B>> {
        let bytes = json.get(self.at..)?.first_chunk()?;
        Some(self.with_strings(Block::new(backend, bytes, self.at)))
    }

    #[inline(always)]
    fn with_strings<B: Backend>(&mut self, mut block: Block<B>) -> Block<B> {
        if block.backslashes | self.escape_carry != 0 {
            self.escape_carry = block.apply_escapes(self.escape_carry);
        }
        block.strings = block.backend.prefix_xor(block.quotes) ^ self.in_string;
        self.in_string = broadcast_top_bit(block.strings);
        self.at += WIDTH;
        block
    }
}

/// Reads blocks towards the start of the text, from an offset that is outside strings.
pub(super) struct BackwardBlocks<'a> {
    unread: &'a [u8],
    /// All ones if `unread` ends inside a string.
    in_string: u64,
}

impl<'a> BackwardBlocks<'a> {
    /// The first block ends where `json` does.
    #[inline(always)]
    pub(super) fn new(json: &'a [u8]) -> Self {
        Self {
            unread: json,
            in_string: 0,
        }
    }

    #[inline(always)]
    pub(super) fn next<B: Backend>(&mut self, backend: B) -> Option<Block<B>> {
        if let Some(block) = self.next_unpadded(backend) {
            return Some(block);
        }
        let first = std::mem::take(&mut self.unread);
        if first.is_empty() {
            return None;
        }
        let mut padded = [b' '; WIDTH];
        padded[WIDTH - first.len()..].copy_from_slice(first);
        let mut block = Block::new(backend, &padded, first.len().wrapping_sub(WIDTH));
        block.apply_escapes(0);
        Some(self.with_strings(block))
    }

    /// As [`ForwardBlocks::next_unpadded`]: the next block, unless it is the first of the text.
    #[inline(always)]
    pub(super) fn next_unpadded<B: Backend>(&mut self, backend: B) -> Option<Block<B>> {
        let [previous, bytes @ ..] = self.unread.last_chunk::<{ WIDTH + 1 }>()?;
        let before = &self.unread[..self.unread.len() - WIDTH];
        let mut block = Block::new(backend, bytes, before.len());
        if *previous == b'\\' {
            std::hint::cold_path();
            // A run of backslashes is counted only by the block that it ends in, which keeps this linear.
            let starts_escaped = block.backslashes != u64::MAX && ends_in_escape(before);
            block.apply_escapes(u64::from(starts_escaped));
        } else if block.backslashes != 0 {
            block.apply_escapes(0);
        }
        self.unread = before;
        Some(self.with_strings(block))
    }

    #[inline(always)]
    fn with_strings<B: Backend>(&mut self, mut block: Block<B>) -> Block<B> {
        let parity = block.backend.prefix_xor(block.quotes);
        self.in_string ^= broadcast_top_bit(parity);
        block.strings = parity ^ self.in_string;
        block
    }
}

/// Whether the byte after `text` is escaped.
#[inline(always)]
pub(super) fn ends_in_escape(text: &[u8]) -> bool {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// The bits below the lowest set bit of `bits`; all of them if there is none.
#[inline(always)]
pub(super) fn below_lowest(bits: u64) -> u64 {
    bits.wrapping_sub(1) & !bits
}

/// Whether a bracket is `{` or `[`.
#[inline(always)]
pub(super) fn is_opener(bracket: u8) -> bool {
    bracket | 0x20 == b'{'
}
