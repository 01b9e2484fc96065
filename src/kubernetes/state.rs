//! The three states of a job.

use std::fmt;

/// Where a job stands. These three are all there will ever be, so a `match` needs no wildcard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum State {
    /// No final outcome yet: pending, suspended and retrying count as running.
    Running,
    /// The success condition holds, and the failure condition doesn't.
    Succeeded,
    /// The failure condition holds.
    Failed,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Running => "Running",
            Self::Succeeded => "Succeeded",
            Self::Failed => "Failed",
        })
    }
}
