//! Works out what became of each Pod of an index, and from that where the index stands.

use std::time::SystemTime;

use jiff::{SignedDuration, Timestamp};

use super::pod::Phase;
use super::{Action, Index, IndexState, Job, Pod, PodFailure, policy, read};

const FIRST_DELAY_SECONDS: i64 = 10;
const LONGEST_DELAY_SECONDS: i64 = 600;

#[derive(Debug)]
enum Outcome {
    Active,
    Succeeded,
    Failed(PodFailure),
    /// The controller deleted it, because the Job ended, was suspended or was scaled down.
    Stopped,
}

/// The Pods of one index, oldest first. There is at least one.
pub(super) struct Attempts<'p> {
    index: u32,
    pods: Vec<(&'p Pod, Outcome)>,
}

impl<'p> Attempts<'p> {
    pub(super) fn new(job: &Job, index: u32, mut pods: Vec<&'p Pod>) -> Self {
        pods.sort_by_key(|pod| {
            (
                pod.metadata.creation_timestamp,
                pod.earlier_attempts(),
                pod.is_tracked(),
            )
        });
        let outcomes = pods.iter().enumerate().map(|(position, &pod)| {
            let next = pods.get(position + 1).copied();
            (pod, outcome(job, index, pod, next))
        });
        Self {
            index,
            pods: outcomes.collect(),
        }
    }

    fn failures(&self) -> impl DoubleEndedIterator<Item = (&'p Pod, &PodFailure)> {
        self.pods.iter().filter_map(|(pod, outcome)| match outcome {
            Outcome::Failed(failure) => Some((*pod, failure)),
            _ => None,
        })
    }

    fn successes(&self) -> impl Iterator<Item = &'p Pod> {
        self.pods
            .iter()
            .filter(|(_, outcome)| matches!(outcome, Outcome::Succeeded))
            .map(|(pod, _)| *pod)
    }

    pub(super) fn fails_the_job(&self) -> bool {
        self.failures()
            .any(|(_, failure)| action(failure) == Action::FailJob)
    }

    /// The counted or the ignored failures. Annotations remember the Pods that are gone.
    fn total(&self, ignored: bool) -> u32 {
        self.pods.iter().fold(0, |total: u32, (pod, outcome)| {
            let earlier = if ignored { pod.earlier_ignored_failures() } else { pod.earlier_failures() };
            let adds = matches!(outcome, Outcome::Failed(how) if (action(how) == Action::Ignore) == ignored);
            total.max(earlier).saturating_add(adds.into())
        })
    }

    /// `shared_retry` is the end of the delay in a Job without a per-index limit.
    pub(super) fn summary(&self, job: &Job, shared_retry: Option<Timestamp>) -> Option<Index> {
        let (newest, outcome) = self.pods.last()?;
        let limit = job.spec.backoff_limit_per_index;
        let state = self.state(job, newest, outcome);
        let retries_left = match state {
            IndexState::Succeeded => None,
            IndexState::Failed | IndexState::Stopped => limit.map(|_| 0),
            _ => limit.map(|limit| limit.saturating_sub(newest.earlier_failures())),
        };
        let retry_at = match limit {
            _ if state != IndexState::WaitingToRetry || job.spec.suspend => None,
            Some(_) => newest
                .finished_at()
                .and_then(|at| after_delay(at, newest.earlier_attempts())),
            None => shared_retry,
        };
        Some(Index {
            index: self.index,
            state,
            failures: self.total(false),
            ignored_failures: self.total(true),
            restarts: newest.containers().fold(0, |sum, container| {
                container.restart_count.saturating_add(sum)
            }),
            retries_left,
            retry_at: retry_at.and_then(|at| SystemTime::try_from(at).ok()),
            pod: newest.metadata.name.clone(),
            last_failure: self
                .failures()
                .next_back()
                .map(|(_, failure)| failure.clone()),
        })
    }

    /// The Job's own lists are final. Beyond them the Pods are believed, as the status may lag.
    fn state(&self, job: &Job, newest: &Pod, outcome: &Outcome) -> IndexState {
        let ends_index = |failure| {
            job.spec
                .backoff_limit_per_index
                .is_some_and(|limit| match action(failure) {
                    Action::FailIndex => true,
                    Action::Count => newest.earlier_failures() >= limit,
                    Action::FailJob | Action::Ignore => false,
                })
        };
        match outcome {
            _ if job.completed.contains(self.index) => IndexState::Succeeded,
            _ if job.failed.contains(self.index) => IndexState::Failed,
            _ if self.successes().next().is_some() => IndexState::Succeeded,
            Outcome::Failed(failure) if ends_index(failure) => IndexState::Failed,
            _ if job.has_ended() || self.fails_the_job() => IndexState::Stopped,
            Outcome::Failed(_) => IndexState::WaitingToRetry,
            Outcome::Active if newest.status.phase == Phase::Pending => IndexState::Pending,
            Outcome::Active => IndexState::Running,
            Outcome::Succeeded => IndexState::Succeeded,
            Outcome::Stopped => IndexState::NotStarted,
        }
    }
}

