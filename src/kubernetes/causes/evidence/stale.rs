//! Drops the Events about a problem that has cleared, and dates those about one that lasts.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;

use super::event::Event;
use crate::kubernetes::kinds::history::StaleEvents;
use crate::sort;

/// What Kubernetes' controllers say when they have created an object.
const CREATED: &str = "SuccessfulCreate";
/// It clears only the warnings about its own volume.
const ATTACHED: &str = "SuccessfulAttachVolume";

/// An Event that still counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CurrentEvent<'e> {
    pub(crate) event: &'e Event,
    /// When its reason was first given, since the problem last cleared.
    pub(crate) since: Option<Timestamp>,
}

/// Those of one object's Events that still count, the newest first.
///
/// `newest_child` is when the object last created another: the Event that says so may have been dropped.
pub(crate) fn current<'e>(
    events: &[&'e Event],
    steps: &[StaleEvents],
    newest_child: Option<Timestamp>,
) -> Vec<CurrentEvent<'e>> {
    // Most objects have no Event that could be stale.
    let latest = LazyCell::new(|| latest_times(events, newest_child));
    let mut kept = Vec::with_capacity(events.len());
    let mut starts = BTreeMap::new();
    for &event in events {
        let passed_by = step_of(event, steps).map_or(&[][..], |step| &step.after);
        let passed = passed_by
            .iter()
            .filter_map(|reason| *latest.get(&(reason.as_str(), part_for(reason, event)))?)
            .max();
        // Times are whole seconds. A tie counts as cleared, as a lasting problem soon repeats.
        if passed.is_some() && passed >= event.last_time {
            continue;
        }
        let (problem, since) = (problem_of(event), event.first_time.max(passed));
        let start = starts.entry(problem).or_insert(since);
        *start = since.min(*start);
        kept.push((event, problem));
    }

    let mut current: Vec<_> = kept
        .into_iter()
        .map(|(event, problem)| CurrentEvent {
            event,
            since: starts[&problem],
        })
        .collect();
    // The texts decide a tie, so that the order of the input doesn't.
    sort::by_key(&mut current, |&CurrentEvent { event: it, .. }| {
        (Reverse((it.last_time, it.serial)), &it.reason, &it.message)
    });
    current
}

/// By reason and part. Under no part are the Events of all the parts.
fn latest_times<'e>(
    events: &[&'e Event],
    newest_child: Option<Timestamp>,
) -> BTreeMap<(&'e str, Option<&'e str>), Option<Timestamp>> {
    let mut latest = BTreeMap::from([((CREATED, None), newest_child)]);
    for event in events {
        for part in [part_for(&event.reason, event), None] {
            let time = latest.entry((&*event.reason, part)).or_default();
            *time = event.last_time.max(*time);
        }
    }
    latest
}

/// What an Event is about, as far as it matters to Events of this reason: its volume, or its container.
fn part_for<'e>(reason: &str, event: &'e Event) -> Option<&'e str> {
    if reason == ATTACHED {
        return event.message.split('"').nth(1);
    }
    event.container.as_deref()
}

/// What the Events about one problem have in common. All three probes fail with one reason.
fn problem_of(event: &Event) -> (&str, Option<&str>, Option<&str>) {
    let probe = event.message.split_once(" probe ").map(|(probe, _)| probe);
    (&event.reason, event.container.as_deref(), probe)
}

/// The first that fits counts.
fn step_of<'s>(event: &Event, steps: &'s [StaleEvents]) -> Option<&'s StaleEvents> {
    steps.iter().find(|step| {
        step.reasons.iter().any(|reason| **reason == *event.reason)
            && (step.words.is_empty() || step.words.iter().any(|word| event.message.contains(word)))
    })
}
