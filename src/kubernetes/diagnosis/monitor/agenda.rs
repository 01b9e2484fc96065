//! Which workloads are due for a look, and what would make each due again.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use crate::kubernetes::causes::ObjectId;
use crate::kubernetes::causes::footprint::Topic;
use crate::sort;

#[derive(Default)]
pub(super) struct Agenda {
    /// Those for the next round.
    due: BTreeSet<ObjectId>,
    /// Those that are left of this one.
    round: BTreeSet<ObjectId>,
    readers: BTreeSet<(Topic, ObjectId)>,
    alarms: BTreeSet<(SystemTime, ObjectId)>,
    /// Each workload's entries in those two.
    triggers: BTreeMap<ObjectId, Triggers>,
}

#[derive(Default)]
struct Triggers {
    topics: Box<[Topic]>,
    time: Option<SystemTime>,
}

impl Agenda {
    pub(super) fn add(&mut self, id: ObjectId) {
        self.due.insert(id);
    }

    pub(super) fn readers_of(&self, topic: Topic) -> impl Iterator<Item = ObjectId> {
        readers_of(&self.readers, topic)
    }

    pub(super) fn touch(&mut self, topic: Topic) {
        self.due.extend(readers_of(&self.readers, topic));
    }

    pub(super) fn pass_time(&mut self, now: SystemTime) {
        while let Some(&(time, id)) = self.alarms.first()
            && time <= now
        {
            self.alarms.pop_first();
            self.add(id);
        }
    }

    /// Gives its workloads, with any that were left of the last one.
    pub(super) fn start_round(&mut self) -> &BTreeSet<ObjectId> {
        self.round.append(&mut self.due);
        &self.round
    }

    /// How many workloads have had a look.
    pub(super) fn planned(&self) -> usize {
        self.triggers.len()
    }

    pub(super) fn next(&mut self) -> Option<ObjectId> {
        self.round.pop_first()
    }

    /// Makes a workload due at a change to any of these topics, or at that time.
    pub(super) fn plan(&mut self, id: ObjectId, mut topics: Vec<Topic>, time: Option<SystemTime>) {
        sort::ascending(&mut topics);
        topics.dedup();
        let triggers = self.triggers.entry(id).or_default();
        if let Some(earlier) = std::mem::replace(&mut triggers.time, time) {
            self.alarms.remove(&(earlier, id));
        }
        self.alarms.extend(time.map(|time| (time, id)));
        if *triggers.topics == *topics {
            return;
        }
        for &topic in &triggers.topics {
            if topics.binary_search(&topic).is_err() {
                self.readers.remove(&(topic, id));
            }
        }
        for &topic in &topics {
            if triggers.topics.binary_search(&topic).is_err() {
                self.readers.insert((topic, id));
            }
        }
        triggers.topics = topics.into();
    }

    pub(super) fn forget(&mut self, id: ObjectId) {
        self.plan(id, Vec::new(), None);
        self.triggers.remove(&id);
        self.due.remove(&id);
    }
}

fn readers_of(all: &BTreeSet<(Topic, ObjectId)>, topic: Topic) -> impl Iterator<Item = ObjectId> {
    let range = (topic, ObjectId::FIRST)..=(topic, ObjectId::LAST);
    all.range(range).map(|&(_, id)| id)
}
