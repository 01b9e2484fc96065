//! Compares a string in a document with a known one, eight bytes at a time and without finding its end.

use super::string;

/// A string as JSON writes it, quotes included.
#[derive(Debug)]
pub(crate) struct Written {
    /// Each eight bytes, and a mask of those that belong to the string.
    words: Box<[(u64, u64)]>,
}

impl Written {
    /// Comparisons aren't charged to the budget, so they must be short.
    const LONGEST: usize = 128;

    /// `None` if the text is long or needs escapes.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let word = |bytes: &[u8]| {
            bytes.iter().rev().fold((0, 0), |(word, mask), &byte| {
                (word << 8 | u64::from(byte), mask << 8 | 0xff)
            })
        };
        let is_plain = text.len() <= Self::LONGEST && !string::needs_escapes(text.as_bytes());
        is_plain.then(|| Self {
            words: format!("\"{text}\"")
                .as_bytes()
                .chunks(8)
                .map(word)
                .collect(),
        })
    }

    /// Whether `json` starts with this string. `None` if only decoding can tell: it starts with another
    /// type, has an escape where the two differ, or is about to end.
    #[inline(always)]
    pub(crate) fn equals(&self, mut json: &[u8]) -> Option<bool> {
        json.strip_prefix(b"\"")?;
        for &(word, mask) in &self.words {
            let (bytes, rest) = json.split_first_chunk()?;
            let found = u64::from_le_bytes(*bytes);
            if let differences @ 1.. = (found ^ word) & mask {
                return ((found >> (differences.trailing_zeros() & !7)) as u8 != b'\\')
                    .then_some(false);
            }
            json = rest;
        }
        Some(true)
    }
}
