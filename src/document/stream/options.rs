//! What a caller can choose when reading a stream.

use super::list::ListRules;
use crate::options::Limits;

/// How [`read_with`](super::read_with) reads. A new one reads as [`read`](super::read) does.
#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    pub(super) limits: Limits,
    /// `None` if a List comes whole.
    pub(crate) lists: Option<ListRules>,
    pub(super) allows_pauses: bool,
    pub(super) allows_empty: bool,
}

impl ReadOptions {
    /// Reads each document whole, within `limits`.
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: *limits,
            lists: None,
            allows_pauses: false,
            allows_empty: false,
        }
    }

    /// Takes a read that fails with `WouldBlock` for a pause in the input, and reads again. The
    /// reader should have waited a while. YAML that pauses comes as a
    /// [provisional](super::Frame::is_provisional) frame.
    #[must_use]
    pub fn allow_pauses(mut self) -> Self {
        self.allows_pauses = true;
        self
    }

    /// Makes input with no document no error.
    #[must_use]
    pub fn allow_empty(mut self) -> Self {
        self.allows_empty = true;
        self
    }
}
