//! Keeps the library's recursion, and ours, off a thread's stack that is too small for it.

/// What the default limits need in a debug build, with the walk over a value and `json.loads`.
const NEEDED_BYTES: usize = if cfg!(debug_assertions) {
    4 << 20
} else {
    2 << 20
};
/// As a main thread has. Only the pages that are touched take memory.
const SPARE_BYTES: usize = 8 << 20;

/// Runs `work`, on a spare stack if need be: `threading.stack_size` goes down to 32 KiB.
///
/// Every function that Python calls starts with this, as any may be the first to compile a rule.
#[inline]
pub(crate) fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(NEEDED_BYTES, SPARE_BYTES, work)
}
