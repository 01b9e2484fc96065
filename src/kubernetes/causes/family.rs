//! Relates objects: which belong to a workload, and which workloads belong to no other.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::evidence::event::Event;
use super::evidence::index::{MOST_SHARING, too_much_sharing};
use super::evidence::record::Record;
use super::evidence::{Evidence, ObjectId};
use crate::document::index_set::IndexSet;
use crate::document::json::Document;
use crate::error::Result;
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{number_member, text};
use crate::kubernetes::verdict::{RuleSet, State};

/// The workload, or something that it owns at any depth.
pub(super) struct Member<'e> {
    pub(super) record: Cow<'e, Record>,
    pub(super) events: Vec<&'e Event>,
    /// The position of its owner among the members.
    pub(super) owner: Option<usize>,
    /// Whether it or one of its owners below the workload is deleted or has failed.
    pub(super) is_abandoned: bool,
    /// When it last created an object.
    pub(super) newest_child: Option<Timestamp>,
}

/// The workload first, then what it owns, leaving out what has succeeded or been superseded.
pub(super) fn members<'e>(
    workload: &'e Record,
    evidence: &'e Evidence,
    verdicts: &RuleSet,
) -> Vec<Member<'e>> {
    let new_member = |record: Cow<'e, Record>, owner, is_abandoned| Member {
        events: evidence
            .events_about(&record)
            .map(|id| &evidence.events[id])
            .collect(),
        record,
        owner,
        is_abandoned,
        newest_child: None,
    };
    let mut members = vec![new_member(Cow::Borrowed(workload), None, false)];
    let mut seen: HashSet<ObjectId> = evidence.ids_of(&workload.reference).collect();
    let mut gone_names = HashSet::new();

    let mut next = 0;
    while let Some(owner) = members.get(next) {
        let progress = Progress::of(&owner.record);
        let mut newest_child = None;
        let mut found = Vec::new();
        for id in evidence.children_of(&owner.record) {
            if !seen.insert(id) {
                continue;
            }
            let child = &evidence.records[id];
            newest_child = newest_child.max(child.created);
            let state = state_of(child, verdicts);
            if state != State::Succeeded && !progress.has_passed(child) {
                let has_failed = state == State::Failed && !child.is_pod();
                let is_abandoned = owner.is_abandoned || child.is_deleted || has_failed;
                found.push(new_member(Cow::Borrowed(child), Some(next), is_abandoned));
            }
        }
        for pod in gone_pods(owner, evidence) {
            if gone_names.insert(pod.reference.name.clone()) {
                found.push(new_member(Cow::Owned(pod), Some(next), true));
            }
        }
        members[next].newest_child = newest_child;
        members.extend(found);
        next += 1;
    }
    members
}

fn state_of(record: &Record, verdicts: &RuleSet) -> State {
    let rule = verdicts.get(&record.reference.group, &record.reference.kind);
    let verdict = rule.and_then(|rule| rule.verdict(&Document::known_valid(&record.json)).ok());
    verdict.map_or(State::Running, |verdict| verdict.state())
}

/// Once a Pod is gone, only its name in its owner's Events or status ties its own Events to the owner.
fn gone_pods(owner: &Member<'_>, evidence: &Evidence) -> Vec<Record> {
    let mut created = BTreeMap::<(&str, &str), Option<Timestamp>>::new();
    let in_status = owner.record.pod_name();
    if let Some(name) = &in_status {
        created.insert(
            (&owner.record.reference.namespace, name),
            owner.record.created,
        );
    }
    for event in &owner.events {
        if let Some(name) = event.pod_of_controller() {
            let time = created.entry((&event.about.namespace, name)).or_default();
            if event.message.starts_with("Created") {
                *time = event.last_time.max(*time);
            }
        }
    }
    created
        .into_iter()
        .map(|((namespace, name), time)| Record::of_gone_pod(namespace, name, time))
        .filter(|pod| evidence.ids_of(&pod.reference).next().is_none())
        .collect()
}

/// How far an owner has got, which makes some of what it owns a thing of the past.
struct Progress {
    /// Of an Indexed Job.
    completed_indexes: Option<IndexSet>,
    /// Of a Deployment.
    revision: Option<u64>,
    /// Of a StatefulSet that replaces all its Pods, whether they are ready or not.
    update_revision: Option<String>,
}

impl Progress {
    fn of(owner: &Record) -> Self {
        let indexes = text(owner.at(&["status", "completedIndexes"]));
        Self {
            completed_indexes: indexes.and_then(|indexes| indexes.parse().ok()),
            revision: revision(owner),
            update_revision: unconditional_update(owner),
        }
    }

