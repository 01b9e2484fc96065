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
