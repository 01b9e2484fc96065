//! Asks the rules of causes about a Job and each of its Pods, and groups the indexes by the answers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use super::attempts::Attempts;
use super::cause::{Effect, IndexCause};
use super::index::{Index, IndexState};
use super::job::IndexedJob;
use super::notes;
use super::report::Report;
use crate::document::index_set::IndexSet;
use crate::error::Error;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::pod::Phase;
use crate::kubernetes::causes::{Cause, Evidence, FailedRun, Inquiry, Outlook};
use crate::kubernetes::verdict::RuleSet;
use crate::sort;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GroupKey {
    effect: Effect,
    cause: Option<String>,
    exit_code: Option<i64>,
}

struct Group {
    message: Option<String>,
    failed_run: Option<(FailedRun, String)>,
    ranges: Vec<RangeInclusive<u32>>,
}

pub(super) struct Grouping<'a> {
    evidence: &'a Evidence,
    rules: &'a RuleSet,
    groups: BTreeMap<GroupKey, Group>,
    first_error: Option<Error>,
}

impl<'a> Grouping<'a> {
    pub(super) fn new(evidence: &'a Evidence, rules: &'a RuleSet) -> Self {
        Self {
            evidence,
            rules,
            groups: BTreeMap::new(),
            first_error: evidence.overflow.clone(),
        }
    }

    /// The causes by effect, then the most common first; and the first error, if some were not found.
    pub(super) fn finish(self) -> (Vec<IndexCause>, Option<Error>) {
        let causes = self.groups.into_iter().map(|(key, group)| IndexCause {
            cause: key.cause,
            effect: key.effect,
            exit_code: key.exit_code,
            indexes: IndexSet::from_ranges(group.ranges),
            message: group.message,
            failed_run: group.failed_run,
        });
        let mut causes: Vec<_> = causes.collect();
        causes.retain(|it| it.cause.is_some() || !it.indexes.is_empty());
        // The sort is stable, so the later key comes first.
        sort::by_key(&mut causes, |it| Reverse(it.indexes.len()));
        sort::by_key(&mut causes, |it| it.effect);
        (causes, self.first_error)
    }

    pub(super) fn add_index(&mut self, index: &Index, attempts: &Attempts<'_>) {
        let effect = match index.state {
            IndexState::Succeeded => return,
            IndexState::Failed => Effect::Failed,
            IndexState::Stopped => Effect::Stopped,
            IndexState::Running
            | IndexState::Pending
            | IndexState::WaitingToRetry
            | IndexState::NotStarted
            | IndexState::Unknown => Effect::Retrying,
        };
        let only_it = || [index.index..=index.index];

        let mut has_restarted = false;
        if matches!(index.state, IndexState::Running | IndexState::Pending) {
            let causes = self.causes_of(attempts.newest().record);
            // The first may only say that the Pod waits, and a later one why its claim does.
            for hold_up in causes.iter().filter(|cause| !is_ending(cause)) {
                self.add(Effect::HeldUp, Some(hold_up), only_it());
            }
            let ending = causes.iter().find(|cause| is_ending(cause));
            has_restarted = index.restarts > 0 && ending.is_some();
            if has_restarted {
                self.add(effect, ending, only_it());
            }
        }

        if !has_restarted && let Some(attempt) = attempts.last_failed() {
            let causes = self.causes_of(attempt.record);
            // What held up a Pod that someone then deleted is not why it failed.
            let has_failed_by_itself =
                attempt.pod.status.phase == Phase::Failed && attempt.pod.interrupted_at().is_none();
            let cause = causes
                .iter()
                .find(|it| has_failed_by_itself || is_ending(it));
            self.add(effect, cause, only_it());
        }
    }

    /// Adds the indexes that no Pod speaks for.
    pub(super) fn add_job(&mut self, report: &Report, job: &IndexedJob, record: &Record) {
        if report.has_pods() {
            let unexplained = notes::failed_without_a_pod(job, &report.details);
            self.add(Effect::Failed, None, unexplained.ranges());
        }
        if job.has_ended() {
            return;
        }
        // What keeps the Job from creating Pods holds up the indexes that have none.
        let mut states = vec![IndexState::NotStarted, IndexState::WaitingToRetry];
        if job.status.active == 0 {
            states.push(IndexState::Unknown);
        }
        let sets = states.iter().map(|&state| report.indexes_in(state));
        let waiting: Vec<_> = sets.flat_map(IndexSet::ranges).collect();
        if waiting.is_empty() && report.indexes_in(IndexState::Unknown).is_empty() {
            return;
        }
        let causes = self.causes_of(record);
        let mut of_job = causes.iter().filter(|cause| cause.count() == 0);
        if let Some(hold_up) = of_job.find(|cause| !is_ending(cause)) {
            self.add(Effect::HeldUp, Some(hold_up), waiting);
        }

        // Only the Job's causes tell whether it waits for a Pod that it has stopped to go.
        let details = report.details.iter();
        let stopped = details.filter(|it| it.state == IndexState::NotStarted);
        let stopped: HashMap<_, _> = stopped.map(|it| (&it.pod, it.index)).collect();
        for hold_up in causes.iter().filter(|cause| !is_ending(cause)) {
            for &index in hold_up.pods().iter().filter_map(|pod| stopped.get(pod)) {
                self.add(Effect::HeldUp, Some(hold_up), [index..=index]);
            }
        }
    }

    fn add(
        &mut self,
        effect: Effect,
        cause: Option<&Cause>,
        ranges: impl IntoIterator<Item = RangeInclusive<u32>>,
    ) {
        let key = GroupKey {
            effect,
            cause: cause.map(|cause| cause.name().to_owned()),
            exit_code: cause.and_then(Cause::exit_code),
        };
        let group = self.groups.entry(key).or_insert_with(|| Group {
            message: cause.and_then(Cause::message).map(str::to_owned),
            failed_run: None,
            ranges: Vec::new(),
        });
        if group.failed_run.is_none() {
            group.failed_run =
                cause.and_then(|it| Some((it.failed_run()?.clone(), it.container()?.to_owned())));
        }
        group.ranges.extend(ranges);
    }

    /// An error leaves the rest of the report as it is.
    fn causes_of(&mut self, workload: &Record) -> Vec<Cause> {
        if workload.is_brief {
            return Vec::new();
        }
        let workload = workload.object();
        let (causes, error) = match self.rules.verdict(workload.document()) {
            Ok(verdict) => {
                let found =
                    Inquiry::new(self.rules, None).causes(&workload, &verdict, self.evidence, None);
                (found.causes, found.error)
            }
            Err(error) => (Vec::new(), Some(error)),
        };
        self.first_error = self.first_error.take().or(error);
        causes
    }
}

fn is_ending(cause: &Cause) -> bool {
    cause.outlook() == Outlook::Ended
}
