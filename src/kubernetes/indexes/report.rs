//! The report on a whole Job.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;
use strum::VariantArray;

use super::attempts::{self, Attempts};
use super::cause::IndexCause;
use super::grouping::Grouping;
use super::index::{Index, IndexState, counted_failures};
use super::job::IndexedJob;
use super::notes;
use super::pods::{self, JobPod, PodListing};
use crate::document::index_set::IndexSet;
use crate::document::json::Document;
use crate::error::Result;
use crate::kubernetes::causes::Evidence;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::diagnosis::warning::causes_missed;
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::RuleSet;
use crate::options::at_time;

/// Where every index of an Indexed Job stands.
///
/// It serialises as `jobcond indexes -o json` prints it. `retryInSeconds` is null until
/// [`Report::as_of`] has given it the time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The Job's `metadata.namespace`.
    pub namespace: Option<String>,
    /// The Job's `metadata.name`.
    pub name: Option<String>,
    /// The number of indexes.
    pub completions: u32,
    /// The Job's own `status.completedIndexes`, which may lag behind its Pods.
    pub completed: IndexSet,
    /// The Job's own `status.failedIndexes`, which may lag behind its Pods.
    pub failed: IndexSet,
    /// By index. It is `None` without Pods, where an empty map would claim that nothing failed.
    failures: Option<BTreeMap<u32, u32>>,
    /// The Job's `spec.backoffLimitPerIndex`.
    pub backoff_limit_per_index: Option<u32>,
    /// The Job's `spec.maxFailedIndexes`.
    pub max_failed_indexes: Option<u32>,
    /// If the Job has failed or can no longer succeed, the reason that it gave or would give as
    /// things stand, such as `FailedIndexes`.
    pub bound_to_fail: Option<String>,
    states: IndexesByState,
    /// The indexes that have a Pod, ascending.
    #[serde(rename = "indexes")]
    pub details: Vec<Index>,
    /// Sentences on what the input can't show, and where it disagrees with itself.
    pub notes: Vec<String>,
    causes: Vec<IndexCause>,
    #[serde(skip)]
    may_lack_causes: bool,
    /// Whether the Job controller has decided the outcome, which is success unless
    /// [`Report::bound_to_fail`] has a reason. Pods may still be terminating.
    #[serde(skip)]
    pub has_ended: bool,
}

/// It has every state.
type IndexesByState = BTreeMap<IndexState, IndexSet>;

impl Report {
    /// Reports on a Job, with its Pods if they are at hand: a List of them, an array, or one.
    /// The Pods of other Jobs are passed over.
    ///
    /// Its [causes](Report::causes) are the built-in ones that need neither Events nor a clock.
    ///
    /// # Errors
    /// [`ErrorKind::Document`](crate::ErrorKind::Document) if the Job is not an Indexed Job, a field of
    /// it or of one of its Pods is malformed, or it has no uid and the Pods are of several Jobs of its name.
    pub fn new(job: &Document<'_>, pods: Option<&Document<'_>>) -> Result<Self> {
        let (evidence, listing) = match pods {
            Some(pods) => (pods::evidence_of(pods)?, PodListing::Complete),
            None => (Evidence::new(), PodListing::IfAny),
        };
        let (job, rules) = (Object::new(*job), RuleSet::builtin());
        // By this clock nothing has lasted long.
        at_time(SystemTime::UNIX_EPOCH, || {
            Self::build(&job, &evidence, listing, &rules)
        })
    }

    /// Reports on a Job, with the Pods and Events that the evidence has of it. The Job itself needn't
    /// be there. Once the evidence is indexed, the time this takes doesn't grow with other Jobs' Pods.
    ///
    /// The rules read `now` in place of their clock, and the report is [as of](Report::as_of) then.
    ///
    /// # Errors
    /// As [`Report::new`].
    pub fn from_evidence(
        job: &Object<'_>,
        evidence: &Evidence,
        listing: PodListing,
        rules: &RuleSet,
        now: SystemTime,
    ) -> Result<Self> {
        let report = at_time(now, || Self::build(job, evidence, listing, rules))?;
        Ok(report.as_of(now))
    }

    fn build(
        job: &Object<'_>,
        evidence: &Evidence,
        listing: PodListing,
        rules: &RuleSet,
    ) -> Result<Self> {
        let (object, job) = (job, IndexedJob::read(job)?);
        let record = Record::read(&object.clone().with_default_type("batch/v1", "Job"));
        let own = pods::of_job(&record, evidence)?;
        let has_pods = listing == PodListing::Complete || evidence.pod_count() > 0;

        let attempts = by_index(&job, &own);
        let shared_retry = attempts::shared_retry(&attempts);
        let details: Vec<_> = attempts
            .iter()
            .map(|index| index.summary(&job, shared_retry))
            .collect();
        let states = states(&job, &details, has_pods);
        let bound_to_fail = if let Some(ending) = &job.ending {
            ending.failure_reason.as_deref()
        } else if attempts.iter().any(Attempts::fails_the_job) {
            Some("PodFailurePolicy")
        } else {
            limit_passed(&job, &details, &states)
        };
        let notes = if has_pods {
            notes::with_pods(&job, &details, &own, evidence.pod_count() - own.len())
        } else {
            notes::without_pods(&job)
        };
        let mut report = Self {
            namespace: object.namespace().map(str::to_owned),
            name: object.name().map(str::to_owned),
            completions: job.completions,
            completed: job.completed.clone(),
            failed: job.failed.clone(),
            failures: has_pods.then(|| failures_by_index(&details)),
            backoff_limit_per_index: job.spec.backoff_limit_per_index,
            max_failed_indexes: job.spec.max_failed_indexes,
            bound_to_fail: bound_to_fail.map(str::to_owned),
            states,
            details,
            notes,
            causes: Vec::new(),
            may_lack_causes: false,
            has_ended: job.has_ended(),
        };

        let mut grouping = Grouping::new(evidence, rules);
        for (index, attempts) in report.details.iter().zip(&attempts) {
            grouping.add_index(index, attempts);
        }
        grouping.add_job(&report, &job, &record);
        let (causes, error) = grouping.finish();
        report.causes = causes;
        if let Some(error) = error {
            report.note_missing_evidence(error.message());
        }
        Ok(report)
    }

