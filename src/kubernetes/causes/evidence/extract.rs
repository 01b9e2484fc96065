//! Writes out the part of the evidence that one workload's diagnosis rests on.
//!
//! An extract is a JSON array of what a watch might have sent, so [`Evidence::add`] reads it as it reads any other.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::event::Event;
use super::record::Record;
use super::reference::Reference;
use super::{Evidence, ObjectId};
use crate::document::json::Document;
use crate::error::Result;
use crate::kubernetes::causes::family::{self, Member};
use crate::kubernetes::causes::pod;
use crate::kubernetes::causes::relations::Relations;
use crate::kubernetes::causes::subject::ObjectWriter;
use crate::kubernetes::objects;
use crate::kubernetes::verdict::RuleSet;
use crate::sort;

/// A run is told of as the last or an earlier one, and with how the one before the last ended.
const RUNS_THAT_MATTER: usize = 2;

impl Evidence {
    /// `None` if the workload is not here, or its relations are too tangled to follow.
    pub(crate) fn extract(&self, workload: ObjectId, rules: &RuleSet) -> Option<Vec<u8>> {
        let record = self.records.get(workload)?;
        let relations = Relations::new(self, rules);
        let members = family::members(record, &relations).ok()?;

        let mut ids = vec![workload];
        ids.extend(self.schedule_of(record, rules));
        let mut nameless = Vec::new();
        for (position, member) in members.iter().enumerate() {
            // The others only stand in for an object of which Events are left.
            if let Cow::Borrowed(record) = member.record {
                match self.records.id_of(record) {
                    Some(id) => ids.push(id),
                    None => nameless.extend((position > 0).then_some(record)),
                }
            }
            if position == 0 || member.owner.is_some() {
                ids.extend(self.past_children_that_matter(member, &relations));
            }
        }
        // In the order that they came, which decides some ties.
        let records = BTreeMap::from_iter(ids.into_iter().map(|id| (id, &self.records[id])));

        let mut extract = Extract::default();
        for record in records.into_values().chain(nameless) {
            extract.add_record(record, record.is_gone);
        }
        for event in members.iter().flat_map(|member| &member.events) {
            extract.add_event(event);
        }
        Some(extract.finish())
    }

    /// What has succeeded or been superseded is no member. But its owner's warnings are stale if they are older
    /// than its newest child, and a Pod that its owner names would be taken for gone.
    fn past_children_that_matter(
        &self,
        owner: &Member<'_>,
        relations: &Relations<'_>,
    ) -> Vec<ObjectId> {
        let record = &owner.record;
        let mut children = relations.children_by_label(record);
        children.extend(self.children_by_reference(record));
        let is_newest = |id: &ObjectId| self.records[*id].created == owner.newest_child;
        let mut ids = Vec::from_iter(children.into_iter().find(is_newest));

        let in_status = relations.named_pod(record);
        let in_status = in_status.as_deref().map(|name| (&record.reference, name));
        let events = owner.events.iter();
        let in_events = events.filter_map(|it| Some((&it.about, it.pod_of_controller()?)));
        for (by, name) in in_events.chain(in_status) {
            let pod = Reference::new(None, "", "Pod", &by.namespace, name);
            ids.extend(self.ids_of(&pod).next());
        }
        ids
    }

    /// The schedule that owns a run, and its newest runs.
    fn schedule_of(&self, run: &Record, rules: &RuleSet) -> Vec<ObjectId> {
        let Some(id) = run.owners.first().and_then(|it| self.ids_of(it).next()) else {
            return Vec::new();
        };
        let schedule = &self.records[id];
        let Some(keys) = &schedule.reference.kind_in(rules).facts().runs else {
            return Vec::new();
        };
        let is_run = |id: &ObjectId| {
            let child = &self.records[*id];
            keys.kinds.iter().any(|it| child.is(&it.group, &it.kind))
        };
        let mut runs = Vec::from_iter(self.children_by_reference(schedule).filter(is_run));
        sort::by_key(&mut runs, |&id| (self.records[id].created, id));
        runs.dedup();
        let newest = runs.into_iter().rev().take(RUNS_THAT_MATTER);
        newest.chain([id]).collect()
    }

    /// An extract of what was here at `time`, and that `present` no longer has. The Pods among it are gone.
    pub(crate) fn extract_lost(&self, time: Timestamp, present: &Self) -> Vec<u8> {
        let mut extract = Extract::default();
        for (_, record) in self.records.iter() {
            // A Normal Event tells of a next step, so what held the object up then may have cleared.
            let has_moved_on = present.events_about(record).any(|id| {
                let event = &present.events[id];
                !event.is_warning && event.first_time > Some(time)
            });
            if present.records.id_of(record).is_none() && !has_moved_on {
                extract.add_record(record, record.is_gone || record.is_pod());
            }
        }
        for (_, event) in self.events.iter() {
            extract.add_event(event);
        }
        extract.finish()
    }

