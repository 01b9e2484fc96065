//! Shortens an object that many own, such as the one Workload of Kueue's group of Pods.
//!
//! Each owner's causes read it. Its lists and its Events grow with the owners, so reading all of
//! them would take quadratic time.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde_json::Value;

use super::event::Event;
use super::index::MOST_SHARING;
use super::record::Record;
use super::store::{ObjectId, Store};
use crate::sort;

const MOST_ELEMENTS: usize = 32;

/// With the owner and the object itself, they stay within the limit on sharing.
const MOST_EVENTS: usize = MOST_SHARING - 4;

/// What the causes of its owners see of such an object.
#[derive(Debug)]
pub(super) struct Digest {
    /// With only the start of each list, and one owner of each kind.
    pub(super) record: Record,
    /// The newest for each reason.
    pub(super) events: Vec<ObjectId>,
}

impl Digest {
    pub(super) fn is_for(record: &Record) -> bool {
        record.owners.len() > MOST_SHARING
    }

    pub(super) fn of(record: &Record, own_events: Vec<ObjectId>, events: &Store<Event>) -> Self {
        let mut record = record.clone();
        let mut kinds = HashSet::new();
        record
            .owners
            .retain(|owner| kinds.insert((owner.group.clone(), owner.kind.clone())));
        record.owners.truncate(MOST_ELEMENTS);
        if let Ok(mut value) = serde_json::from_slice(&record.json) {
            shorten_lists(&mut value);
            record.json = value.to_string().into_bytes().into();
        }
        Self {
            record,
            events: newest_of_each_reason(own_events, events),
        }
    }
}

pub(super) fn newest_of_each_reason(
    mut ids: Vec<ObjectId>,
    events: &Store<Event>,
) -> Vec<ObjectId> {
    sort::by_key(&mut ids, |&id| {
        let event = &events[id];
        (Reverse((event.last_time, event.serial)), &event.message)
    });
    let mut reasons = HashSet::new();
    ids.retain(|&id| reasons.insert(&events[id].reason));
    ids.truncate(MOST_EVENTS);
    ids
}

fn shorten_lists(value: &mut Value) {
    match value {
        Value::Array(elements) => {
            elements.truncate(MOST_ELEMENTS);
            elements.iter_mut().for_each(shorten_lists);
        }
        Value::Object(members) => members.values_mut().for_each(shorten_lists),
        _ => {}
    }
}
