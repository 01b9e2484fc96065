//! The three states of a job.

/// Where a job stands. These three are all there will ever be, so a `match` needs no wildcard.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, strum::Display,
)]
pub enum State {
    /// No final outcome yet: pending, suspended and retrying count as running.
    Running,
    /// The success condition holds, and the failure condition doesn't.
    Succeeded,
    /// The failure condition holds.
    Failed,
}
