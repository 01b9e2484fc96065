//! A member name, prepared so that it can be recognised from the colon that follows it.

use super::blocks::ends_in_escape;
use super::string;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    name: Box<str>,
    /// The last eight bytes of `"name"`, quotes included, as a little-endian word.
    tail: u64,
    /// The bytes of `tail` that a short name fills.
    mask: u64,
    /// The bits that put the letters in `tail` into lower case; none if case matters.
    fold: u64,
    ignore_case: bool,
}

impl Key {
    pub(crate) fn new(name: &str) -> Self {
        Self::build(name, false)
    }

    /// A name of lower-case ASCII letters that also matches in upper case.
    pub(crate) fn ignoring_case(name: &str) -> Self {
        Self::build(name, true)
    }

    fn build(name: &str, ignore_case: bool) -> Self {
        // Such a name is only ever written with escapes, so no unescaped key may match it.
        if string::needs_escapes(name.as_bytes()) {
            return Self {
                name: name.into(),
                tail: 1,
                mask: 0,
                fold: 0,
                ignore_case,
            };
        }
        let (mut tail, mut mask, mut fold) = (0, 0, 0);
        for byte in [b'"'].into_iter().chain(name.bytes()).chain([b'"']) {
            tail = tail >> 8 | u64::from(byte) << 56;
            mask = mask >> 8 | 0xff << 56;
            fold >>= 8;
            if ignore_case && byte != b'"' {
                fold |= 0x20 << 56;
            }
        }
        Self {
            name: name.into(),
            tail,
            mask,
            fold,
            ignore_case,
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether this is the key that ends at `end`, given that it has no escapes and its last bytes are `tail`.
    #[inline(always)]
    pub(super) fn ends_at(&self, json: &[u8], end: usize, tail: u64) -> bool {
        // Six bytes and two quotes fit the word, so then it has told all.
        (tail | self.fold) & self.mask == self.tail
            && (self.name.len() <= 6 || self.ends_in_whole_name(&json[..end]))
    }

    #[inline]
    fn ends_in_whole_name(&self, before: &[u8]) -> bool {
        match before
            .len()
            .checked_sub(self.name.len() + 2)
            .map(|open| &before[open..])
        {
            Some([b'"', name @ .., _]) => self.has_name(name),
            _ => false,
        }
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

/// The text, without its quotes, of the key that `before` ends in.
pub(super) fn raw_key_before(before: &[u8]) -> Option<&[u8]> {
    let inside = before.trim_ascii_end().strip_suffix(b"\"")?;
    let open =
        (0..inside.len()).rfind(|&at| inside[at] == b'"' && !ends_in_escape(&inside[..at]))?;
    Some(&inside[open + 1..])
}
