//! Which objects belong to which, and which workloads belong to no other.

use std::cell::Cell;
use std::collections::HashSet;

use super::evidence::index::{MOST_SHARING, too_much_sharing};
use super::evidence::labels::is_member;
use super::evidence::record::Record;
use super::evidence::{Evidence, ObjectId};
use crate::error::Result;
use crate::kubernetes::kinds::pods::Pods;
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::RuleSet;
use crate::sort;

/// The evidence, as the kinds of a rule set relate it.
pub(super) struct Relations<'a> {
    pub(super) evidence: &'a Evidence,
    pub(super) rules: &'a RuleSet,
    /// How many objects and Events the kinds' keys have led to. The index can't count these in advance.
    matches: Cell<usize>,
}

impl<'a> Relations<'a> {
    pub(super) fn new(evidence: &'a Evidence, rules: &'a RuleSet) -> Self {
        Self {
            evidence,
            rules,
            matches: Cell::new(0),
        }
    }

    /// Refuses evidence in which relating the objects is quadratic. From then on, labels match nothing.
    pub(super) fn check(&self) -> Result<()> {
        self.evidence.check_matches(self.matches.get())
    }

    pub(super) fn count(&self, matches: usize) {
        self.matches.set(self.matches.get() + matches);
    }

    fn pods_of(&self, record: &Record) -> &'a Pods {
        &record.reference.kind_in(self.rules).facts().pods
    }

    /// The objects whose owners are absent, and whose label says that they belong to this one.
    pub(super) fn children_by_label(&self, owner: &Record) -> Vec<ObjectId> {
        let own = &owner.reference;
        let mut ids = Vec::new();
        for (label, name) in self.pods_of(owner).ties(&own.name, &owner.document()) {
            if self.check().is_ok() {
                ids.extend(self.evidence.labelled(&label, &own.namespace, &name));
            }
        }
        self.count(ids.len());
        ids.retain(|&id| is_member(&self.evidence.records[id], owner));
        ids
    }

    /// The name of the one Pod that the object names itself.
    pub(super) fn named_pod(&self, owner: &Record) -> Option<String> {
        let name = self.pods_of(owner).named(&owner.document())?;
        let namespace = &owner.reference.namespace;
        self.count(self.evidence.index().count_events_of_pod(namespace, &name));
        Some(name)
    }

    /// The ids of all that these objects own, at any depth.
    fn owned_by<'r>(&self, roots: impl IntoIterator<Item = &'r Record>) -> HashSet<ObjectId>
    where
        'a: 'r,
    {
        let mut owned = HashSet::new();
        let mut owners: Vec<_> = roots.into_iter().collect();
        while let Some(owner) = owners.pop() {
            let by_label = self.children_by_label(owner);
            for id in self.evidence.children_by_reference(owner).chain(by_label) {
                if owned.insert(id) {
                    owners.push(self.evidence.owned_record(id));
                }
            }
        }
        owned
    }
}

impl Evidence {
    /// The objects that pass the test and that no other such object owns, in the order that they were added.
    /// These are the ones to ask about, when a List has them mixed with all that they own.
    ///
    /// # Errors
    /// If so many of them share their Pods that finding all their causes would take too long.
    ///
    /// ```
    /// use jobcond::{Document, causes::Evidence, objects::Object};
    ///
    /// let mut evidence = Evidence::new();
    /// for line in std::fs::read_to_string("examples/oom-job.jsonl")?.lines() {
    ///     evidence.add(&Object::new(Document::parse(line.as_bytes())?))?;
    /// }
    /// let workloads = evidence.workloads(|object| matches!(object.kind(), Some("Job" | "Pod")))?;
    /// assert_eq!(workloads.iter().map(Object::name).collect::<Vec<_>>(), [Some("shards")]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn workloads(
        &self,
        mut is_workload: impl FnMut(&Object<'_>) -> bool,
    ) -> Result<Vec<Object<'_>>> {
        let passing = self.objects().filter(|(_, object)| is_workload(object));
        let ids: Vec<_> = passing.map(|(id, _)| id).collect();
        let top_level = self.top_level(&RuleSet::builtin(), &ids)?;
        Ok(top_level
            .into_iter()
            .filter_map(|id| self.get(id))
            .collect())
    }

    /// As [`Evidence::workloads`], among these objects, and as the kinds of `rules` relate them.
    ///
    /// # Errors
    /// As [`Evidence::workloads`].
    pub fn top_level(&self, rules: &RuleSet, workloads: &[ObjectId]) -> Result<Vec<ObjectId>> {
        let relations = Relations::new(self, rules);
        relations.check()?;
        let workloads = workloads.iter();
        let workloads = workloads.filter_map(|&id| Some((id, self.records.get(id)?)));
        let owned = relations.owned_by(workloads.clone().map(|(_, record)| record));
        let mut reached = HashSet::new();
        let mut top_level = Vec::new();
        let mut visits = 0;
        // In the second round come those that own each other in a ring.
        for takes_owned in [false, true] {
            for (id, record) in workloads.clone() {
                if owned.contains(&id) != takes_owned || !reached.insert(id) {
                    continue;
                }
                top_level.push(id);
                let family = relations.owned_by([record]);
                let members = family.iter().map(|&member| self.owned_record(member));
                for member in members.chain([record]) {
                    visits += 1 + self.events_about(member).count();
                    // The answer doesn't matter here, but that Pod's Events count as matches.
                    relations.named_pod(member);
                }
                relations.check()?;
                if visits > MOST_SHARING * (self.records.len() + self.events.len()) + 10_000 {
                    return Err(too_much_sharing());
                }
                reached.extend(family);
            }
        }
        sort::ascending(&mut top_level);
        Ok(top_level)
    }

    /// The ids of all that these objects own, at any depth.
    pub(crate) fn owned_by(&self, rules: &RuleSet, owners: &[ObjectId]) -> HashSet<ObjectId> {
        Relations::new(self, rules).owned_by(owners.iter().flat_map(|&id| self.records.get(id)))
    }
}
