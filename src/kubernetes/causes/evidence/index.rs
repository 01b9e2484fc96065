//! Finds what an object owns, and its Events, without a search.

use std::collections::{HashMap, HashSet};

use super::event::Event;
use super::record::Record;
use super::reference::{ByReference, Reference};
use super::store::{ObjectId, Store};
use super::{Evidence, labels};
use crate::error::{Error, ErrorKind, Result};

/// How many workloads may share an object, on average. Each looks at all that it owns.
pub(crate) const MOST_SHARING: usize = 16;

pub(crate) fn too_much_sharing() -> Error {
    let message = format!("more than {MOST_SHARING} workloads share each object, on average");
    Error::new(ErrorKind::Limit, message).with_help("ask about fewer workloads at a time")
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    records: ByReference,
    records_by_owner: ByReference,
    /// The same without namespaces, for a workload that names none, as a manifest may.
    records_by_owner_anywhere: ByReference,
    pod_count: usize,
    /// The records none of whose owners is in the evidence, by the labels that name a workload.
    orphans_by_label: HashMap<String, Vec<ObjectId>>,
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
                for key in labels::keys_of_member(record) {
                    let orphans = index.orphans_by_label.entry(key).or_default();
                    orphans.push(id);
                }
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
        let mut pods: HashSet<_> = own_events.filter_map(Event::pod_of_controller).collect();
        let in_status = record.pod_name();
        pods.extend(in_status.as_deref());
        let events_of_pods = pods.into_iter().map(|name| {
            let pod = Reference::new(None, "", "Pod", &own.namespace, name);
            self.events.count(&pod)
        });
        self.by_owner(own).count(own)
            + self.labelled_for(record).len()
            + self.events.count(own)
            + events_of_pods.sum::<usize>()
    }

    fn by_owner(&self, owner: &Reference) -> &ByReference {
        if owner.namespace.is_empty() {
            &self.records_by_owner_anywhere
        } else {
            &self.records_by_owner
        }
    }

    fn labelled_for(&self, workload: &Record) -> &[ObjectId] {
        let key = labels::key_of_workload(workload);
        let orphans = key.and_then(|key| self.orphans_by_label.get(&key));
        orphans.map_or(&[], Vec::as_slice)
    }
}

/// A small input may be as tangled as it likes.
fn most_matches(objects: usize) -> usize {
    MOST_SHARING * objects + 1_000_000
}

impl Evidence {
    /// Refuses evidence in which so many namesakes match so many objects that relating them is quadratic.
    pub(crate) fn check_matches(&self) -> Result<()> {
        if self.index().matches > most_matches(self.records.len() + self.events.len()) {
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

    /// The ids of the records that belong directly to `owner`. One may come twice.
    pub(crate) fn children_of(&self, owner: &Record) -> impl Iterator<Item = ObjectId> {
        let index = self.index();
        let labelled = index
            .labelled_for(owner)
            .iter()
            .copied()
            .filter(|&id| labels::is_member(&self.records[id], owner));
        self.children_by_reference(owner).chain(labelled)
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
