//! Finds what an object owns, and its Events, without a search.

use std::collections::HashMap;

use super::event::Event;
use super::record::Record;
use super::reference::{ByReference, Reference};
use super::{Evidence, labels};

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    records: ByReference,
    records_by_owner: ByReference,
    /// The records none of whose owners is in the evidence, by the labels that name a workload.
    orphans_by_label: HashMap<String, Vec<usize>>,
    events: ByReference,
}

impl Index {
    pub(super) fn of(records: &[Record], events: &[Event]) -> Self {
        let mut index = Self::default();
        for (position, record) in records.iter().enumerate() {
            index.records.insert(&record.reference, position);
            for owner in &record.owners {
                index.records_by_owner.insert(owner, position);
            }
        }
        for (position, record) in records.iter().enumerate() {
            if !record.owners.iter().any(|owner| index.records.has(owner)) {
                for key in labels::keys_of_member(record) {
                    let orphans = index.orphans_by_label.entry(key).or_default();
                    orphans.push(position);
                }
            }
        }
        for (position, event) in events.iter().enumerate() {
            index.events.insert(&event.about, position);
        }
        index
    }
}

impl Evidence {
    /// The positions of the records that a reference may mean.
    pub(crate) fn positions_of(&self, reference: &Reference) -> impl Iterator<Item = usize> {
        self.index().records.get(reference)
    }

    /// The positions of the records that belong directly to `owner`. One may come twice.
    pub(crate) fn children_of(&self, owner: &Record) -> impl Iterator<Item = usize> {
        let index = self.index();
        let labelled = labels::key_of_workload(owner)
            .and_then(|key| index.orphans_by_label.get(&key))
            .into_iter()
            .flatten()
            .copied()
            .filter(|&position| labels::is_member(&self.records[position], owner));
        index.records_by_owner.get(&owner.reference).chain(labelled)
    }

    /// The positions of the Events about an object.
    pub(crate) fn events_about(&self, record: &Record) -> impl Iterator<Item = usize> {
        let found = self.index().events.get(&record.reference);
        found.filter(|&position| {
            let event = &self.events[position];
            let is_by_uid = event.about.uid.is_some() && record.reference.uid.is_some();
            let is_of_earlier_namesake =
                event.last_time.is_some() && event.last_time < record.created;
            is_by_uid || !is_of_earlier_namesake
        })
    }
}
