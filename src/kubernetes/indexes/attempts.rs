//! Works out what became of each Pod of an index, and from that where the index stands.

use std::time::SystemTime;

use jiff::{SignedDuration, Timestamp};

use super::index::{Action, Index, IndexState, PodFailure};
use super::job::IndexedJob;
use super::pods::JobPod;
use super::policy;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::pod::{Phase, Pod};
use crate::sort;

const FIRST_DELAY_SECONDS: i64 = 10;
const LONGEST_DELAY_SECONDS: i64 = 600;

#[derive(Debug)]
enum PodOutcome {
    Active,
    Succeeded,
    Failed(PodFailure),
    /// The controller deleted it, because the Job ended, was suspended or was scaled down.
    /// So too is a Pod that a watch has seen go with no sign of a failure.
    Stopped,
}

/// One Pod of an index, and what became of it.
pub(super) struct Attempt<'p> {
    pub(super) record: &'p Record,
    pub(super) pod: &'p Pod,
    outcome: PodOutcome,
}

impl Attempt<'_> {
    fn failure(&self) -> Option<&PodFailure> {
        match &self.outcome {
            PodOutcome::Failed(failure) => Some(failure),
            PodOutcome::Active | PodOutcome::Succeeded | PodOutcome::Stopped => None,
        }
    }

    /// The time that the controller measures a retry delay from.
    fn finished_at(&self) -> Option<Timestamp> {
        let pod = self.pod;
        pod.containers_finished_at()
            .or_else(|| {
                pod.status
                    .conditions
                    .find("Ready", "False")?
                    .last_transition_time
            })
            .or(pod.deletion)
            .or(self.record.created)
    }

    fn has_succeeded(&self) -> bool {
        matches!(self.outcome, PodOutcome::Succeeded)
    }
}

/// Times are in whole seconds, so ties are common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AttemptOrder<'p> {
    created: Option<Timestamp>,
    earlier_attempts: u32,
    /// The controller lets go of a Pod once it has replaced it.
    is_tracked: bool,
    /// So that the order of the input doesn't matter.
    name: &'p str,
}

#[derive(Default)]
struct FailureCounts {
    counted: u32,
    ignored: u32,
}

/// The Pods of one index, oldest first. There is at least one.
pub(super) struct Attempts<'p> {
    index: u32,
    attempts: Vec<Attempt<'p>>,
}

impl<'p> Attempts<'p> {
    pub(super) fn new(job: &IndexedJob, index: u32, mut pods: Vec<&'p JobPod<'p>>) -> Self {
        sort::by_key(&mut pods, |JobPod { record, pod }| AttemptOrder {
            created: record.created,
            earlier_attempts: pod.earlier_attempts(),
            is_tracked: pod.is_tracked(),
            name: &record.reference.name,
        });
        let attempts = pods.iter().enumerate().map(|(position, &own)| {
            let next = pods.get(position + 1).map(|next| &*next.pod);
            Attempt {
                record: own.record,
                pod: &own.pod,
                outcome: outcome(job, index, own, next),
            }
        });
        let attempts = attempts.collect();
        Self { index, attempts }
    }

    pub(super) fn newest(&self) -> &Attempt<'p> {
        self.attempts.last().expect("an index has a Pod")
    }

    pub(super) fn last_failed(&self) -> Option<&Attempt<'p>> {
        self.attempts.iter().rfind(|it| it.failure().is_some())
    }

    pub(super) fn fails_the_job(&self) -> bool {
        self.attempts
            .iter()
            .filter_map(Attempt::failure)
            .any(|failure| failure.action() == Action::FailJob)
    }

    fn failure_counts(&self) -> FailureCounts {
        let mut counts = FailureCounts::default();
        for attempt in &self.attempts {
            // Annotations remember the Pods that are gone.
            counts.counted = counts.counted.max(attempt.pod.earlier_failures());
            counts.ignored = counts.ignored.max(attempt.pod.earlier_ignored_failures());
            match attempt.failure().map(PodFailure::action) {
                Some(Action::Ignore) => counts.ignored = counts.ignored.saturating_add(1),
                Some(Action::Count | Action::FailIndex | Action::FailJob) => {
                    counts.counted = counts.counted.saturating_add(1);
                }
                None => {}
            }
        }
        counts
    }

    /// `shared_retry` is the end of the delay in a Job without a per-index limit.
    pub(super) fn summary(&self, job: &IndexedJob, shared_retry: Option<Timestamp>) -> Index {
        let newest = self.newest();
        let pod = newest.pod;
        let limit = job.spec.backoff_limit_per_index;
        let state = self.state(job, newest);
        let retry_at = if state != IndexState::WaitingToRetry || job.spec.suspend {
            None
        } else if limit.is_some() {
            newest
                .finished_at()
                .and_then(|at| after_delay(at, pod.earlier_attempts()))
        } else {
            shared_retry
        };
        let counts = self.failure_counts();
        Index {
            index: self.index,
            state,
            failures: counts.counted,
            ignored_failures: counts.ignored,
            restarts: pod.restarts(),
            retries_left: limit.and_then(|limit| retries_left(state, limit, pod)),
            retry_at: retry_at.and_then(|at| SystemTime::try_from(at).ok()),
            pod: newest.record.reference.name.to_string(),
            last_failure: self.last_failed().and_then(Attempt::failure).cloned(),
            retry_in_seconds: None,
        }
    }

    /// The Job's own lists are final. Beyond them the Pods are believed, as the status may lag.
    fn state(&self, job: &IndexedJob, newest: &Attempt<'_>) -> IndexState {
        if job.completed.contains(self.index) {
            return IndexState::Succeeded;
        }
        if job.failed.contains(self.index) {
            return IndexState::Failed;
        }
        if self.attempts.iter().any(Attempt::has_succeeded) {
            return IndexState::Succeeded;
        }
        if fails_the_index(job, newest) {
            return IndexState::Failed;
        }
        if job.has_ended() || self.fails_the_job() {
            return IndexState::Stopped;
        }
        match newest.outcome {
            PodOutcome::Failed(_) => IndexState::WaitingToRetry,
            PodOutcome::Active if newest.pod.status.phase == Phase::Pending => IndexState::Pending,
            PodOutcome::Active => IndexState::Running,
            PodOutcome::Succeeded => IndexState::Succeeded,
            PodOutcome::Stopped => IndexState::NotStarted,
        }
    }
}

