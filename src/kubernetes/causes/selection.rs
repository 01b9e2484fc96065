//! Drops the findings that don't explain a workload's state.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use super::cause::Outlook;
use super::family::{Member, Tie};
use super::pod::{self, Phase, Pod, TERMINATED};
use super::rules::applicable::Applicable;
use super::search::{self, Located};
use super::subject::Outcome;
use super::{fallback, timeout};
use crate::error::Error;
use crate::kubernetes::objects::fields::{text_member, time_member};
use crate::kubernetes::times::Times;
use crate::kubernetes::verdict::{State, Verdict};

/// The findings that explain a workload's state.
pub(super) struct Selection<'a> {
    pub(super) found: Vec<Located<'a>>,
    /// Whether the workload failed because time ran out, so that what held it up is why.
    pub(super) has_timed_out: bool,
    pub(super) error: Option<Error>,
}

/// `members` starts with the workload, and `rules` has the causes for each of them.
pub(super) fn select<'a>(
    members: &'a [Member<'a>],
    rules: &[Applicable<'a>],
    verdict: &Verdict<'_>,
) -> Selection<'a> {
    let workload = &members[0];
    let failing = failing_condition(workload);
    let failing = failing.as_deref().map(str::as_bytes);
    let reason = failing.and_then(|it| text_member(it, "reason"));
    let is_past_deadline = timeout::is_reason(reason.as_deref());
    let outcome = Outcome {
        has_failed: verdict.state() == State::Failed,
        has_timed_out: is_past_deadline || timeout::has_ended_workload(verdict, &[]),
    };
    let (mut found, error) = search::all_findings(members, rules, outcome);
    let has_timed_out = timeout::has_ended_workload(verdict, &found);

    found.retain(|it| it.member.tie != Tie::Awaited || !it.member.waiters.is_empty());
    found.retain(|it| !it.finding.rule.holds_while_deleted || is_in_the_way(it.member, verdict));
    if verdict.state() == State::Running {
        drop_past_hold_ups(&mut found, members, reason.as_deref());
    } else if !has_timed_out {
        found.retain(|it| it.finding.rule.outlook != Outlook::Waiting || it.ran_out_of_time);
    }
    drop_hold_ups_of_replaced_pods(&mut found, members, verdict.state());
    drop_endings_told_by_hold_ups(&mut found);
    if let Some(failure) = start_of_failure(workload, failing, verdict.state()) {
        drop_endings_due_to_failure(&mut found, failure, has_timed_out);
    }
    if verdict.state() == State::Failed {
        drop_echoes_of_verdict(&mut found, verdict);
    }
    found.retain(|it| {
        let rule = it.finding.rule;
        !(it.member.is_settled && (rule.is_fallback || rule.outlook == Outlook::Waiting))
    });
    fallback::drop_explained(&mut found, members, verdict.state());
    keep_first_waiting(&mut found);
    Selection {
        found,
        has_timed_out,
        error,
    }
}

/// Whether it is being deleted, and its workload waits for it to go.
fn is_in_the_way(member: &Member<'_>, verdict: &Verdict<'_>) -> bool {
    !verdict.is_finished() && member.record.is_terminating() && !member.is_replaceable
}

/// A failure's own message is no cause of it.
fn drop_echoes_of_verdict(found: &mut Vec<Located<'_>>, verdict: &Verdict<'_>) {
    let said = verdict.message().map(str::trim).filter(|it| !it.is_empty());
    found.retain(|Located { finding, .. }| {
        let is_quote =
            finding.is_by_convention || (finding.rule.is_fallback && !finding.is_ending());
        let both = finding.message.as_deref().zip(said);
        !(is_quote && both.is_some_and(|(own, said)| own.ends_with(said) || said.contains(own)))
    });
}

/// Of a running workload. A Pod that failed to start holds it up only while no other runs.
fn drop_past_hold_ups(
    found: &mut Vec<Located<'_>>,
    members: &[Member<'_>],
    reason_for_failing: Option<&str>,
) {
    let is_any_running = members
        .iter()
        .any(|it| !it.is_abandoned && Phase::of(&it.record) == Some(Phase::Running));
    // A workload that fails of a deadline or a crash loop deletes its Pods first, but nothing has cleared.
    let is_past_deadline = timeout::is_reason(reason_for_failing);
    found.retain(|it| {
        if it.finding.is_ending() || it.finding.rule.holds_while_deleted {
            true
        } else if it.member.is_abandoned {
            is_past_deadline || (reason_for_failing.is_some() && it.finding.exit_code.is_some())
        } else if pod::has_failed(&it.member.record) {
            (it.ended_an_attempt() || it.ran_out_of_time) && !is_any_running
        } else {
            true
        }
    });
}

/// A Pod that failed to start has one cause for that, not two.
fn drop_endings_told_by_hold_ups(found: &mut Vec<Located<'_>>) {
    let exit_of = |it: &Located<'_>| {
        (
            it.member.record.reference.name.clone(),
            it.finding.exit_code,
        )
    };
    let told: HashSet<_> = found
        .iter()
        .filter(|it| it.ended_an_attempt() && !it.finding.is_ending())
        .map(exit_of)
        .collect();
    found.retain(|it| !it.finding.is_ending() || !told.contains(&exit_of(it)));
}

