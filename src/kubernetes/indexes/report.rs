//! The report on a whole Job.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::SystemTime;

use super::attempts::{self, Attempts};
use super::builder::IndexReportBuilder;
use super::cause::IndexCause;
use super::evidence::JobEvidence;
use super::index::{Index, IndexState, counted_failures};
use super::job::IndexedJob;
use super::pod::{self, Pod};
use super::{diagnosis, notes};
use crate::document::index_set::IndexSet;
use crate::document::json::Document;
use crate::error::Result;
use crate::kubernetes::causes::CauseRules;
use crate::kubernetes::objects::Object;
use crate::options::Options;

/// Where every index of an Indexed Job stands.
///
/// It serialises as `jobcond indexes -o json` prints it. `retryInSeconds` is null until
/// [`Report::as_of`] has given it the time.
///
/// ```
/// use jobcond::Document;
/// use jobcond::indexes::Report;
///
/// let job = br#"{
///     "metadata": {"name": "train"},
///     "spec": {"completionMode": "Indexed", "completions": 8, "backoffLimitPerIndex": 1},
///     "status": {"completedIndexes": "0-2,5", "failedIndexes": "3"}
/// }"#;
/// let report = Report::new(&Document::parse(job)?, None)?.as_of(std::time::SystemTime::now());
/// assert_eq!(report.name(), Some("train"));
///
/// let json = serde_json::to_value(&report)?;
/// assert_eq!(json["boundToFail"], "FailedIndexes");
/// assert_eq!(json["states"]["unknown"], "4,6,7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    namespace: Option<String>,
    name: Option<String>,
    has_ended: bool,
    has_pods: bool,
    states: IndexesByState,
    causes: Vec<IndexCause>,
}

/// A set for each state, at the position `state as usize`.
type IndexesByState = [IndexSet; IndexState::ALL.len()];

impl Report {
    /// Reports on a Job, with its Pods if they are at hand: a List of them, an array, or one.
    /// The Pods of other Jobs are passed over.
    ///
    /// Its [causes](Report::causes) are the built-in ones that need neither Events nor a clock.
    ///
    /// # Errors
    /// [`ErrorKind::Document`](crate::ErrorKind::Document) if the Job is not an Indexed Job, or a
    /// field of it or of a Pod is malformed.
    pub fn new(job: &Document<'_>, pods: Option<&Document<'_>>) -> Result<Self> {
        // By this clock nothing has lasted long.
        static RULES: LazyLock<CauseRules> = LazyLock::new(|| {
            CauseRules::builtin_with(&Options::new().clock(|| SystemTime::UNIX_EPOCH))
                .expect("the built-in rules compile, as a test shows")
        });

        let mut builder = IndexReportBuilder::new(Options::new().get_limits());
        builder.add_job(&Object::new(*job))?;
        if let Some(pods) = pods {
            builder.expect_pods();
            pod::each_in(pods, |pod| builder.add_pod(pod))?;
        }
        Ok(builder.build(&RULES).expect("the Job was added"))
    }

    pub(super) fn from_parts(
        job: &IndexedJob,
        pods: Option<&[Pod]>,
        evidence: &JobEvidence,
        rules: &CauseRules,
    ) -> Self {
        let mut report = Self::without_causes(job, pods);
        let (causes, error) =
            diagnosis::causes(&report, job, pods.unwrap_or_default(), evidence, rules);
        report.causes = causes;
        report
            .notes
            .extend(error.as_ref().map(notes::causes_missed));
        report
    }

    fn without_causes(job: &IndexedJob, pods: Option<&[Pod]>) -> Self {
        let has_pods = pods.is_some();
        let pods = pods.unwrap_or_default();
        let own: Vec<_> = pods.iter().filter(|pod| job.owns(pod)).collect();
        let attempts = by_index(job, &own);
        let shared_retry = attempts::shared_retry(&attempts);
        let details: Vec<_> = attempts
            .iter()
            .filter_map(|index| index.summary(job, shared_retry))
            .collect();
        let states = states(job, &details, has_pods);

        let bound_to_fail = if let Some(ending) = &job.ending {
            ending.failure_reason.as_deref()
        } else if attempts.iter().any(Attempts::fails_the_job) {
            Some("PodFailurePolicy")
        } else {
            limit_passed(job, &details, &states)
        };
        let notes = if has_pods {
            notes::with_pods(job, &details, &own, pods.len() - own.len())
        } else {
            notes::without_pods(job)
        };
        Self {
            completions: job.completions,
            completed: job.completed.clone(),
            failed: job.failed.clone(),
            backoff_limit_per_index: job.spec.backoff_limit_per_index,
            max_failed_indexes: job.spec.max_failed_indexes,
            bound_to_fail: bound_to_fail.map(str::to_owned),
            details,
            notes,
            namespace: job.metadata.namespace.clone(),
            name: job.metadata.name.clone(),
            has_ended: job.has_ended(),
            has_pods,
            states,
            causes: Vec::new(),
        }
    }

    /// Sets the time that [`Index::retry_in_seconds`] counts from. Nothing else depends on a clock.
    #[must_use]
    pub fn as_of(mut self, now: SystemTime) -> Self {
        for index in &mut self.details {
            index.retry_in_seconds = index.retry_at.map(|at| seconds_until(at, now));
        }
        self
    }

    /// The Job's `metadata.namespace`.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The Job's `metadata.name`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether the Job controller has decided the outcome, which is success unless
    /// [`Report::bound_to_fail`] has a reason. Pods may still be terminating.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether the report was given a list of Pods, even an empty one.
    pub fn has_pods(&self) -> bool {
        self.has_pods
    }

    /// Why indexes failed and what holds others up, by effect and then the most common first.
    pub fn causes(&self) -> &[IndexCause] {
        &self.causes
    }

    /// Every state, with the indexes in it.
    pub fn states(&self) -> impl Iterator<Item = (IndexState, &IndexSet)> {
        IndexState::ALL.into_iter().zip(&self.states)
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
    let succeeded = &states[IndexState::Succeeded as usize];
    let failed = &states[IndexState::Failed as usize];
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

fn by_index<'p>(job: &IndexedJob, pods: &[&'p Pod]) -> Vec<Attempts<'p>> {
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

fn states(job: &IndexedJob, details: &[Index], has_pods: bool) -> IndexesByState {
    let mut ranges = IndexState::ALL.map(|_| Vec::new());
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
    ranges.map(IndexSet::from_ranges)
}