/// Only a Job with a per-index limit has failed indexes.
fn fails_the_index(job: &IndexedJob, attempt: &Attempt<'_>) -> bool {
    let (Some(limit), Some(failure)) = (job.spec.backoff_limit_per_index, attempt.failure()) else {
        return false;
    };
    match failure.action() {
        Action::FailIndex => true,
        Action::Count => attempt.pod.earlier_failures() >= limit,
        Action::FailJob | Action::Ignore => false,
    }
}

fn retries_left(state: IndexState, limit: u32, newest: &Pod) -> Option<u32> {
    match state {
        IndexState::Succeeded => None,
        IndexState::Failed | IndexState::Stopped => Some(0),
        IndexState::Running
        | IndexState::Pending
        | IndexState::WaitingToRetry
        | IndexState::NotStarted
        | IndexState::Unknown => Some(limit.saturating_sub(newest.earlier_failures())),
    }
}

/// `next` is the Pod of the same index that came after it.
fn outcome(job: &IndexedJob, index: u32, own: &JobPod<'_>, next: Option<&Pod>) -> PodOutcome {
    let JobPod { record, pod } = own;
    let phase = pod.status.phase;
    let interrupted_at = pod.interrupted_at();
    if phase == Phase::Succeeded {
        // A Pod may exit with 0 when it is told to stop, which is a success only if it is counted.
        let is_counted = pod.is_tracked() || (next.is_none() && job.completed.contains(index));
        if interrupted_at.is_none() || is_counted {
            return PodOutcome::Succeeded;
        }
    }
    if interrupted_at.is_some_and(|at| was_stopped(job, index, pod, next, at)) {
        return PodOutcome::Stopped;
    }
    let is_awaited = job.awaits_deleted_pods() && !pod.is_gone;
    if phase == Phase::Failed || (interrupted_at.is_some() && !is_awaited) {
        let policy = job.spec.pod_failure_policy.as_ref();
        return PodOutcome::Failed(policy::describe_failure(
            policy,
            &record.reference.name,
            pod,
        ));
    }
    if pod.is_gone {
        PodOutcome::Stopped
    } else {
        PodOutcome::Active
    }
}

/// Whether it was the controller that deleted a running Pod. Nothing on the Pod says who did.
fn was_stopped(
    job: &IndexedJob,
    index: u32,
    pod: &Pod,
    next: Option<&Pod>,
    deleted_at: Timestamp,
) -> bool {
    let has_limit = job.spec.backoff_limit_per_index.is_some();
    if has_limit && let Some(next) = next {
        // A failure would have raised the count that its replacement carries.
        return next.earlier_attempts() <= pod.earlier_attempts();
    }
    if job.failed.contains(index) || pod.disruption().is_some() {
        return false;
    }
    if let Some(ending) = &job.ending {
        return next.is_none() && ending.at.is_none_or(|ended_at| deleted_at >= ended_at);
    }
    // The controller lets go of a Pod before it deletes one from a Job that goes on. It holds on
    // to any other until it is counted, which under a per-index limit takes a replacement.
    if pod.is_tracked() {
        return false;
    }
    let has_resumed_since = job
        .resumed_at
        .is_some_and(|resumed_at| deleted_at <= resumed_at);
    has_limit || job.recorded_failures() == 0 || job.spec.suspend || has_resumed_since
}

/// Without a per-index limit all indexes share one delay, which any success resets.
pub(super) fn shared_retry(all: &[Attempts<'_>]) -> Option<Timestamp> {
    let mut last_success = None;
    let mut failure_times = Vec::new();
    for attempt in all.iter().flat_map(|index| &index.attempts) {
        match attempt.outcome {
            PodOutcome::Succeeded => last_success = last_success.max(attempt.finished_at()),
            PodOutcome::Failed(_) => failure_times.extend(attempt.finished_at()),
            PodOutcome::Active | PodOutcome::Stopped => {}
        }
    }
    failure_times.retain(|&at| Some(at) > last_success);
    let Some(&last_failure) = failure_times.iter().max() else {
        return last_success;
    };
    let earlier_attempts = u32::try_from(failure_times.len() - 1).unwrap_or(u32::MAX);
    after_delay(last_failure, earlier_attempts)
}

/// The delay doubles with each attempt, up to a cap.
fn after_delay(failed_at: Timestamp, earlier_attempts: u32) -> Option<Timestamp> {
    let seconds = (FIRST_DELAY_SECONDS << earlier_attempts.min(16)).min(LONGEST_DELAY_SECONDS);
    failed_at
        .checked_add(SignedDuration::from_secs(seconds))
        .ok()
}
