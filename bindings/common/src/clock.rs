//! The time of one call, which the host passes in.

use std::cell::Cell;
use std::time::SystemTime;

use jobcond::{Limits, Options};

thread_local! {
    static NOW: Cell<Option<SystemTime>> = const { Cell::new(None) };
}

/// Runs `call` with `now` as the time of everything that these bindings compiled, or else with the system's.
#[inline]
pub fn at<T>(now: Option<SystemTime>, call: impl FnOnce() -> T) -> T {
    let outer = NOW.replace(now);
    let result = call();
    NOW.set(outer);
    result
}

/// The time that [`at`] has set.
pub fn now() -> SystemTime {
    NOW.get().unwrap_or_else(SystemTime::now)
}

/// Options whose clock is the one that [`at`] sets.
pub fn options(limits: Limits) -> Options {
    Options::new().limits(limits).clock(now)
}
