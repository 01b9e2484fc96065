//! The grammar, as rules about which token may follow which. They run on four blocks at once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i64x4, mask64x4, u64x4};

use super::batch::{Batch, Masks};
use crate::document::json::blocks::{WIDTH, is_opener};
use crate::document::json::grammar::scalar_end;
use crate::document::json::simd::{Backend, Kernel};
use crate::document::json::space::is_space;

const LANES: usize = 4;

/// What the rules carry from one vector of blocks to the next. Each is 0 or 1.
#[derive(Default)]
pub(super) struct Carries {
    in_scalar: u64,
    in_object: u64,
    /// A value has ended, and the next token is yet to come.
    after_value: u64,
    /// A member has begun, and its colon is yet to come.
    in_key: u64,
}

/// Whether the tokens in `range` are in a valid order, and its scalars well spelt. The batch's first
/// block starts where `range` does.
pub(super) struct CheckOrder<'a> {
    pub(super) json: &'a [u8],
    pub(super) range: Range<usize>,
    pub(super) batch: &'a Batch,
    pub(super) carries: &'a mut Carries,
}

impl Kernel for CheckOrder<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> bool {
        let Self {
            json,
            range,
            batch,
            carries,
        } = self;
        for group in 0..Batch::BLOCKS / LANES {
            let base = range.start + group * LANES * WIDTH;
            if base >= range.end {
                break;
            }
            let found = apply_rules(backend, batch, group, carries);
            let within = base..range.end;
            if !all(found.scalar_starts, within.clone(), |at| {
                is_scalar(json, at)
            }) || !all(found.out_of_order, within, |at| ends_empty(json, at))
            {
                return false;
            }
        }
        true
    }
}

/// The bytes that the masks can't settle.
struct Suspects<S: Simd> {
    scalar_starts: u64x4<S>,
    /// These are errors, unless one ends an empty container across white space or a block's edge.
    out_of_order: u64x4<S>,
}

#[inline(always)]
fn apply_rules<B: Backend>(
    backend: B,
    batch: &Batch,
    group: usize,
    carries: &mut Carries,
) -> Suspects<B::Simd> {
    let simd = backend.simd();
    let (quotes, strings) = (
        load(simd, &batch.quotes, group),
        load(simd, &batch.strings, group),
    );
    let opens = load(simd, &batch.opens, group);
    let closes = load(simd, &batch.closes, group);
    let colons = load(simd, &batch.colons, group) & !strings;
    let commas = load(simd, &batch.commas, group) & !strings;
    let spaces = load(simd, &batch.spaces, group) & !strings;
    let brackets = opens | closes;
    let punctuation = brackets | colons | commas;
    // Every other byte should be part of a number, `true`, `false` or `null`.
    let scalars = !(strings | quotes | punctuation | spaces);
    let scalar_tails = scalars & next_bytes(scalars, &mut carries.in_scalar);

    // A brace closes an object, and a square bracket an array.
    let into_object = load(simd, &batch.into_object, group);
    let in_object = reach(backend, into_object, !brackets, &mut carries.in_object);
    let mismatched = closes & (in_object ^ load(simd, &batch.curly, group));

    // A separator follows each value and nothing else, but for the end of an empty container.
    let value_ends = (quotes & !strings) | closes | scalars;
    let after_values =
        reach(backend, value_ends, spaces, &mut carries.after_value) & !(spaces | scalar_tails);
    let separators = colons | commas | (closes & !(opens << 1));

    // A member starts with a string, and a colon follows those strings and nothing else.
    let member_starts = (opens & into_object) | (commas & in_object);
    let keys = reach(backend, member_starts, !punctuation, &mut carries.in_key);
    let after_keys = keys & (after_values | opens | scalars);

    Suspects {
        scalar_starts: scalars & !scalar_tails,
        out_of_order: mismatched | (after_values ^ separators) | (after_keys ^ colons),
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, masks: &Masks, group: usize) -> u64x4<S> {
    u64x4::from_slice(simd, &masks.as_chunks::<LANES>().0[group])
}

/// The byte after each of `bytes`.
#[inline(always)]
fn next_bytes<S: Simd>(bytes: u64x4<S>, carry: &mut u64) -> u64x4<S> {
    let last_bits = bytes >> 63;
    let next = (bytes << 1) | last_bits.shift_elements_right::<1>(*carry);
    *carry = last_bits[LANES - 1];
    next
}

/// From each of `starts`, the run of `passable` bytes after it and the byte that ends the run.
#[inline(always)]
fn reach<B: Backend>(
    backend: B,
    starts: u64x4<B::Simd>,
    passable: u64x4<B::Simd>,
    carry: &mut u64,
) -> u64x4<B::Simd> {
    // Each start is added to itself, and the carry from that flips the run.
    let sum = starts + (starts | passable);
    // The same addition, with a bit for each lane, takes carries from lane to lane.
    let overflows: i64x4<B::Simd> = (starts | (passable & !sum)).bitcast();
    let overflowing = backend.opaque(overflows.simd_lt(0).to_bitmask());
    let passing = backend.opaque(sum.simd_eq(u64::MAX).to_bitmask());
    let carried_into = ((overflowing << 1 | *carry) + passing) ^ passing;
    *carry = carried_into >> LANES;
    let minus_ones = mask64x4::from_bitmask(backend.simd(), carried_into).to_vector();
    (sum - minus_ones.bitcast::<u64x4<B::Simd>>()) ^ passable
}

/// Whether each of `bytes` that is in `range` passes `test`. The first lane starts where `range` does.
#[inline(always)]
fn all<S: Simd>(bytes: u64x4<S>, range: Range<usize>, test: impl Fn(usize) -> bool) -> bool {
    let mut lanes = bytes.simd_ne(0).to_bitmask();
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % LANES;
        let mut bits = bytes[lane];
        while bits != 0 {
            let at = range.start + lane * WIDTH + bits.trailing_zeros() as usize;
            if at < range.end && !test(at) {
                return false;
            }
            bits &= bits - 1;
        }
        lanes &= lanes - 1;
    }
    true
}

#[inline(always)]
fn is_scalar(json: &[u8], at: usize) -> bool {
    matches!(
        scalar_end(json, at).map(|end| json.get(end)),
        Ok(Some(b',' | b'}' | b']' | b' ' | b'\n' | b'\t' | b'\r'))
    )
}

/// Whether the byte at `at` closes the bracket that stands before it.
fn ends_empty(json: &[u8], at: usize) -> bool {
    let previous = json[..at].iter().rfind(|&&byte| !is_space(byte));
    // In ASCII each closing bracket is two after its partner.
    previous.is_some_and(|&opener| is_opener(opener) && json[at] == opener + 2)
}
