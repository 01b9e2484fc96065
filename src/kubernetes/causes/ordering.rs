//! Groups findings into causes, and puts first the one that explains the most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;

use super::cause::{Cause, FailedRun, Outlook};
use super::evidence::record::Record;
use super::family::Member;
use super::finding::WhichRun;
use super::selection::{Located, has_timed_out};
use crate::kubernetes::objects::fields::{elements, number_member, text_member};
use crate::kubernetes::verdict::{State, Verdict};

/// The findings of one rule, for one container and exit code. There is at least one.
struct Group<'a>(Vec<Located<'a>>);

/// `members` starts with the workload.
pub(super) fn causes(
    found: Vec<Located<'_>>,
    members: &[Member<'_>],
    verdict: &Verdict<'_>,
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
        order_for_failure(&mut groups, members, verdict);
    } else {
        groups.sort_by_cached_key(|group| (group.outlook(), group.weight()));
    }
    groups.iter().map(Group::cause).collect()
}

fn order_for_failure(groups: &mut [Group<'_>], members: &[Member<'_>], verdict: &Verdict<'_>) {
    let is_hold_up_to_blame = has_timed_out(verdict);
    let message = verdict.message().unwrap_or_default();
    let words: HashSet<_> = message
        .split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '.'))
        .map(|word| word.trim_end_matches('.'))
        .collect();
    let workload = &members[0].record;
    let last_attempt = start_of_last_attempt(workload, groups);
    let ignores_disruptions = ignores_disruptions(workload);

    groups.sort_by_cached_key(|group| {
        let findings = || group.0.iter();
        let is_ending = findings().any(Located::ended_an_attempt);
        let is_named = findings().any(|it| is_named_in(&words, &it.member.record));
        let is_disruption = is_ending && findings().all(|it| it.finding.container.is_none());
        // Of endings in one second, that of the more particular rule is likelier to have set off the rest.
        let first_in_last_attempt = findings()
            .filter_map(|it| Some((it.finding.since?, it.finding.rank)))
            .filter(|&(since, _)| is_ending && last_attempt.is_some_and(|start| since >= start))
            .min();
        (
            is_ending == is_hold_up_to_blame,
            !is_named,
            is_disruption && ignores_disruptions,
            first_in_last_attempt.unwrap_or((Timestamp::MAX, 0)),
            group.outlook() == Outlook::Waiting,
            group.weight(),
        )
    });
}

/// Argo names a Pod by the id of its node.
fn is_named_in(words: &HashSet<&str>, record: &Record) -> bool {
    let node = record.annotation("workflows.argoproj.io/node-id");
    record.is_pod()
        && (words.contains(&*record.reference.name) || node.is_some_and(|it| words.contains(&*it)))
}

/// When the last Pod to fail was created, for a workload that one failed Pod ends, and takes others with it.
fn start_of_last_attempt(workload: &Record, groups: &[Group<'_>]) -> Option<Timestamp> {
    let backoff_limit = number_member::<u32>(workload.at(&["spec"]), "backoffLimit");
    if workload.is("batch", "Job") && backoff_limit != Some(0) {
        return None;
    }
    let findings = groups.iter().flat_map(|group| &group.0);
    let endings = findings.filter(|it| it.ended_an_attempt());
    endings.filter_map(|it| it.member.record.created).max()
}

/// Whether a Job's `podFailurePolicy` keeps evictions and the like from counting against it.
fn ignores_disruptions(workload: &Record) -> bool {
    let has = |json, key, wanted| text_member(json, key).is_some_and(|it| it == wanted);
    elements(workload.at(&["spec", "podFailurePolicy"]), "rules")
        .filter(|rule| has(rule, "action", "Ignore"))
        .flat_map(|rule| elements(rule, "onPodConditions"))
        .any(|condition| has(condition, "type", "DisruptionTarget"))
}

impl Group<'_> {
    fn outlook(&self) -> Outlook {
        self.0[0].finding.rule.outlook
    }

    /// Less for a group that more Pods share, then for the latest ending. Hold-ups keep the rules' order.
    fn weight(&self) -> impl Ord + use<> {
        let endings = self.0.iter().filter(|it| it.finding.is_ending());
        let latest_ending = endings.filter_map(|it| it.finding.since).max();
        (Reverse(self.0.len()), Reverse(latest_ending))
    }

    fn cause(&self) -> Cause {
        let typical = &self.typical().finding;
        let records = self.0.iter().map(|it| &it.member.record);
        let mut pods: Vec<_> = records
            .filter(|record| record.is_pod())
            .map(|pod| pod.reference.name.to_string())
            .collect();
        pods.sort_unstable();
        Cause {
            name: typical.rule.name.clone(),
            outlook: typical.rule.outlook,
            is_hopeless: typical.rule.is_hopeless,
            message: typical.message.clone(),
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
            .max_by_key(|it| (count_of(it), it.finding.since));
        typical.expect("a group has a finding")
    }

    fn latest_run(&self) -> Option<FailedRun> {
        let runs = self.0.iter().filter_map(|it| {
            let run = it.finding.container.as_ref()?.exit?;
            it.finding.exit_code.is_some().then_some((it, run))
        });
        let (latest, run) =
            runs.max_by_key(|(it, _)| (!it.member.record.is_deleted, it.finding.since))?;
        Some(FailedRun {
            namespace: latest.member.record.reference.namespace.to_string(),
            pod: latest.member.record.reference.name.to_string(),
            is_previous: run == WhichRun::Previous,
            restarts: latest.finding.container.as_ref()?.restarts,
        })
    }
}
