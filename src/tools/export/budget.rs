//! Bounds an export while it is being built.
//!
//! A target may write a part several times, and nesting multiplies that. So it pays here for each
//! part as soon as it has spelled it, before anything copies it.

use std::cell::Cell;

use super::refusal::too_large;
use crate::error::Result;
use crate::options::Limits;

/// How many times over an export may write the longest expression. Each level of nesting writes
/// what is inside it again, and a part may be built only to be dropped.
const DRAFTS: usize = 32;

/// What even an empty part counts as.
const BYTES_PER_PART: usize = 32;

const BYTES_PER_PROGRAM: usize = 512;

pub(super) struct Budget {
    longest: usize,
    left: Cell<usize>,
}

impl Budget {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            longest: limits.expression_bytes,
            left: Cell::new(limits.expression_bytes.saturating_mul(DRAFTS)),
        }
    }

    /// Pays for compiling and running a short program, which takes as long as spelling many parts.
    pub(super) fn spend_on_program(&self, source: &str) -> Result<()> {
        self.spend(source.len())?;
        self.take(BYTES_PER_PROGRAM)
    }

    /// Pays for a part whose spelling has about `bytes` bytes.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        let longest = self.longest;
        if bytes > longest {
            return Err(too_large(&format!(
                "it would be longer than {longest} bytes (limit `expression_bytes`)"
            )));
        }
        self.take(bytes + BYTES_PER_PART)
    }

    fn take(&self, bytes: usize) -> Result<()> {
        let Some(left) = self.left.get().checked_sub(bytes) else {
            let longest = self.longest;
            return Err(too_large(&format!(
                "its parts come to more than {DRAFTS} times {longest} bytes (limit `expression_bytes`)"
            )));
        };
        self.left.set(left);
        Ok(())
    }
}
