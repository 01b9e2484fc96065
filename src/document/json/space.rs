//! The white space between JSON tokens.

use std::ops::Range;

#[inline(always)]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\t' | b'\r')
}

/// The first offset from `at` on that is not white space.
#[inline(always)]
pub(crate) fn skip_space(json: &[u8], mut at: usize) -> usize {
    while json.get(at).is_some_and(|&byte| is_space(byte)) {
        at += 1;
    }
    at
}

/// The range of `json` without the white space around it.
#[inline]
pub(crate) fn trimmed(json: &[u8]) -> Range<usize> {
    let end = json
        .iter()
        .rposition(|&byte| !is_space(byte))
        .map_or(0, |last| last + 1);
    skip_space(&json[..end], 0)..end
}