    fn has_passed(&self, child: &Record) -> bool {
        if let Some(completed) = &self.completed_indexes {
            return completion_index(child).is_some_and(|index| completed.contains(index));
        }
        // The Pods of an earlier revision are being replaced, perhaps because they are broken.
        if let Some(latest) = &self.update_revision {
            let own = text(child.at(&["metadata", "labels", "controller-revision-hash"]));
            return own.is_some_and(|own| own != *latest);
        }
        self.revision.is_some() && revision(child).is_some_and(|own| Some(own) < self.revision)
    }
}

/// In order, under `OnDelete` or below a partition, a broken Pod of an earlier revision does block.
fn unconditional_update(set: &Record) -> Option<String> {
    let has = |keys: &[&str], wanted| text(set.at(keys)).is_some_and(|it| it == wanted);
    let rolling = set.at(&["spec", "updateStrategy", "rollingUpdate"]);
    let is_unconditional = has(&["spec", "podManagementPolicy"], "Parallel")
        && !has(&["spec", "updateStrategy", "type"], "OnDelete")
        && number_member::<u32>(rolling, "partition").unwrap_or(0) == 0;
    let revision = text(set.at(&["status", "updateRevision"]))?;
    is_unconditional.then(|| revision.into_owned())
}

fn revision(record: &Record) -> Option<u64> {
    let revision = record.annotation("deployment.kubernetes.io/revision")?;
    revision.parse().ok()
}

pub(super) fn completion_index(pod: &Record) -> Option<u32> {
    let index = pod.annotation("batch.kubernetes.io/job-completion-index")?;
    index.parse().ok()
}

/// Whether a rollout's controller has yet to see its spec, so that its Pods are those of the last one.
pub(super) fn is_unobserved_rollout(workload: &Record) -> bool {
    let generation = number_member::<u64>(workload.at(&["metadata"]), "generation");
    let observed = number_member::<u64>(workload.at(&["status"]), "observedGeneration");
    *workload.reference.group == *"apps" && observed.is_some() && observed < generation
}

impl Evidence {
    /// Those of the `workloads` that no other of them owns, in the order that they were added.
    /// These are the ones to ask about, when a List has them mixed with all that they own.
    ///
    /// # Errors
    /// If so many of them share their Pods that finding all their causes would take too long.
    ///
    /// ```
    /// use jobcond::causes::Evidence;
    /// use jobcond::objects::Object;
    /// use jobcond::{Document, RuleSet};
    ///
    /// let (mut evidence, mut ids) = (Evidence::new(), Vec::new());
    /// for line in std::fs::read_to_string("examples/oom-job.jsonl")?.lines() {
    ///     ids.extend(evidence.add(&Object::new(Document::parse(line.as_bytes())?))?);
    /// }
    /// let top_level = evidence.top_level(&RuleSet::builtin(), &ids)?;
    /// assert_eq!(top_level.len(), 1);
    /// assert_eq!(evidence.get(top_level[0]).unwrap().name(), Some("shards"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn top_level(&self, _rules: &RuleSet, workloads: &[ObjectId]) -> Result<Vec<ObjectId>> {
        self.check_matches()?;
        let workloads = workloads.iter();
        let workloads = workloads.filter_map(|&id| Some((id, self.records.get(id)?)));
        let owned = self.owned_by(workloads.clone().map(|(_, record)| record));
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
                let family = self.owned_by([record]);
                let members = family.iter().map(|&member| &self.records[member]);
                for member in members.chain([record]) {
                    visits += 1 + self.events_about(member).count();
                }
                if visits > MOST_SHARING * (self.records.len() + self.events.len()) + 10_000 {
                    return Err(too_much_sharing());
                }
                reached.extend(family);
            }
        }
        top_level.sort_unstable();
        Ok(top_level)
    }

    /// The ids of all that these objects own, at any depth.
    fn owned_by<'r>(&'r self, roots: impl IntoIterator<Item = &'r Record>) -> HashSet<ObjectId> {
        let mut owned = HashSet::new();
        let mut owners: Vec<_> = roots.into_iter().collect();
        while let Some(owner) = owners.pop() {
            for id in self.children_of(owner) {
                if owned.insert(id) {
                    owners.push(&self.records[id]);
                }
            }
        }
        owned
    }

    /// Forgets the deleted objects and Events that have nothing to do with these workloads.
    pub fn forget_unrelated(&mut self, _rules: &RuleSet, workloads: &[Object<'_>]) {
        let workloads: Vec<_> = workloads.iter().map(Record::read).collect();
        let owned = self.owned_by(&workloads);
        let related = workloads
            .iter()
            .chain(owned.iter().map(|&id| &self.records[id]));
        let events = related.flat_map(|it| self.events_about(it)).collect();
        self.forget_deleted(&owned, &events);
    }
}
