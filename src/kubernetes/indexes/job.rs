//! The parts of a Job that bear on its indexes.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::policy::{FailurePolicy, SuccessPolicy};
use crate::document::index_set::IndexSet;
use crate::error::Result;
use crate::kubernetes::objects::Object;
use crate::kubernetes::typed::{self, Conditions, bad_input, or_default};
use crate::text::abridged;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JobFields {
    #[serde(deserialize_with = "or_default")]
    spec: JobSpec,
    #[serde(deserialize_with = "or_default")]
    status: JobStatus,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct JobSpec {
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
pub(super) struct JobStatus {
    #[serde(deserialize_with = "typed::parsed")]
    completed_indexes: Option<IndexSet>,
    #[serde(deserialize_with = "typed::parsed")]
    failed_indexes: Option<IndexSet>,
    conditions: Conditions,
    #[serde(deserialize_with = "or_default")]
    pub(super) active: u32,
    #[serde(deserialize_with = "or_default")]
    failed: u32,
    #[serde(deserialize_with = "or_default")]
    uncounted_terminated_pods: UncountedPods,
}

#[derive(Debug, Default, Deserialize)]
struct UncountedPods {
    #[serde(default, deserialize_with = "or_default")]
    failed: Vec<IgnoredAny>,
}

/// The controller's decision to end the Job, which comes before its last Pod is gone.
#[derive(Debug)]
pub(super) struct JobEnding {
    pub(super) at: Option<Timestamp>,
    /// `None` if it succeeds.
    pub(super) failure_reason: Option<String>,
}

/// An Indexed Job whose index lists agree with its spec.
#[derive(Debug)]
pub(super) struct IndexedJob {
    pub(super) spec: JobSpec,
    pub(super) status: JobStatus,
    pub(super) completions: u32,
    pub(super) completed: IndexSet,
    pub(super) failed: IndexSet,
    pub(super) ending: Option<JobEnding>,
    pub(super) resumed_at: Option<Timestamp>,
}

impl IndexedJob {
    pub(super) fn read(job: &Object<'_>) -> Result<Self> {
        typed::expect_kind(job, "Job")?;
        if let Some(other) = job.api_version().filter(|it| !it.starts_with("batch/")) {
            return Err(bad_input(format!(
                "expected a Job of batch/v1, not of {}",
                abridged(other, 100)
            )));
        }
        let JobFields { spec, mut status } = typed::read(job.document().as_bytes(), "Job")?;
        if spec.completion_mode.as_deref() != Some("Indexed") {
            return Err(bad_input("the Job is not Indexed, so it has no indexes")
                .with_help("only a Job with `spec.completionMode: Indexed` has them"));
        }
        let completions = spec
            .completions
            .ok_or_else(|| bad_input("the Job is Indexed but has no `spec.completions`"))?;
        if let Some(policy) = &spec.pod_failure_policy {
            policy.check_size()?;
        }
        if let Some(policy) = &spec.success_policy {
            policy.check_size()?;
        }

        // A Job can be scaled down, and its status follows a moment later.
        let in_range = |set: Option<IndexSet>| set.unwrap_or_default().below(completions);
        let completed = in_range(status.completed_indexes.take());
        let failed = in_range(status.failed_indexes.take());
        if let Some(both) = completed
            .ranges()
            .find(|range| failed.count_within(range.clone()) > 0)
        {
            return Err(bad_input(format!(
                "`status.completedIndexes` and `status.failedIndexes` overlap within {}",
                IndexSet::from_ranges([both])
            )));
        }
        let resumed_at = status
            .conditions
            .find("Suspended", "False")
            .and_then(|condition| condition.last_transition_time);
        let ending = ending(&status);
        Ok(Self {
            spec,
            status,
            completions,
            completed,
            failed,
            ending,
            resumed_at,
        })
    }

    /// Whether the status has the index as completed or as failed.
    pub(super) fn lists(&self, index: u32) -> bool {
        self.completed.contains(index) || self.failed.contains(index)
    }

    /// Whether the controller has decided the outcome. Pods may still be terminating.
    pub(super) fn has_ended(&self) -> bool {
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

fn ending(status: &JobStatus) -> Option<JobEnding> {
    let holding = |type_| status.conditions.find(type_, "True");
    if let Some(failure) = holding("FailureTarget").or_else(|| holding("Failed")) {
        let reason = failure.reason.as_deref().unwrap_or("Failed");
        return Some(JobEnding {
            at: failure.last_transition_time,
            failure_reason: Some(reason.to_owned()),
        });
    }
    let success = holding("SuccessCriteriaMet").or_else(|| holding("Complete"))?;
    Some(JobEnding {
        at: success.last_transition_time,
        failure_reason: None,
    })
}
