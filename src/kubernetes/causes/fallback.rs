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

/// A fallback gives way to any finding of its sort in what its member owns or waits on. A hold-up gives way to more.
pub(super) fn drop_explained(found: &mut Vec<Located<'_>>, members: &[Member<'_>], state: State) {
    let below = found_below(found, members);
    let is_waiting = |it: &Located<'_>| it.finding.rule.outlook == Outlook::Waiting;
    let is_queued = found
        .iter()
        .any(|it| is_waiting(it) && !it.finding.rule.is_fallback);
    // An object's Warnings are often a mere effect: of a Pod that is slow to start, or of the failure.
    let is_explained = found.iter().any(|it| {
        if it.finding.is_ending() {
            state == State::Failed
        } else {
            !it.finding.rule.is_fallback || it.member.record.is_pod()
        }
    });
    found.retain(|it| {
        let below = below[it.position];
        if !it.finding.rule.is_fallback {
            true
        } else if it.finding.is_ending() {
            !below.has_ending
        } else if it.member.record.is_pod() {
            !(below.has_hold_up || (is_queued && is_waiting(it)))
        } else {
            !(below.has_hold_up || is_explained)
        }
    });
}

/// One for each member.
fn found_below(found: &[Located<'_>], members: &[Member<'_>]) -> Vec<Below> {
    let mut below = vec![Below::default(); members.len()];
    for located in found {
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
    below
}
