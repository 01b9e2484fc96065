//! Indexed Jobs, index by index: which failed, why, and whether the Job can still succeed.
//!
//! Time and memory follow the text of the Job and its Pods, never the number of completions.
//!
//! ```
//! use jobcond::Document;
//! use jobcond::indexes::{IndexState, Report};
//!
//! let job = br#"{
//!     "spec": {"completionMode": "Indexed", "completions": 8, "backoffLimitPerIndex": 1},
//!     "status": {"completedIndexes": "0-2,5", "failedIndexes": "3"}
//! }"#;
//! let report = Report::new(&Document::parse(job)?, None)?;
//! assert_eq!(report.state_of(3), Some(IndexState::Failed));
//! assert_eq!(report.bound_to_fail.as_deref(), Some("FailedIndexes"));
//! # Ok::<(), jobcond::Error>(())
//! ```

mod attempts;
mod job;
mod notes;
mod pod;
mod policy;
mod read;
mod report;

use std::time::SystemTime;

pub use crate::document::index_set::IndexSet;
pub(crate) use job::Job;
pub(crate) use pod::Pod;
pub use report::Report;

/// Where one index stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum IndexState {
    /// A Pod of it succeeded.
    Succeeded,
    /// It used up its retries, or a `FailIndex` rule matched.
    Failed,
    /// Its Pod is running.
    Running,
    /// Its Pod exists but has not started.
    Pending,
    /// Its last Pod failed, and the next has not been created.
    WaitingToRetry,
    /// It has no Pod at present.
    NotStarted,
    /// The Job ended before it finished.
    Stopped,
    /// It is unfinished, and only the Pods could tell more.
    Unknown,
}

impl IndexState {
    pub(crate) const ALL: [Self; 8] = [
        Self::Succeeded,
        Self::Failed,
        Self::Running,
        Self::Pending,
        Self::WaitingToRetry,
        Self::NotStarted,
        Self::Stopped,
        Self::Unknown,
    ];
}

/// What the Pods of one index show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Index {
    /// The completion index.
    pub index: u32,
    /// Where it stands.
    pub state: IndexState,
    /// Failures that count against the limits. Pods that the Job controller stopped are left out.
    pub failures: u32,
    /// Failures that an `Ignore` rule matched.
    pub ignored_failures: u32,
    /// Container restarts within its newest Pod. They don't fail the index.
    pub restarts: u32,
    /// How many more counted failures would be retried, plus the retry that such a failure is
    /// already waiting for. `None` without `backoffLimitPerIndex`, and once it has succeeded.
    pub retries_left: Option<u32>,
    /// When the delay before its next Pod ends, if it is waiting in a Job that isn't suspended.
    pub retry_at: Option<SystemTime>,
    /// The name of its newest Pod.
    pub pod: String,
    /// Its latest failure whose Pod still exists.
    pub last_failure: Option<PodFailure>,
}

/// How a Pod failed.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PodFailure {
    /// The Pod's name.
    pub pod: String,
    /// The container that the rule matched, or else the first that exited with an error.
    pub container: Option<String>,
    /// That container's exit code.
    pub exit_code: Option<i32>,
    /// Such as `Evicted` or `OOMKilled`; `Deleted` for a Pod that was deleted while it ran.
    pub reason: Option<String>,
    /// The `podFailurePolicy` rule that decided. A failure that matches none is counted.
    pub rule: Option<MatchedRule>,
}

/// A rule of the Job's `podFailurePolicy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct MatchedRule {
    /// Its place in `rules`, from 0.
    pub position: usize,
    /// What it does.
    pub action: Action,
}

/// What a `podFailurePolicy` rule does with a failed Pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Fails the index without another try.
    FailIndex,
    /// Fails the whole Job.
    FailJob,
    /// Retries without counting the failure.
    Ignore,
    /// Counts the failure, as when no rule matches.
    Count,
}
