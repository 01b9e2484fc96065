//! Bounds the work of one evaluation, and the bytes that it builds, in proportion to the document.

use std::cell::Cell;

use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;

/// The work of one instruction. Scanning a byte is 1.
pub(crate) const INSTRUCTION: usize = 16;

/// Smaller documents get the budget of one this size.
const SMALLEST_DOCUMENT: usize = 256 << 10;

#[derive(Debug)]
pub(crate) struct Budget {
    work: Cell<usize>,
    bytes: Cell<usize>,
}

impl Budget {
    #[inline]
    pub(crate) fn new(document_len: usize, limits: &Limits) -> Self {
        let size = document_len.max(SMALLEST_DOCUMENT);
        // Offsets into what is built are kept in 32 bits.
        let bytes = size
            .saturating_mul(limits.built_per_byte)
            .min(u32::MAX as usize);
        Self {
            work: Cell::new(size.saturating_mul(limits.work_per_byte)),
            bytes: Cell::new(bytes),
        }
    }

    #[inline]
    pub(crate) fn work(&self, amount: usize) -> Result<()> {
        let left = self
            .work
            .get()
            .checked_sub(amount)
            .ok_or_else(|| spent("does too much work", "work_per_byte"))?;
        self.work.set(left);
        Ok(())
    }

    /// Checks that `len` more bytes could be built, without taking them.
    #[inline]
    pub(crate) fn room_for(&self, len: usize) -> Result<usize> {
        self.bytes
            .get()
            .checked_sub(len)
            .ok_or_else(|| spent("builds too much text", "built_per_byte"))
    }

    #[inline]
    pub(crate) fn build(&self, len: usize) -> Result<()> {
        self.bytes.set(self.room_for(len)?);
        self.work(len)
    }
}

#[cold]
fn spent(excess: &str, limit: &str) -> Error {
    let message = format!(
        "the evaluation {excess} for a document of this size, and its budget is spent (limit `{limit}`)"
    );
    Error::new(ErrorKind::Limit, message)
}
