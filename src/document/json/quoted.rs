//! Compares a string in a document with a known one, eight bytes at a time and without finding its end.

use super::string;

/// A string as JSON writes it, quotes included.
#[derive(Debug)]
pub(crate) struct Written {
    chunks: Box<[QuotedChunk]>,
}

/// Up to eight bytes of the string, as a little-endian word.
#[derive(Clone, Copy, Debug)]
struct QuotedChunk {
    word: u64,
    /// The bytes of `word` that belong to the string.
    mask: u64,
}

impl QuotedChunk {
    fn new(bytes: &[u8]) -> Self {
        let mut chunk = Self { word: 0, mask: 0 };
        for &byte in bytes.iter().rev() {
            chunk.word = chunk.word << 8 | u64::from(byte);
            chunk.mask = chunk.mask << 8 | 0xff;
        }
        chunk
    }
}

impl Written {
    /// Comparisons aren't charged to the budget, so they must be short.
    const LONGEST: usize = 128;

    /// `None` if the text is long or needs escapes.
    pub(crate) fn new(text: &str) -> Option<Self> {
        if text.len() > Self::LONGEST || string::needs_escapes(text.as_bytes()) {
            return None;
        }
        let quoted = format!("\"{text}\"");
        let chunks = quoted.as_bytes().chunks(8).map(QuotedChunk::new).collect();
        Some(Self { chunks })
    }

    /// Whether `json` starts with this string. `None` if only decoding can tell: it starts with another
    /// type, has an escape where the two differ, or is about to end.
    #[inline(always)]
    pub(crate) fn equals(&self, mut json: &[u8]) -> Option<bool> {
        json.strip_prefix(b"\"")?;
        for &QuotedChunk { word, mask } in &self.chunks {
            let (bytes, rest) = json.split_first_chunk()?;
            let found = u64::from_le_bytes(*bytes);
            let differences = (found ^ word) & mask;
            if differences != 0 {
                let first_different = (found >> (differences.trailing_zeros() & !7)) as u8;
                return (first_different != b'\\').then_some(false);
            }
            json = rest;
        }
        Some(true)
    }
}
