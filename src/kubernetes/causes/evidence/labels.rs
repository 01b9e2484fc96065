//! Ties an object to a workload by a label, for when the objects between them aren't given.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use super::record::Record;
use super::reference::{Ids, insert_in_order, remove_from};
use super::{Evidence, ObjectId};
use crate::kubernetes::kinds::pods::Label;
use crate::kubernetes::objects::fields::text_member;

/// Ids by namespace, and by what a label says that their workload is called.
type ByWorkload = HashMap<(String, String), Ids>;

/// The records none of whose owners is in the evidence.
#[derive(Debug, Default)]
pub(super) struct Orphans {
    ids: BTreeSet<ObjectId>,
    /// Which labels matter depends on the rules, so each is indexed when it is first asked for.
    by_label: Mutex<HashMap<Label, ByWorkload>>,
}

impl Orphans {
    pub(super) fn set(&mut self, id: ObjectId, record: &Record, is_orphan: bool) {
        let has_changed = match is_orphan {
            true => self.ids.insert(id),
            false => self.ids.remove(&id),
        };
        if !has_changed {
            return;
        }
        let by_label = self.by_label.get_mut();
        for (label, by_workload) in by_label.unwrap_or_else(PoisonError::into_inner) {
            let Some(name) = name_of_workload(record, label) else {
                continue;
            };
            let key = (record.reference.namespace.to_string(), name);
            match is_orphan {
                true => insert_in_order(by_workload.entry(key).or_default(), id),
                false => remove_from(by_workload, &key, id),
            }
        }
    }

    /// What an orphan's labels call its workload, of the labels that have been asked for.
    pub(super) fn names_of_workloads(&self, id: ObjectId, record: &Record) -> Vec<String> {
        if !self.ids.contains(&id) {
            return Vec::new();
        }
        let by_label = self.by_label.lock().unwrap_or_else(PoisonError::into_inner);
        let labels = by_label.keys();
        labels.flat_map(|it| name_of_workload(record, it)).collect()
    }
}

impl Evidence {
    /// The orphans in a namespace whose label gives this name. They may be a namesake's: see [`is_member`].
    pub(crate) fn labelled(&self, label: &Label, namespace: &str, name: &str) -> Vec<ObjectId> {
        let Orphans { ids, by_label } = &self.index().orphans;
        let mut by_label = by_label.lock().unwrap_or_else(PoisonError::into_inner);
        let by_workload = by_label.entry(label.clone()).or_insert_with(|| {
            let mut by_workload = ByWorkload::new();
            for &id in ids {
                let record = &self.records[id];
                if let Some(name) = name_of_workload(record, label) {
                    let key = (record.reference.namespace.to_string(), name);
                    by_workload.entry(key).or_default().push(id);
                }
            }
            by_workload
        });
        let found = by_workload.get(&(namespace.to_owned(), name.to_owned()));
        found.map_or_else(Vec::new, |ids| ids.to_vec())
    }
}

fn name_of_workload(record: &Record, label: &Label) -> Option<String> {
    let labels = record.at(&["metadata", "labels"]);
    match (label, record.owners.as_slice()) {
        (Label::Name(key), _) => text_member(labels, key).map(String::from),
        (Label::OwnerSuffix(key), [owner]) => {
            let suffix = format!("-{}", text_member(labels, key)?);
            owner.name.strip_suffix(&suffix).map(String::from)
        }
        (Label::OwnerSuffix(_), _) => None,
    }
}

/// Whether an object with the workload's label is this workload's, and not a namesake's.
pub(crate) fn is_member(record: &Record, workload: &Record) -> bool {
    let is_older = record.created.is_some() && record.created < workload.created;
    let is_of_namesake = record.owners.iter().any(|owner| {
        owner.name == workload.reference.name && owner.group == workload.reference.group
    });
    !is_older && !is_of_namesake
}
