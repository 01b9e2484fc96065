//! Input that pauses, such as a piped watch.
//!
//! kubectl's YAML has no end marker, so the last document of a watch would never be whole. A pause
//! after a whole line stands for one, provisionally: the document comes again if more of it arrives.

/// What the last read showed of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputState {
    /// It gave all that was asked for, as a file does, so the next read is unlikely to wait.
    Backlogged,
    Flowing,
    Paused,
    Ended,
}

/// Sees that an unfinished document is offered once for each length that it pauses at.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ProvisionalOffers {
    offered_len: usize,
}

impl ProvisionalOffers {
    /// Whether to offer `pending` now. If so, it counts as offered.
    pub(super) fn take(&mut self, pending: &[u8], input: InputState) -> bool {
        let is_due = input == InputState::Paused
            && pending.ends_with(b"\n")
            && pending.len() != self.offered_len;
        if is_due {
            self.offered_len = pending.len();
        }
        is_due
    }
}
