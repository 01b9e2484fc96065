//! Proves JSON valid 64 bytes at a time.
//!
//! The grammar is checked on bit masks, as rules about which token may follow which. Only brackets,
//! scalars and rare escapes are visited one by one.

use super::blocks::{Block, ForwardBlocks};
use super::grammar::scalar_end;
use super::landmarks::Landmarks;
use super::simd::{Backend, Kernel};
use super::string;

/// The nesting that fits [`Nesting::stack`].
const DEEPEST: usize = 62;

/// Gives `true` only if `json[start..]` is one valid container, with no white space after it. UTF-8 is
/// not checked. Documents that come near the depth limit, or 62, get `false` although they may be valid.
pub(super) struct Validate<'a> {
    pub(super) json: &'a [u8],
    pub(super) start: usize,
    pub(super) most_depth: usize,
    pub(super) landmarks: &'a mut Landmarks,
}

impl Kernel for Validate<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> bool {
        let Self {
            json,
            start,
            most_depth,
            landmarks,
        } = self;
        let most_depth = most_depth.min(DEEPEST) as u32;
        let mut nesting = Nesting {
            stack: 1,
            errors: 0,
            starts: [0; 4],
        };
        let mut blocks = ForwardBlocks::new(start);
        let mut after_open = NextToken::default();
        let mut after_value = NextToken::default();
        let mut after_member_start = NextToken::default();
        let mut after_key = NextToken::default();
        let (mut in_scalar, mut in_key) = (0, false);

        while let Some(block) = blocks.next(backend, json) {
            let controls = block.less_than(0x20);
            let mut errors = controls & block.strings;
            let mut spaces = block.unquoted(b' ');
            if controls != 0 {
                spaces |= block.unquoted(b'\n') | block.unquoted(b'\t') | block.unquoted(b'\r');
            }
            let (colons, commas) = (block.unquoted(b':'), block.unquoted(b','));
            let (opens, closes) = (block.brackets_facing(b'{'), block.brackets_facing(b'}'));
            let separators = colons | commas | closes;
            let scalars = !(block.strings | block.quotes | spaces | separators | opens);
            // The bytes of each number, `true`, `false` and `null` after its first.
            let scalar_tails = scalars & (scalars << 1 | in_scalar);
            in_scalar = scalars >> 63;

            // All ones if the block starts directly inside an object.
            let was_in_object = (nesting.stack & 1).wrapping_neg();
            if nesting
                .stack
                .checked_ilog2()
                .is_none_or(|depth| depth + opens.count_ones() > most_depth)
            {
                return false;
            }
            let switches = nesting.visit(json.len(), &block, opens, closes, landmarks);
            let in_object = backend.prefix_xor(switches) ^ was_in_object;

            // A separator follows each value and nothing else, but for the end of an empty container.
            let empty_ends = after_open.next(opens, spaces) & closes;
            let value_ends = (block.quotes & !block.strings) | closes | scalars;
            errors |=
                (after_value.next(value_ends, spaces) & !scalar_tails) ^ (separators & !empty_ends);

            // A member starts with a string, and a colon follows those strings and nothing else.
            let key_starts =
                after_member_start.next((opens | commas) & in_object, spaces) & !closes;
            errors |= key_starts & !block.quotes;
            // The addition carries each key's first bit through the string, to its closing quote.
            let key_ends;
            (key_ends, in_key) = block
                .strings
                .overflowing_add(key_starts | u64::from(in_key));
            errors |= after_key.next(key_ends & !block.strings, spaces) ^ colons;

            if errors | nesting.errors != 0
                || !scalars_are_valid(json, &block, scalars & !scalar_tails)
                || (block.escaped != 0 && !escapes_are_valid(json, &block))
            {
                return false;
            }
        }
        nesting.stack == 1
    }
}

/// Finds the token after each of a class of tokens, across white space and block edges.
#[derive(Default)]
struct NextToken {
    /// 1 if the last block ended before the token that is looked for.
    pending: u64,
}

impl NextToken {
    #[inline(always)]
    fn next(&mut self, tokens: u64, spaces: u64) -> u64 {
        // The addition carries each bit through the run of spaces that it lands on.
        let (landed, overflow) = (tokens << 1 | self.pending).overflowing_add(spaces);
        self.pending = tokens >> 63 | u64::from(overflow);
        landed & !spaces
    }
}

/// The containers that are open.
struct Nesting {
    /// A 1, then a bit for each open container: 1 for an object, 0 for an array.
    stack: u64,
    /// Not 0 once a bracket has closed the other kind, or text has followed the root.
    errors: u64,
    /// Where the open container at each of the first depths starts.
    starts: [usize; 4],
}

impl Nesting {
    /// Pairs up a block's brackets. Gives those at which an object gives way to an array, or the reverse.
    #[inline(always)]
    fn visit<B: Backend>(
        &mut self,
        len: usize,
        block: &Block<B>,
        opens: u64,
        closes: u64,
        landmarks: &mut Landmarks,
    ) -> u64 {
        let braces = block.with_bit(0x20);
        // `{}` and `[]` change nothing. The root is always visited, as its end must be checked.
        let empty = if self.stack > 1 {
            opens & closes >> 1 & !(braces ^ braces >> 1)
        } else {
            0
        };
        let (mut brackets, mut switches) = ((opens | closes) ^ empty ^ empty << 1, 0);
        while brackets != 0 {
            let bit = brackets.trailing_zeros();
            let (is_close, is_brace, before) = (closes >> bit & 1, braces >> bit & 1, self.stack);
            self.stack =
                std::hint::select_unpredictable(is_close == 1, before >> 1, before << 1 | is_brace);
            self.errors |= is_close & (before ^ is_brace);
            switches |= ((before ^ self.stack) & 1) << bit;
            // A stack below 8 holds at most two containers.
            if before.min(self.stack) < 8 {
                self.visit_shallow(before, block.offset(bit), len, landmarks);
            }
            brackets &= brackets - 1;
        }
        switches
    }

    /// Remembers the root's children and grandchildren, and checks that nothing follows the root.
    #[inline(always)]
    fn visit_shallow(&mut self, before: u64, at: usize, len: usize, landmarks: &mut Landmarks) {
        let depth = before.max(self.stack).checked_ilog2().unwrap_or(0) as usize & 3;
        if self.stack > before {
            self.starts[depth] = at;
        } else if depth > 1 {
            landmarks.remember(self.starts[depth]..at + 1);
        } else {
            self.errors |= u64::from(at + 1 != len);
        }
    }
}

#[inline(always)]
fn scalars_are_valid<B: Backend>(json: &[u8], block: &Block<B>, mut starts: u64) -> bool {
    while starts != 0 {
        let end = scalar_end(json, block.offset(starts.trailing_zeros()));
        if !matches!(
            end.map(|end| json.get(end)),
            Ok(Some(b',' | b'}' | b']' | b' ' | b'\n' | b'\t' | b'\r'))
        ) {
            return false;
        }
        starts &= starts - 1;
    }
    true
}

#[inline(always)]
fn escapes_are_valid<B: Backend>(json: &[u8], block: &Block<B>) -> bool {
    let mut escaped = block.escaped & !block.equal(b'"');
    while escaped != 0 {
        if string::escape_len(&json[block.offset(escaped.trailing_zeros()) - 1..]).is_none() {
            return false;
        }
        escaped &= escaped - 1;
    }
    true
}