fn action(failure: &PodFailure) -> Action {
    failure.rule.map_or(Action::Count, |rule| rule.action)
}

fn outcome(job: &Job, index: u32, pod: &Pod, next: Option<&Pod>) -> Outcome {
    let failed = || Outcome::Failed(policy::explain(job.spec.pod_failure_policy.as_ref(), pod));
    match (pod.status.phase, pod.interrupted_at()) {
        (Phase::Succeeded, None) => Outcome::Succeeded,
        (Phase::Succeeded, _)
            if pod.is_tracked() || (next.is_none() && job.completed.contains(index)) =>
        {
            Outcome::Succeeded
        }
        (_, Some(at)) if was_stopped(job, index, pod, next, at) => Outcome::Stopped,
        (Phase::Failed, _) => failed(),
        (_, Some(_)) if !job.awaits_deleted_pods() => failed(),
        _ => Outcome::Active,
    }
}

/// Whether it was the controller that deleted a running Pod. Nothing on the Pod says who did.
fn was_stopped(
    job: &Job,
    index: u32,
    pod: &Pod,
    next: Option<&Pod>,
    deleted_at: Timestamp,
) -> bool {
    let has_limit = job.spec.backoff_limit_per_index.is_some();
    if let Some(next) = next.filter(|_| has_limit) {
        return next.earlier_attempts() <= pod.earlier_attempts();
    }
    let was_evicted = read::condition(&pod.status.conditions, "DisruptionTarget", "True").is_some();
    if job.failed.contains(index) || was_evicted {
        return false;
    }
    if let Some(ending) = &job.ending {
        return next.is_none() && ending.at.is_none_or(|ended_at| deleted_at >= ended_at);
    }
    // The controller lets go of a Pod before it deletes one from a Job that goes on. It holds on
    // to any other until it is counted, which under a per-index limit takes a replacement.
    !pod.is_tracked()
        && (has_limit
            || job.recorded_failures() == 0
            || job.spec.suspend
            || job
                .resumed_at
                .is_some_and(|resumed_at| deleted_at <= resumed_at))
}

/// Without a per-index limit all indexes share one delay, which any success resets.
pub(super) fn shared_retry(all: &[Attempts<'_>]) -> Option<Timestamp> {
    let last_success = all
        .iter()
        .flat_map(Attempts::successes)
        .filter_map(Pod::finished_at)
        .max();
    let failures = all
        .iter()
        .flat_map(Attempts::failures)
        .filter_map(|(pod, _)| pod.finished_at());
    let since: Vec<_> = failures.filter(|&at| Some(at) > last_success).collect();
    match since.iter().max() {
        Some(&last) => after_delay(last, u32::try_from(since.len() - 1).unwrap_or(u32::MAX)),
        None => last_success,
    }
}

fn after_delay(failed_at: Timestamp, earlier_attempts: u32) -> Option<Timestamp> {
    let seconds = (FIRST_DELAY_SECONDS << earlier_attempts.min(16)).min(LONGEST_DELAY_SECONDS);
    failed_at
        .checked_add(SignedDuration::from_secs(seconds))
        .ok()
}
