//! `--timeout`. It runs on the monotonic clock, which `--now` doesn't stop.

use std::time::{Duration, Instant};

use jiff::SignedDuration;

#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    started: Instant,
    timeout: Option<Duration>,
}

impl Deadline {
    pub(super) fn start(timeout: Option<Duration>) -> Self {
        Self {
            started: Instant::now(),
            timeout,
        }
    }

    /// Whether the timeout is 0.
    pub(super) fn is_one_look(self) -> bool {
        self.timeout == Some(Duration::ZERO)
    }

    /// Says so if the time is up. A timeout of 0 allows one look, however long that takes.
    pub(super) fn passed(self, has_looked: bool) -> Option<String> {
        let timeout = self.timeout?;
        if self.started.elapsed() < timeout || (self.is_one_look() && !has_looked) {
            return None;
        }
        let shown = SignedDuration::try_from(timeout).unwrap_or(SignedDuration::MAX);
        Some(format!("timed out after {shown:#}"))
    }
}
