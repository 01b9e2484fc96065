//! Drops the findings of fallback rules where something says more.

use super::cause::Outlook;
use super::family::Member;
use super::finding::Finding;
use super::search::Located;
use crate::kubernetes::verdict::State;

/// Among those of one Pod or object. Any other rule of its sort comes before a fallback, and a stuck one before a waiting one.
pub(super) fn keep_best(found: &mut Vec<Finding<'_>>) {
    let merit = |it: &Finding<'_>| (it.rule.is_fallback, it.rule.outlook, it.rank);
    for is_ending in [false, true] {
        // What holds while it is deleted may yet be dropped.
        let rivals = found
            .iter()
            .filter(|it| !it.rule.holds_while_deleted || it.rule.is_fallback);
        let of_sort = rivals.filter(|it| it.is_ending() == is_ending);
        let best = of_sort.map(merit).min();
        found.retain(|it| {
            !it.rule.is_fallback || it.is_ending() != is_ending || Some(merit(it)) == best
        });
    }
}

/// What has been found in all that a member owns or waits on.
#[derive(Clone, Copy, Default)]
struct Below {
    has_hold_up: bool,
    has_ending: bool,
}

/// A fallback gives way to any finding of its sort in what its member owns or waits on.
pub(super) fn drop_explained(found: &mut Vec<Located<'_>>, members: &[Member<'_>], state: State) {
    found.retain(|it| !it.finding.rule.is_fallback || !it.member.is_ready);
    let mut below = vec![Below::default(); members.len()];
    for located in found.iter() {
        let member = located.member;
        let mut above: Vec<usize> = member.waiters.iter().copied().chain(member.owner).collect();
        while let Some(position) = above.pop() {
            let flag = if located.finding.is_ending() {
                &mut below[position].has_ending
            } else {
                &mut below[position].has_hold_up
            };
            if !std::mem::replace(flag, true) {
                above.extend(members[position].owner);
            }
        }
    }

    let is_waiting = |it: &Located<'_>| it.finding.rule.outlook == Outlook::Waiting;
    let is_queued = found
        .iter()
        .any(|it| is_waiting(it) && !it.finding.rule.is_fallback && !it.member.is_ready);
    // After a failure, an object's Warnings tell only of that. A Pod's slow step may still be why time ran out.
    let is_telling = |it: &Located<'_>| {
        !it.finding.rule.is_fallback || it.finding.is_ending() || it.member.record.is_pod()
    };
    let is_explained = state == State::Failed && found.iter().any(is_telling);
    found.retain(|it| {
        let below = below[it.position];
        if !it.finding.rule.is_fallback {
            true
        } else if it.finding.is_ending() {
            !below.has_ending
        } else {
            let is_outweighed =
                (is_queued && is_waiting(it)) || (is_explained && !it.member.record.is_pod());
            !below.has_hold_up && !is_outweighed
        }
    });
}
