//! What a report says of one index.

use std::time::SystemTime;

use serde::{Deserialize, Serialize, Serializer};

/// Where one index stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[derive(strum::VariantArray)]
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

/// What the Pods of one index show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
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
    #[serde(serialize_with = "rfc3339")]
    pub retry_at: Option<SystemTime>,
    /// The seconds until [`Index::retry_at`], from the time that was given to
    /// [`Report::as_of`](super::Report::as_of). They are rounded up, so 0 means that the time has come.
    pub retry_in_seconds: Option<u64>,
    /// The name of its newest Pod.
    pub pod: String,
    /// Its latest failure whose Pod still exists.
    pub last_failure: Option<PodFailure>,
}

/// To the second, as Kubernetes writes times.
fn rfc3339<S: Serializer>(time: &Option<SystemTime>, serializer: S) -> Result<S::Ok, S::Error> {
    let time = time.and_then(|time| jiff::Timestamp::try_from(time).ok());
    time.map(|time| format!("{time:.0}")).serialize(serializer)
}

pub(super) fn counted_failures(indexes: &[Index]) -> u64 {
    indexes.iter().map(|index| u64::from(index.failures)).sum()
}

/// How a Pod failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PodFailure {
    /// The Pod's name.
    pub pod: String,
    /// The container that the rule matched, or else the first to exit with an error.
    pub container: Option<String>,
    /// That container's exit code.
    pub exit_code: Option<i32>,
    /// Such as `Evicted` or `OOMKilled`; `Deleted` for a Pod that was deleted while it ran.
    pub reason: Option<String>,
    /// The `podFailurePolicy` rule that decided. A failure that matches none is counted.
    pub rule: Option<MatchedRule>,
}

impl PodFailure {
    /// What the controller does about it.
    pub(super) fn action(&self) -> Action {
        self.rule.map_or(Action::Count, |rule| rule.action)
    }
}

/// A rule of the Job's `podFailurePolicy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MatchedRule {
    /// Its place in `rules`, from 0.
    pub position: usize,
    /// What it does.
    pub action: Action,
}

/// What a `podFailurePolicy` rule does with a failed Pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
