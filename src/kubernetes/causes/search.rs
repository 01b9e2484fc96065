//! Runs the rules on each of a workload's members.

use super::evidence::stale;
use super::family::Member;
use super::finding::Finding;
use super::rules::applicable::Applicable;
use super::rules::rule::Each;
use super::subject::{Context, Outcome};
use super::{fallback, pod, timeout};
use crate::document::json::Outline;
use crate::error::Error;
use crate::text::abridged;

/// A finding, and the member that it is in.
pub(super) struct Located<'a> {
    pub(super) finding: Finding<'a>,
    pub(super) member: &'a Member<'a>,
    /// That of the member.
    pub(super) position: usize,
    /// Whether it held a Pod up until the Pod's own deadline.
    pub(super) ran_out_of_time: bool,
}

impl Located<'_> {
    /// Also true of a hold-up that a Pod failed of, such as a command that doesn't exist.
    pub(super) fn ended_an_attempt(&self) -> bool {
        let record = &self.member.record;
        self.finding.is_ending() || (self.finding.exit_code.is_some() && pod::has_failed(record))
    }
}

/// With the first error that a rule met. What the other rules found still counts.
pub(super) fn all_findings<'a>(
    members: &'a [Member<'a>],
    rules: &[Applicable<'a>],
    outcome: Outcome,
) -> (Vec<Located<'a>>, Option<Error>) {
    let mut by_member: Vec<_> = members.iter().map(|_| Vec::new()).collect();
    let mut first_error = None;
    // What is waited on comes first, as those that wait are told of its hold-up.
    let (awaited, others): (Vec<_>, Vec<_>) =
        (0..members.len()).partition(|&position| members[position].is_awaited);
    for position in awaited.into_iter().chain(others) {
        let (member, mut error) = (&members[position], None);
        by_member[position] =
            findings_in(member, &rules[position], &by_member, outcome, &mut error);
        first_error = first_error.or_else(|| {
            let reference = &member.record.reference;
            let named = || format!("{} {}", reference.kind, reference.name);
            error.map(|it| it.with_context(&abridged(&named(), 300)))
        });
    }

    let mut found = Vec::new();
    for (position, findings) in by_member.into_iter().enumerate() {
        let has_timed_out =
            members[position].record.is_pod() && findings.iter().any(timeout::is_ending);
        found.extend(findings.into_iter().map(|finding| Located {
            ran_out_of_time: has_timed_out && !finding.is_ending(),
            finding,
            member: &members[position],
            position,
        }));
    }
    (found, first_error)
}

fn findings_in<'r>(
    member: &Member<'_>,
    rules: &Applicable<'r>,
    so_far: &[Vec<Finding<'r>>],
    outcome: Outcome,
    first_error: &mut Option<Error>,
) -> Vec<Finding<'r>> {
    let steps = &member.kind.facts().stale_events;
    let events = stale::current(&member.events, steps, member.newest_child);
    let context = Context::of(member, &events, so_far, outcome);
    let record = &*member.record;
    if !record.is_pod() {
        let subject = context.subject(record);
        let mut found = rules.first_findings(Each::Object, &Outline::new(&subject), first_error);
        fallback::keep_best(&mut found);
        return found;
    }
    let inputs = (&context, rules, record.deletion);
    let found = record.memo.no_findings.or_search(inputs, || {
        let found = pod::findings(record, &context, rules, first_error).unwrap_or_else(|error| {
            *first_error = Some(error);
            Vec::new()
        });
        (!found.is_empty() || first_error.is_some()).then_some(found)
    });
    found.unwrap_or_default()
}
