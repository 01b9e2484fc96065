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

    /// Says so if the time is up. A timeout of 0 allows one look, however long that takes.
    pub(super) fn passed(self, has_looked: bool) -> Option<String> {
        let timeout = self
            .timeout
            .filter(|&timeout| self.started.elapsed() >= timeout)?;
        let shown = SignedDuration::try_from(timeout).unwrap_or(SignedDuration::MAX);
        (has_looked || !timeout.is_zero()).then(|| format!("timed out after {shown:#}"))
    }
}