/// What held up an earlier Pod has cleared, unless the Pod in its place has it too.
fn drop_hold_ups_of_replaced_pods(
    found: &mut Vec<Located<'_>>,
    members: &[Member<'_>],
    state: State,
) {
    let place_of = |member: &Member<'_>| (member.owner, member.index);
    let mut newest = HashMap::<_, Option<Timestamp>>::new();
    for member in members.iter().filter(|member| member.record.is_pod()) {
        let created = newest.entry(place_of(member)).or_default();
        *created = member.record.created.max(*created);
    }
    let is_replaced = |it: &Located<'_>| {
        let is_part_of_failure =
            state == State::Failed && (it.ended_an_attempt() || it.ran_out_of_time);
        let stays = it.finding.is_ending() || it.finding.rule.holds_while_deleted;
        if stays || is_part_of_failure || !it.member.record.is_pod() {
            return false;
        }
        let successor = newest[&place_of(it.member)];
        end_of(it.member)
            .is_some_and(|end| successor >= Some(end) && successor > it.member.record.created)
    };
    let lasting: HashSet<usize> = found
        .iter()
        .filter(|it| !is_replaced(it))
        .map(|it| it.finding.rank)
        .collect();
    found.retain(|it| lasting.contains(&it.finding.rank) || !is_replaced(it));
}

/// When a Pod failed or was deleted, as near as is known.
fn end_of(pod: &Member<'_>) -> Option<Timestamp> {
    let record = &*pod.record;
    let last_event = || pod.events.iter().filter_map(|event| event.last_time).max();
    if pod::has_failed(record) {
        Pod::read(record).last_exit().or_else(last_event)
    } else if record.is_deleted {
        record.deletion.or_else(last_event)
    } else {
        None
    }
}

/// A failing workload stops its other Pods, and not every controller does so by deleting them.
fn drop_endings_due_to_failure(
    found: &mut Vec<Located<'_>>,
    failure: Timestamp,
    has_timed_out: bool,
) {
    let is_late = |it: &Located<'_>| {
        let is_terminated = it.finding.exit_code == Some(TERMINATED);
        let since = it.finding.since;
        it.finding.is_ending()
            && (since > Some(failure) || (since == Some(failure) && is_terminated))
    };
    // A node's clock may be ahead, so a late ending stays if nothing else explains the failure.
    let is_explained = has_timed_out || !found.iter().all(is_late);
    found.retain(|it| {
        let container = it.finding.container.as_ref();
        let was_stopped =
            it.finding.since > Some(failure) && container.is_some_and(|it| it.was_stopped);
        !(is_late(it) && (is_explained || was_stopped))
    });
}

fn start_of_failure(
    workload: &Member<'_>,
    failing: Option<&[u8]>,
    state: State,
) -> Option<Timestamp> {
    if workload.record.is_pod() {
        return None;
    }
    match failing {
        Some(condition) => time_member(condition, "lastTransitionTime"),
        None => Times::of(&workload.record.object(), Some(workload.kind), state).finished,
    }
}

fn failing_condition(workload: &Member<'_>) -> Option<String> {
    let attempts = &workload.kind.facts().attempts;
    attempts.failing(&workload.record.document())
}

/// A queue holds a job up by suspending it or gating its Pods, and those say nothing more.
fn keep_first_waiting(found: &mut Vec<Located<'_>>) {
    let is_waiting = |it: &Located<'_>| {
        it.finding.rule.outlook == Outlook::Waiting && !it.finding.rule.is_fallback
    };
    let waiting = found.iter().filter(|it| is_waiting(it));
    let first = waiting.map(|it| it.finding.rank).min();
    found.retain(|it| !is_waiting(it) || Some(it.finding.rank) == first);

    // What a queue can't admit at all is not in line.
    let is_stuck = |it: &&Located<'_>| it.finding.rule.outlook == Outlook::Stuck;
    let stuck = found
        .iter()
        .filter(is_stuck)
        .filter(|it| it.finding.is_of_kind);
    let stuck: HashSet<_> = stuck.map(|it| it.position).collect();
    found.retain(|it| !is_waiting(it) || !stuck.contains(&it.position));
}
