//! Drops the Events about a problem that has cleared, and dates those about one that lasts.

use std::cmp::Reverse;
use std::collections::HashMap;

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
    // By reason and part. Under no part are the Events of all the parts.
    let mut latest = HashMap::<(&str, Option<&str>), Option<Timestamp>>::new();
    latest.insert((CREATED, None), newest_child);
    for event in events {
        for part in [part_for(&event.reason, event), None] {
            let time = latest.entry((&event.reason, part)).or_default();
            *time = event.last_time.max(*time);
        }
    }

    let mut kept = Vec::new();
    let mut starts = HashMap::new();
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
        let since = event.first_time.max(passed);
        let start = starts.entry(problem_of(event)).or_insert(since);
        *start = since.min(*start);
        kept.push(event);
    }

    // The texts decide a tie, so that the order of the input doesn't.
    sort::by_key(&mut kept, |&it| {
        (Reverse((it.last_time, it.serial)), &it.reason, &it.message)
    });
    kept.into_iter()
        .map(|event| CurrentEvent {
            event,
            since: starts[&problem_of(event)],
        })
        .collect()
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