    /// `json` is valid JSON.
    pub(crate) fn add_extract(&mut self, json: &[u8]) -> Result<()> {
        for object in objects::open(&Document::known_valid(json)) {
            self.add(&object?)?;
        }
        Ok(())
    }

    /// Whether the workload is or owns a Pod that has not ended, and is not being deleted.
    pub(crate) fn has_live_pod(&self, workload: ObjectId, rules: &RuleSet) -> bool {
        let ids = self.owned_by(rules, &[workload]).into_iter();
        let mut records = ids.chain([workload]).filter_map(|id| self.records.get(id));
        records.any(|it| it.is_pod() && !it.is_deleted && !pod::has_ended(it))
    }
}

#[derive(Default)]
struct Extract {
    items: Vec<u8>,
    /// An Event may be about several members.
    events: HashSet<*const Event>,
    /// The uid and the name of each Event so far.
    identities: HashSet<(String, String)>,
}

impl Extract {
    fn add_record(&mut self, record: &Record, is_gone: bool) {
        self.add_object(&record.json, is_gone);
        // A second version, of which the causes read just the phase, and whether it is gone.
        if let Some(latest) = &record.latest {
            let mut status = ObjectWriter::new();
            status.text("phase", latest.status.phase.into());
            let mut pod = ObjectWriter::new();
            pod.text("apiVersion", "v1").text("kind", "Pod");
            pod.json("metadata", record.at(&["metadata"]));
            pod.json("status", &status.finish());
            self.add_object(&pod.finish(), is_gone || latest.is_gone);
        }
    }

    fn add_object(&mut self, json: &[u8], is_gone: bool) {
        self.items
            .push(if self.items.is_empty() { b'[' } else { b',' });
        if is_gone {
            let mut deletion = ObjectWriter::new();
            deletion.text("type", "DELETED").json("object", json);
            self.items.extend(deletion.finish());
        } else {
            self.items.extend(json);
        }
    }

    fn add_event(&mut self, event: &Event) {
        if !self.events.insert(event) {
            return;
        }
        let mut json = ObjectWriter::new();
        json.text("apiVersion", "v1").text("kind", "Event");
        json.json("metadata", &self.metadata_of(event));
        json.json("involvedObject", &involved_object(event));
        let type_ = match event.is_warning {
            true => "Warning",
            false => "Normal",
        };
        json.text("type", type_).text("reason", &event.reason);
        json.text("message", &event.message);
        json.json("count", event.count.to_string().as_bytes());
        for (key, time) in [
            ("firstTimestamp", event.first_time),
            ("lastTimestamp", event.last_time),
        ] {
            if let Some(time) = time {
                json.text(key, &time.to_string());
            }
        }
        self.add_object(&json.finish(), false);
    }

    /// An Event's name is not kept. This one has the same serial, and tells it from the others.
    fn metadata_of(&mut self, event: &Event) -> Vec<u8> {
        let uid = event.uid.as_deref().unwrap_or_default();
        let mut name = match event.serial {
            Some(serial) => format!("event.{serial:x}"),
            None => "event".to_owned(),
        };
        if !self.identities.insert((uid.to_owned(), name.clone())) {
            name = format!("{}-{name}", self.events.len());
        }
        let mut metadata = ObjectWriter::new();
        metadata.text("name", &name).text("uid", uid);
        metadata.finish()
    }

    fn finish(mut self) -> Vec<u8> {
        if self.items.is_empty() {
            self.items.push(b'[');
        }
        self.items.push(b']');
        self.items
    }
}

fn involved_object(event: &Event) -> Vec<u8> {
    let about = &event.about;
    let api_version = format!("{}/v1", about.group);
    let mut json = ObjectWriter::new();
    json.text("apiVersion", api_version.trim_start_matches('/'));
    json.text("kind", &about.kind);
    json.text("namespace", &about.namespace);
    json.text("name", &about.name);
    if let Some(uid) = &about.uid {
        json.text("uid", uid);
    }
    if let Some(container) = &event.container {
        let list = match event.is_of_init {
            true => "initContainers",
            false => "containers",
        };
        json.text("fieldPath", &format!("spec.{list}{{{container}}}"));
    }
    json.finish()
}
