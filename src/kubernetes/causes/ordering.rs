//! Groups findings into causes, and puts first the one that explains the most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::cause::{Cause, FailedRun, Outlook};
use super::family::{Member, Tie};
use super::finding::WhichRun;
use super::search::Located;
use super::timeout;
use crate::kubernetes::verdict::{State, Verdict};
use crate::sort;

/// The findings of one rule, for one container and exit code. There is at least one.
struct Group<'a>(Vec<Located<'a>>);

/// `members` starts with the workload.
pub(super) fn causes(
    found: Vec<Located<'_>>,
    members: &[Member<'_>],
    verdict: &Verdict<'_>,
    has_timed_out: bool,
) -> Vec<Cause> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for located in found {
        let finding = &located.finding;
        let container = finding.container_name().map(str::to_owned);
        let key = (finding.rank, container, finding.exit_code);
        by_key.entry(key).or_default().push(located);
    }
    let mut groups: Vec<_> = by_key.into_values().map(Group).collect();

    if verdict.state() == State::Failed {
        order_for_failure(&mut groups, &members[0], verdict, has_timed_out);
        put_hold_ups_before_their_deadlines(&mut groups);
    } else {
        sort::by_key(&mut groups, |group| (group.outlook(), group.weight()));
    }
    groups.iter().map(|group| group.cause(members)).collect()
}

/// Where a group stands among the causes of a failure. The lesser comes first, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FailureOrder {
    /// After a deadline the blame is on what held the workload up, and otherwise on an ending.
    is_blameless: bool,
    /// The workload's message names the Pod that it failed of.
    is_unnamed: bool,
    /// It didn't count against the workload.
    is_ignored_disruption: bool,
    /// One failed Pod often takes the others with it.
    first_in_last_attempt: Ending,
    is_waiting: bool,
    weight: Weight,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ending {
    time: Timestamp,
    /// Of endings in one second, that of the more particular rule is likelier to have set off the rest.
    rank: usize,
}

impl Ending {
    const NEVER: Self = Self {
        time: Timestamp::MAX,
        rank: 0,
    };
}

/// The lesser explains more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    is_fallback: bool,
    is_by_convention: bool,
    /// It adds to what the Pods that wait say themselves.
    is_awaited: bool,
    findings: Reverse<usize>,
    /// Hold-ups have none, and so keep the rules' order.
    latest_ending: Reverse<Option<Timestamp>>,
}

fn order_for_failure(
    groups: &mut [Group<'_>],
    workload: &Member<'_>,
    verdict: &Verdict<'_>,
    is_hold_up_to_blame: bool,
) {
    let message = verdict.message().unwrap_or_default();
    let words: HashSet<_> = message
        .split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '.'))
        .map(|word| word.trim_end_matches('.'))
        .collect();
    let (attempts, document) = (&workload.kind.facts().attempts, workload.record.document());
    let last_attempt = start_of_last_attempt(groups).filter(|_| !attempts.are_retried(&document));
    let ignores_disruptions = attempts.ignore_disruptions(&document);

    sort::by_key(groups, |group| {
        let findings = || group.0.iter();
        let is_ending = findings().any(Located::ended_an_attempt);
        let is_disruption = is_ending && findings().all(|it| it.finding.container.is_none());
        let in_last_attempt = findings()
            .filter_map(|it| {
                Some(Ending {
                    time: it.finding.since?,
                    rank: it.finding.rank,
                })
            })
            .filter(|it| is_ending && last_attempt.is_some_and(|start| it.time >= start));
        FailureOrder {
            is_blameless: is_ending == is_hold_up_to_blame,
            is_unnamed: !findings().any(|it| is_named_in(&words, it.member)),
            is_ignored_disruption: is_disruption && ignores_disruptions,
            first_in_last_attempt: in_last_attempt.min().unwrap_or(Ending::NEVER),
            is_waiting: group.outlook() == Outlook::Waiting,
            weight: group.weight(),
        }
    });
}

