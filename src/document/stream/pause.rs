//! Input that pauses, such as a piped watch.
//!
//! kubectl's YAML has no end marker, so the last document of a watch would never be whole. A pause
//! after a whole line stands for one, provisionally: the document comes again if more of it arrives.

use super::frame::Frame;

/// What the last read showed of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputState {
    /// It gave all that was asked for, as a file does, so the next read is unlikely to wait.
    Backlogged,
    Flowing,
    Paused,
    Ended,
}

/// What a reader means by failing with `WouldBlock`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnWouldBlock {
    /// It is an error like any other.
    Fail,
    /// It has waited a while for input, and can be read again.
    Pause,
}

/// What a stream gives next.
#[derive(Debug)]
pub enum StreamEvent<'a> {
    /// A document.
    Frame(&'a Frame<'a>),
    /// All that has arrived is handed over, and the next read may block.
    Idle,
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
