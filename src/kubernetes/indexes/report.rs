//! The report on a whole Job.

use std::collections::BTreeMap;

use super::attempts::{self, Attempts};
use super::{Index, IndexSet, IndexState, Job, Pod, notes};
use crate::document::json::Document;
use crate::error::Result;

/// Where every index of an Indexed Job stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of indexes.
    pub completions: u32,
    /// The Job's own `status.completedIndexes`, which may lag behind its Pods.
    pub completed: IndexSet,
    /// The Job's own `status.failedIndexes`, which may lag behind its Pods.
    pub failed: IndexSet,
    /// The Job's `spec.backoffLimitPerIndex`.
    pub backoff_limit_per_index: Option<u32>,
    /// The Job's `spec.maxFailedIndexes`.
    pub max_failed_indexes: Option<u32>,
    /// If the Job has failed or can no longer succeed, the reason that it gave or would give as
    /// things stand, such as `FailedIndexes`.
    pub bound_to_fail: Option<String>,
    /// The indexes that have a Pod, ascending.
    pub details: Vec<Index>,
    /// Sentences on what the input can't show, and where it disagrees with itself.
    pub notes: Vec<String>,
    /// Indexed by [`IndexState`].
    states: [IndexSet; IndexState::ALL.len()],
}

impl Report {
    /// Reports on a Job, with its Pods if they are at hand: a List of them, an array, or one.
    /// The Pods of other Jobs are passed over.
    ///
    /// # Errors
    /// [`ErrorKind::Document`](crate::ErrorKind::Document) if the Job is not an Indexed Job, or a
    /// field of it or of a Pod is malformed.
    pub fn new(job: &Document<'_>, pods: Option<&Document<'_>>) -> Result<Self> {
        let job = Job::read(job)?;
        Ok(Self::of(
            &job,
            pods.map(Pod::read_all).transpose()?.as_deref(),
        ))
    }

    pub(crate) fn of(job: &Job, pods: Option<&[Pod]>) -> Self {
        let (own, others): (Vec<_>, Vec<_>) = pods
            .into_iter()
            .flatten()
            .partition(|pod| pod.belongs_to(job));
        let attempts = by_index(job, &own);
        let shared_retry = attempts::shared_retry(&attempts);
        let details: Vec<_> = attempts
            .iter()
            .filter_map(|index| index.summary(job, shared_retry))
            .collect();
        let mut report = Self {
            completions: job.completions,
            completed: job.completed.clone(),
            failed: job.failed.clone(),
            backoff_limit_per_index: job.spec.backoff_limit_per_index,
            max_failed_indexes: job.spec.max_failed_indexes,
            bound_to_fail: None,
            states: states(job, &details, pods.is_some()),
            details,
            notes: Vec::new(),
        };
        report.bound_to_fail = match &job.ending {
            Some(ending) => ending.failure_reason.clone(),
            None if attempts.iter().any(Attempts::fails_the_job) => {
                Some("PodFailurePolicy".to_owned())
            }
            None => report.limit_passed(job).map(str::to_owned),
        };
        report.notes = match pods {
            Some(_) => notes::with_pods(job, &report, &own, others.len()),
            None => notes::without_pods(job),
        };
        report
    }

    /// The indexes in a state, by the Job and its Pods together. Each index is in exactly one.
    pub fn indexes_in(&self, state: IndexState) -> &IndexSet {
        &self.states[state as usize]
    }

    /// The state of an index, or `None` if the Job has no such index.
    pub fn state_of(&self, index: u32) -> Option<IndexState> {
        IndexState::ALL
            .into_iter()
            .find(|&state| self.indexes_in(state).contains(index))
    }

    pub(super) fn counted_failures(&self) -> u64 {
        self.details
            .iter()
            .map(|index| u64::from(index.failures))
            .sum()
    }

    /// The reason for failure that the controller has yet to give, in the order that it tests them.
    fn limit_passed(&self, job: &Job) -> Option<&'static str> {
        let failed = self.indexes_in(IndexState::Failed);
        let failures = self.counted_failures().max(job.recorded_failures());
        let exceeds =
            |count: u64, limit: Option<u32>| limit.is_some_and(|limit| count > limit.into());
        let may_succeed_anyway = || {
            job.spec
                .success_policy
                .as_ref()
                .is_some_and(|policy| policy.can_be_met(job.completions, failed))
        };
        if exceeds(failures, job.spec.backoff_limit) {
            Some("BackoffLimitExceeded")
        } else if exceeds(failed.len(), job.spec.max_failed_indexes) {
            Some("MaxFailedIndexesExceeded")
        } else {
            (!failed.is_empty() && !may_succeed_anyway()).then_some("FailedIndexes")
        }
    }
}

fn by_index<'p>(job: &Job, pods: &[&'p Pod]) -> Vec<Attempts<'p>> {
    let mut indexes: BTreeMap<u32, BTreeMap<&str, &Pod>> = BTreeMap::new();
    for pod in pods {
        if let Some(index) = pod.index().filter(|&index| index < job.completions) {
            // A recorded watch shows a Pod many times, and the last is the newest.
            indexes
                .entry(index)
                .or_default()
                .insert(&pod.metadata.name, pod);
        }
    }
    indexes
        .into_iter()
        .map(|(index, pods)| Attempts::new(job, index, pods.into_values().collect()))
        .collect()
}

fn states(job: &Job, details: &[Index], has_pods: bool) -> [IndexSet; IndexState::ALL.len()] {
    let mut ranges = IndexState::ALL.map(|_| Vec::new());
    ranges[IndexState::Succeeded as usize].extend(job.completed.ranges());
    ranges[IndexState::Failed as usize].extend(job.failed.ranges());
    details
        .iter()
        .for_each(|index| ranges[index.state as usize].push(index.index..=index.index));
    let rest = IndexSet::from_ranges(ranges.iter().flatten().cloned()).complement(job.completions);
    let state_of_rest = match job.ending {
        Some(_) => IndexState::Stopped,
        // A Job with active Pods of which none is in the list was given the wrong list.
        None if !has_pods || (details.is_empty() && job.status.active > 0) => IndexState::Unknown,
        None => IndexState::NotStarted,
    };
    ranges[state_of_rest as usize].extend(rest.ranges());
    ranges.map(IndexSet::from_ranges)
}
