//! The parts of a Job that bear on its indexes.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::policy::{FailurePolicy, SuccessPolicy};
use super::read::{self, bad_input, or_default};
use crate::document::index_set::IndexSet;
use crate::document::json::Document;
use crate::error::Result;
use crate::text::abridged;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields {
    api_version: Option<String>,
    #[serde(deserialize_with = "or_default")]
    metadata: Metadata,
    #[serde(deserialize_with = "or_default")]
    spec: Spec,
    #[serde(deserialize_with = "or_default")]
    status: Status,
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct Metadata {
    pub(crate) name: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) uid: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Spec {
    completion_mode: Option<String>,
    completions: Option<u32>,
    pub(super) backoff_limit: Option<u32>,
    pub(super) backoff_limit_per_index: Option<u32>,
    pub(super) max_failed_indexes: Option<u32>,
    pub(super) pod_failure_policy: Option<FailurePolicy>,
    pub(super) success_policy: Option<SuccessPolicy>,
    pod_replacement_policy: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub(super) suspend: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Status {
    #[serde(deserialize_with = "read::index_set")]
    completed_indexes: Option<IndexSet>,
    #[serde(deserialize_with = "read::index_set")]
    failed_indexes: Option<IndexSet>,
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<read::Condition>,
    #[serde(deserialize_with = "or_default")]
    pub(super) active: u32,
    #[serde(deserialize_with = "or_default")]
    failed: u32,
    #[serde(deserialize_with = "or_default")]
    uncounted_terminated_pods: Uncounted,
}

#[derive(Debug, Default, Deserialize)]
struct Uncounted {
    #[serde(default, deserialize_with = "or_default")]
    failed: Vec<IgnoredAny>,
}

/// The controller's decision to end the Job, which comes before its last Pod is gone.
#[derive(Debug)]
pub(super) struct Ending {
    pub(super) at: Option<Timestamp>,
    /// `None` if it succeeds.
    pub(super) failure_reason: Option<String>,
}

/// An Indexed Job whose index lists agree with its spec.
#[derive(Debug)]
pub(crate) struct Job {
    pub(crate) metadata: Metadata,
    pub(super) spec: Spec,
    pub(super) status: Status,
    pub(super) completions: u32,
    pub(super) completed: IndexSet,
    pub(super) failed: IndexSet,
    pub(super) ending: Option<Ending>,
    pub(super) resumed_at: Option<Timestamp>,
}

impl Job {
    pub(crate) fn read(document: &Document<'_>) -> Result<Self> {
        let Fields {
            api_version,
            metadata,
            spec,
            mut status,
        } = read::object(document.json, "Job")?;
        if let Some(other) = api_version.filter(|version| !version.starts_with("batch/")) {
            return Err(bad_input(format!(
                "expected a Job of batch/v1, not of {}",
                abridged(&other, 100)
            )));
        }
        if spec.completion_mode.as_deref() != Some("Indexed") {
            return Err(bad_input("the Job is not Indexed, so it has no indexes")
                .with_help("only a Job with `spec.completionMode: Indexed` has them"));
        }
        let completions = spec
            .completions
            .ok_or_else(|| bad_input("the Job is Indexed but has no `spec.completions`"))?;
        spec.pod_failure_policy
            .iter()
            .try_for_each(FailurePolicy::check_size)?;
        spec.success_policy
            .iter()
            .try_for_each(SuccessPolicy::check_size)?;

        // A Job can be scaled down, and its status follows a moment later.
        let [completed, failed] = [
            status.completed_indexes.take(),
            status.failed_indexes.take(),
        ]
        .map(|set| set.unwrap_or_default().below(completions));
        if let Some(both) = completed
            .ranges()
            .find(|range| failed.count_within(range.clone()) > 0)
        {
            return Err(bad_input(format!(
                "`status.completedIndexes` and `status.failedIndexes` overlap within {}",
                IndexSet::from_ranges([both])
            )));
        }
        let resumed_at = read::condition(&status.conditions, "Suspended", "False")
            .and_then(|condition| condition.last_transition_time);
        let ending = ending(&status.conditions);
        Ok(Self {
            metadata,
            spec,
            status,
            completions,
            completed,
            failed,
            ending,
            resumed_at,
        })
    }

    /// Whether the controller has decided the outcome. Pods may still be terminating.
    pub(crate) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether a deleted Pod is left to finish, where otherwise it fails at once.
    pub(super) fn awaits_deleted_pods(&self) -> bool {
        self.spec.pod_failure_policy.is_some()
            || self.spec.pod_replacement_policy.as_deref() == Some("Failed")
    }

    /// The failed Pods that the status has recorded so far.
    pub(super) fn recorded_failures(&self) -> u64 {
        u64::from(self.status.failed) + self.status.uncounted_terminated_pods.failed.len() as u64
    }
}

fn ending(conditions: &[read::Condition]) -> Option<Ending> {
    let first = |types: [&str; 2]| {
        types
            .iter()
            .find_map(|type_| read::condition(conditions, type_, "True"))
    };
    let failure = first(["FailureTarget", "Failed"]);
    let condition = failure.or_else(|| first(["SuccessCriteriaMet", "Complete"]))?;
    Some(Ending {
        at: condition.last_transition_time,
        failure_reason: failure.map(|failure| {
            failure
                .reason
                .clone()
                .unwrap_or_else(|| "Failed".to_owned())
        }),
    })
}
