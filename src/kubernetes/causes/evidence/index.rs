//! Finds what an object owns, and its Events, without a search.

use std::collections::HashSet;

use super::Evidence;
use super::event::Event;
use super::labels::Orphans;
use super::record::Record;
use super::reference::{ByReference, Reference};
use super::store::{ObjectId, Store};
use crate::error::{Error, ErrorKind, Result};

/// How many workloads may share an object, on average. Each looks at all that it owns.
pub(crate) const MOST_SHARING: usize = 16;

pub(crate) fn too_much_sharing() -> Error {
    let message = format!("more than {MOST_SHARING} workloads share each object, on average");
    Error::new(ErrorKind::Limit, message).with_help("ask about fewer workloads at a time")
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    records: ByReference,
    records_by_owner: ByReference,
    /// The same without namespaces, for a workload that names none, as a manifest may.
    records_by_owner_anywhere: ByReference,
    pod_count: usize,
    pub(super) orphans: Orphans,
    events: ByReference,
    /// How many matches all the records have together, before any is filtered out.
    matches: usize,
}

impl Index {
    pub(super) fn of(records: &Store<Record>, events: &Store<Event>) -> Self {
        let mut index = Self::default();
        for (id, record) in records.iter() {
            index.records.insert(&record.reference, id);
            for owner in &record.owners {
                index.records_by_owner.insert(owner, id);
                let anywhere = owner.without_namespace();
                index.records_by_owner_anywhere.insert(&anywhere, id);
            }
            index.pod_count += usize::from(record.is_pod());
        }
        for (id, record) in records.iter() {
            if !record.owners.iter().any(|owner| index.records.has(owner)) {
                index.orphans.ids.push(id);
            }
        }
        for (id, event) in events.iter() {
            index.events.insert(&event.about, id);
        }
        for (_, record) in records.iter() {
            index.matches += index.count_matches(record, events);
            if index.matches > most_matches(records.len() + events.len()) {
                break;
            }
        }
        index
    }

    fn count_matches(&self, record: &Record, events: &Store<Event>) -> usize {
        let own = &record.reference;
        let own_events = self.events.get(own).map(|id| &events[id]);
        let pods: HashSet<_> = own_events.filter_map(Event::pod_of_controller).collect();
        let of_pods = pods
            .into_iter()
            .map(|name| self.count_events_of_pod(&own.namespace, name));
        self.by_owner(own).count(own) + self.events.count(own) + of_pods.sum::<usize>()
    }

    pub(crate) fn count_events_of_pod(&self, namespace: &str, name: &str) -> usize {
        self.events
            .count(&Reference::new(None, "", "Pod", namespace, name))
    }

    fn by_owner(&self, owner: &Reference) -> &ByReference {
        if owner.namespace.is_empty() {
            &self.records_by_owner_anywhere
        } else {
            &self.records_by_owner
        }
    }
}

/// A small input may be as tangled as it likes.
fn most_matches(objects: usize) -> usize {
    MOST_SHARING * objects + 1_000_000
}

impl Evidence {
    /// Refuses evidence in which so many namesakes match so many objects that relating them is quadratic.
    /// `more` are the matches that the kinds' keys have led to.
    pub(crate) fn check_matches(&self, more: usize) -> Result<()> {
        if self.index().matches + more > most_matches(self.records.len() + self.events.len()) {
            return Err(too_much_sharing());
        }
        Ok(())
    }

    pub(crate) fn pod_count(&self) -> usize {
        self.index().pod_count
    }

    /// The ids of the records that a reference may mean.
    pub(crate) fn ids_of(&self, reference: &Reference) -> impl Iterator<Item = ObjectId> {
        self.index().records.get(reference)
    }

    /// The ids of the records whose owner references name `owner`. One may come twice.
    pub(crate) fn children_by_reference(&self, owner: &Record) -> impl Iterator<Item = ObjectId> {
        let own = &owner.reference;
        self.index().by_owner(own).get(own)
    }

    /// The ids of the Events about an object.
    pub(crate) fn events_about(&self, record: &Record) -> impl Iterator<Item = ObjectId> {
        let found = self.index().events.get(&record.reference);
        found.filter(|&id| {
            let event = &self.events[id];
            let is_by_uid = event.about.uid.is_some() && record.reference.uid.is_some();
            let is_of_earlier_namesake =
                event.last_time.is_some() && event.last_time < record.created;
            is_by_uid || !is_of_earlier_namesake
        })
    }
}