/// A Pod's own deadline only ended what was wrong before.
fn put_hold_ups_before_their_deadlines(groups: &mut [Group<'_>]) {
    let is_deadline = |group: &Group<'_>| timeout::is_ending(&group.0[0].finding);
    if let Some(deadline) = groups.iter().position(is_deadline) {
        let ran_out_of_time = |group: &Group<'_>| group.0.iter().any(|it| it.ran_out_of_time);
        sort::by_key(&mut groups[deadline..], |group| !ran_out_of_time(group));
    }
}

fn is_named_in(words: &HashSet<&str>, member: &Member<'_>) -> bool {
    let record = &member.record;
    let alias = || member.creator?.facts().children.alias(&record.document());
    record.is_pod()
        && (words.contains(&*record.reference.name)
            || alias().is_some_and(|it| words.contains(&*it)))
}

/// When the last Pod to fail was created.
fn start_of_last_attempt(groups: &[Group<'_>]) -> Option<Timestamp> {
    let findings = groups.iter().flat_map(|group| &group.0);
    let endings = findings.filter(|it| it.ended_an_attempt());
    endings.filter_map(|it| it.member.record.created).max()
}

/// It decides a tie, so that the order of the input doesn't.
fn name_of<'a>(located: &Located<'a>) -> &'a str {
    &located.member.record.reference.path
}

/// Nothing else in a cause would tell which claim, or which of the workload's objects, says so.
fn message_of(
    Located {
        finding, member, ..
    }: &Located<'_>,
) -> Option<String> {
    let message = finding.message.as_ref()?;
    let is_quoted = finding.rule.is_fallback && member.tie != Tie::Workload;
    if member.record.is_pod() || (member.waiters.is_empty() && !is_quoted) {
        return Some(message.clone());
    }
    let reference = &member.record.reference;
    Some(format!("{} {}: {message}", reference.kind, reference.name))
}

impl Group<'_> {
    fn outlook(&self) -> Outlook {
        self.0[0].finding.rule.outlook
    }

    fn weight(&self) -> Weight {
        let endings = self.0.iter().filter(|it| it.finding.is_ending());
        let latest_ending = endings.filter_map(|it| it.finding.since).max();
        Weight {
            is_fallback: self.0[0].finding.rule.is_fallback,
            is_awaited: !self.0[0].member.waiters.is_empty(),
            is_by_convention: self.0[0].finding.is_by_convention,
            findings: Reverse(self.0.len()),
            latest_ending: Reverse(latest_ending),
        }
    }

    fn cause(&self, members: &[Member<'_>]) -> Cause {
        let typical = self.typical();
        let (message, typical) = (message_of(typical), &typical.finding);
        let affected: BTreeSet<_> = self
            .0
            .iter()
            .flat_map(|it| it.member.waiters.iter().chain([&it.position]))
            .collect();
        let mut pods: Vec<_> = affected
            .into_iter()
            .map(|&position| &members[position].record)
            .filter(|record| record.is_pod())
            .map(|pod| pod.reference.name.to_string())
            .collect();
        sort::ascending(&mut pods);
        Cause {
            name: typical.rule.name.to_string(),
            outlook: typical.rule.outlook,
            is_fallback: typical.rule.is_fallback,
            is_hopeless: typical.rule.is_hopeless,
            message,
            count: pods.len(),
            pods,
            container: typical.container_name().map(str::to_owned),
            exit_code: typical.exit_code,
            since: self.0.iter().filter_map(|it| it.finding.since).min(),
            limit: typical.limit.clone(),
            failed_run: self.latest_run(),
        }
    }

    /// The latest of the findings that have the most common message.
    fn typical(&self) -> &Located<'_> {
        let mut counts = HashMap::<Option<&str>, usize>::new();
        for message in self.0.iter().filter_map(|it| it.finding.message.as_deref()) {
            *counts.entry(Some(message)).or_default() += 1;
        }
        let count_of = |it: &Located<'_>| counts.get(&it.finding.message.as_deref()).copied();
        let typical = self
            .0
            .iter()
            .max_by_key(|it| (count_of(it), it.finding.since, Reverse(name_of(it))));
        typical.expect("a group has a finding")
    }

    fn latest_run(&self) -> Option<FailedRun> {
        let runs = self.0.iter().filter_map(|it| {
            let run = it.finding.container.as_ref()?.exit?;
            it.finding.exit_code.is_some().then_some((it, run))
        });
        let (latest, run) = runs.max_by_key(|(it, _)| {
            (
                !it.member.record.is_deleted,
                it.finding.since,
                Reverse(name_of(it)),
            )
        })?;
        Some(FailedRun {
            namespace: latest.member.record.reference.namespace.to_string(),
            pod: latest.member.record.reference.name.to_string(),
            is_previous: run == WhichRun::Previous,
            restarts: latest.finding.container.as_ref()?.restarts,
        })
    }
}
