//! A member name, prepared so that it can be recognised from the colon that follows it.

use smallvec::SmallVec;

use super::blocks::ends_in_escape;
use super::string;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    name: Box<str>,
    /// The last eight bytes of `"name"`, quotes included.
    tail: Word,
    /// The eight before those.
    middle: Word,
    ignore_case: bool,
}

/// Up to eight bytes, at the top of a little-endian word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Word {
    bits: u64,
    /// The bits that count. It leaves out the bytes that a short name doesn't fill, and the bit
    /// that tells a letter's case if that is ignored.
    mask: u64,
}

impl Word {
    const NEVER: Self = Self { bits: 1, mask: 0 };

    fn ending(bytes: &[u8], ignore_case: bool) -> Self {
        if !ignore_case && let Some(&last) = bytes.last_chunk() {
            let (bits, mask) = (u64::from_le_bytes(last), u64::MAX);
            return Self { bits, mask };
        }
        let (mut bits, mut mask) = (0, 0);
        for &byte in bytes {
            let is_caseless = ignore_case && byte.is_ascii_alphabetic();
            let counted: u64 = if is_caseless { 0xdf } else { 0xff };
            bits = bits >> 8 | (u64::from(byte) & counted) << 56;
            mask = mask >> 8 | counted << 56;
        }
        Self { bits, mask }
    }

    #[inline(always)]
    fn matches(self, word: u64) -> bool {
        word & self.mask == self.bits
    }
}

impl Key {
    pub(crate) fn new(name: &str) -> Self {
        Self::build(name, false)
    }

    /// A name whose ASCII letters match in either case.
    pub(crate) fn ignoring_case(name: &str) -> Self {
        Self::build(name, true)
    }

    fn build(name: &str, ignore_case: bool) -> Self {
        let mut quoted = SmallVec::<[u8; 32]>::from_slice(b"\"");
        quoted.extend_from_slice(name.as_bytes());
        quoted.push(b'"');
        // Such a name is only ever written with escapes, so no unescaped key may match it.
        let tail = if string::needs_escapes(name.as_bytes()) {
            Word::NEVER
        } else {
            Word::ending(&quoted, ignore_case)
        };
        Self {
            name: name.into(),
            tail,
            middle: Word::ending(&quoted[..quoted.len().saturating_sub(8)], ignore_case),
            ignore_case,
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The length of the name and its quotes.
    #[inline(always)]
    fn quoted_len(&self) -> usize {
        self.name.len() + 2
    }

    /// Whether the text before `end` ends in the quoted name. `tail` is [`word_before`] `end`. A key
    /// with escapes may be missed, or mistaken if one of them is a quote.
    #[inline(always)]
    pub(super) fn ends_at(&self, json: &[u8], end: usize, tail: u64) -> bool {
        self.tail.matches(tail) && (self.quoted_len() <= 8 || self.has_rest_before(json, end))
    }

    /// For a name that `tail` doesn't hold all of.
    #[inline(never)]
    fn has_rest_before(&self, json: &[u8], end: usize) -> bool {
        if self.quoted_len() <= 16 {
            return self.middle.matches(word_before(json, end.wrapping_sub(8)));
        }
        let quoted = json.get(end.wrapping_sub(self.quoted_len())..end);
        matches!(quoted, Some([b'"', name @ .., _]) if self.has_name(name))
    }

    /// Where the colon is, if the text at `start` is this key, plainly written, and its colon.
    #[inline(always)]
    pub(super) fn colon_if_at(&self, json: &[u8], start: usize) -> Option<usize> {
        let colon = start + self.quoted_len();
        let is_here =
            json.get(colon) == Some(&b':') && self.ends_at(json, colon, word_before(json, colon));
        is_here.then_some(colon)
    }

    /// Whether this is the key before the colon at `colon`, however it is written.
    #[inline]
    pub(super) fn is_before(&self, json: &[u8], colon: usize) -> bool {
        let before_quote = colon.wrapping_sub(self.quoted_len() + 1);
        let is_plainly_here = self.ends_at(json, colon, word_before(json, colon))
            && json.get(before_quote) != Some(&b'\\');
        is_plainly_here || raw_key_before(&json[..colon]).is_some_and(|raw| self.matches_raw(raw))
    }

    /// Whether this is the key whose text between its quotes is `raw`, escapes and all.
    pub(super) fn matches_raw(&self, raw: &[u8]) -> bool {
        if raw.contains(&b'\\') {
            // An escape takes at most six bytes for each one that it stands for.
            raw.len() <= 6 * self.name.len() && self.has_name(&string::unescape(raw))
        } else {
            self.has_name(raw)
        }
    }

    #[inline]
    fn has_name(&self, name: &[u8]) -> bool {
        if self.ignore_case {
            name.eq_ignore_ascii_case(self.name.as_bytes())
        } else {
            name == self.name.as_bytes()
        }
    }
}

/// The eight bytes before `end` as a little-endian word. What is outside the text reads as zeros.
#[inline(always)]
pub(super) fn word_before(json: &[u8], end: usize) -> u64 {
    match json
        .get(end.wrapping_sub(8)..end)
        .and_then(<[u8]>::as_array)
    {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => short_word_before(json, end),
    }
}

#[cold]
fn short_word_before(json: &[u8], end: usize) -> u64 {
    match (json.get(..end), json.first_chunk()) {
        (None, _) => 0,
        (Some(_), Some(bytes)) => u64::from_le_bytes(*bytes).unbounded_shl(64 - 8 * end as u32),
        (Some(before), None) => Word::ending(before, false).bits,
    }
}

/// The text, without its quotes, of the key that `before` ends in.
pub(super) fn raw_key_before(before: &[u8]) -> Option<&[u8]> {
    let inside = before.trim_ascii_end().strip_suffix(b"\"")?;
    let open =
        (0..inside.len()).rfind(|&at| inside[at] == b'"' && !ends_in_escape(&inside[..at]))?;
    Some(&inside[open + 1..])
}