    /// Sets the time that [`Index::retry_in_seconds`] counts from.
    #[must_use]
    pub fn as_of(mut self, now: SystemTime) -> Self {
        for index in &mut self.details {
            index.retry_in_seconds = index.retry_at.map(|at| seconds_until(at, now));
        }
        self
    }

    /// Whether the report was given a list of Pods, even an empty one.
    pub fn has_pods(&self) -> bool {
        self.failures.is_some()
    }

    /// Why indexes failed and what holds others up, by effect and then the most common first.
    pub fn causes(&self) -> &[IndexCause] {
        &self.causes
    }

    /// The indexes of those [causes](Report::causes) that pass the test.
    pub fn indexes_with(&self, is_wanted: impl Fn(&IndexCause) -> bool) -> IndexSet {
        let causes = self.causes.iter().filter(|cause| is_wanted(cause));
        IndexSet::from_ranges(causes.flat_map(|cause| cause.indexes.ranges()))
    }

    /// Whether an error hid evidence, so that an index may have a cause that isn't given. A note says which.
    pub fn may_lack_causes(&self) -> bool {
        self.may_lack_causes
    }

    /// Notes evidence that could not be had, as in `can't see Events`.
    pub fn note_missing_evidence(&mut self, reason: &str) {
        self.may_lack_causes = true;
        self.notes.push(causes_missed(reason));
    }

    /// Every state, with the indexes in it.
    pub fn states(&self) -> impl Iterator<Item = (IndexState, &IndexSet)> {
        self.states.iter().map(|(&state, indexes)| (state, indexes))
    }

    /// The indexes in a state, by the Job and its Pods together. Each index is in exactly one.
    pub fn indexes_in(&self, state: IndexState) -> &IndexSet {
        &self.states[&state]
    }

    /// The state of an index, or `None` if the Job has no such index.
    pub fn state_of(&self, index: u32) -> Option<IndexState> {
        IndexState::VARIANTS
            .iter()
            .copied()
            .find(|&state| self.indexes_in(state).contains(index))
    }
}

/// Rounded up.
fn seconds_until(time: SystemTime, now: SystemTime) -> u64 {
    let left = time.duration_since(now).unwrap_or_default();
    if left.subsec_nanos() > 0 {
        left.as_secs() + 1
    } else {
        left.as_secs()
    }
}

/// The reason for failure that the controller has yet to give, in the order that it tests them.
fn limit_passed(
    job: &IndexedJob,
    details: &[Index],
    states: &IndexesByState,
) -> Option<&'static str> {
    let succeeded = &states[&IndexState::Succeeded];
    let failed = &states[&IndexState::Failed];
    let exceeds = |count: u64, limit: Option<u32>| limit.is_some_and(|limit| count > limit.into());
    let failures = counted_failures(details).max(job.recorded_failures());
    if exceeds(failures, job.spec.backoff_limit) {
        return Some("BackoffLimitExceeded");
    }
    if exceeds(failed.len(), job.spec.max_failed_indexes) {
        return Some("MaxFailedIndexesExceeded");
    }
    if failed.is_empty() {
        return None;
    }
    // The Job fails when its last index ends, before the success policy is looked at. So a rule
    // has to be met while some index is still unfinished.
    let policy = job.spec.success_policy.as_ref();
    match policy.and_then(|policy| policy.fewest_successes(job.completions, succeeded, failed)) {
        Some(successes) if successes + failed.len() < u64::from(job.completions) => None,
        _ => Some("FailedIndexes"),
    }
}

fn by_index<'p>(job: &IndexedJob, pods: &'p [JobPod<'p>]) -> Vec<Attempts<'p>> {
    let mut indexes = BTreeMap::<u32, Vec<_>>::new();
    for own in pods {
        if let Some(index) = own.pod.index().filter(|&index| index < job.completions) {
            indexes.entry(index).or_default().push(own);
        }
    }
    indexes
        .into_iter()
        .map(|(index, pods)| Attempts::new(job, index, pods))
        .collect()
}

fn failures_by_index(details: &[Index]) -> BTreeMap<u32, u32> {
    let failed = details.iter().filter(|index| index.failures > 0);
    failed.map(|index| (index.index, index.failures)).collect()
}

fn states(job: &IndexedJob, details: &[Index], has_pods: bool) -> IndexesByState {
    let mut ranges = vec![Vec::new(); IndexState::VARIANTS.len()];
    ranges[IndexState::Succeeded as usize].extend(job.completed.ranges());
    ranges[IndexState::Failed as usize].extend(job.failed.ranges());
    for index in details {
        ranges[index.state as usize].push(index.index..=index.index);
    }
    let rest = IndexSet::from_ranges(ranges.iter().flatten().cloned()).complement(job.completions);
    let state_of_rest = match job.ending {
        Some(_) => IndexState::Stopped,
        // A Job with active Pods of which none is in the list was given the wrong list.
        None if !has_pods || (details.is_empty() && job.status.active > 0) => IndexState::Unknown,
        None => IndexState::NotStarted,
    };
    ranges[state_of_rest as usize].extend(rest.ranges());
    let sets = ranges.into_iter().map(IndexSet::from_ranges);
    IndexState::VARIANTS.iter().copied().zip(sets).collect()
}
