//! Changes the evidence in place, index and all, and says what each change bears on.
//!
//! It is for the objects of a cluster, each of which has a uid of its own. A redacted dump's take
//! the whole evidence to sort out.

use std::sync::Arc;

use super::event::{self, Event};
use super::index::Index;
use super::record::Record;
use super::store::{ObjectId, Store, version_of};
use super::{Evidence, after};
use crate::document::json::Document;
use crate::error::Result;
use crate::kubernetes::causes::footprint::Topic;
use crate::kubernetes::causes::pod::Phase;
use crate::kubernetes::objects::Object;
use crate::kubernetes::trim::Trimmer;

/// Stands for an object or an Event that a [`Monitor`](crate::diagnosis::Monitor) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    id: ObjectId,
    is_event: bool,
}

impl Handle {
    pub(crate) fn of_object(id: ObjectId) -> Self {
        let is_event = false;
        Self { id, is_event }
    }

    pub(crate) fn of_event(id: ObjectId) -> Self {
        let is_event = true;
        Self { id, is_event }
    }

    /// Its id in the evidence. An Event has none.
    pub fn object(self) -> Option<ObjectId> {
        (!self.is_event).then_some(self.id)
    }
}

/// What is kept of one version of an object.
pub(crate) enum Item {
    Record(Record),
    Event(Event),
}

impl Item {
    pub(crate) fn read(object: &Object<'_>, trimmer: &mut Trimmer) -> Self {
        let version = version_of(object);
        if event::is_event(object) {
            let mut event = Event::read(object);
            event.is_deleted = false;
            return Self::Event(event);
        }
        let json = trimmer.trim(object);
        let trimmed = Object::new(Document::known_valid(&json));
        let mut record = Record::with_json(&trimmed, json.as_slice().into());
        record.version = version;
        Self::Record(record)
    }
}

/// The fields of an [`Evidence`], to be changed together.
struct Parts<'e> {
    index: &'e mut Index,
    records: &'e mut Store<Record>,
    events: &'e mut Store<Event>,
}

impl Evidence {
    fn parts(&mut self) -> Parts<'_> {
        // A clone may share the index.
        if self.index.get_mut().and_then(Arc::get_mut).is_none() {
            self.index = Arc::new(Index::of(&self.records, &self.events)).into();
        }
        let index = self.index.get_mut().and_then(Arc::get_mut);
        Parts {
            index: index.expect("it was just made, unless nothing else had it"),
            records: &mut self.records,
            events: &mut self.events,
        }
    }

    /// That of any version of the item that is here.
    pub(crate) fn handle_of(&self, item: &Item) -> Option<Handle> {
        match item {
            Item::Record(record) => self.records.id_of(record).map(Handle::of_object),
            Item::Event(event) => self.events.id_of(event).map(Handle::of_event),
        }
    }

    /// Whether a later version than `item` is here, under that handle.
    pub(crate) fn has_later(&self, known: Handle, item: &Item) -> bool {
        let (kept, given) = match item {
            Item::Record(record) => (self.records[known.id].version, record.version),
            Item::Event(event) => (self.events[known.id].version, event.version),
        };
        given.is_some() && given < kept
    }

    /// Fails if the evidence has reached its limit.
    pub(crate) fn check_room(&self) -> Result<()> {
        if self.records.bytes() + self.events.bytes() >= self.most_bytes {
            return Err(self.too_large());
        }
        Ok(())
    }

    /// Keeps an item, whatever the limit. `known` is [its handle](Self::handle_of).
    pub(crate) fn put(
        &mut self,
        known: Option<Handle>,
        item: Item,
        touched: &mut Vec<Topic>,
    ) -> Handle {
        let known = known.map(|it| it.id);
        match item {
            Item::Record(it) => Handle::of_object(self.parts().put_record(known, it, touched)),
            Item::Event(it) => Handle::of_event(self.parts().put_event(known, it, touched)),
        }
    }

    /// Notes that an object has been deleted, or that an Event has expired.
    pub(crate) fn mark_gone(&mut self, handle: Handle, touched: &mut Vec<Topic>) {
        let mut parts = self.parts();
        if handle.is_event {
            if let Some(event) = parts.events.get_mut(handle.id) {
                event.is_deleted = true;
                touched.extend(Topic::around(&event.about));
            }
        } else if let Some(record) = parts.records.get_mut(handle.id) {
            record.is_deleted = true;
            record.is_gone |= record.latest.is_none();
            if let Some(pod) = &mut record.latest {
                pod.is_gone = true;
            }
            parts.touch(handle.id, touched);
            let record = &parts.records[handle.id];
            parts
                .index
                .renew_digest(record, parts.records, parts.events);
        }
    }

    pub(crate) fn discard(&mut self, handle: Handle, touched: &mut Vec<Topic>) {
        let mut parts = self.parts();
        if handle.is_event {
            if let Some(event) = parts.events.take(handle.id) {
                let Parts { index, .. } = parts;
                index.events.remove(&event.about, handle.id);
                index.note_events_of(&event.about, parts.records, parts.events);
                touched.extend(Topic::around(&event.about));
            }
            return;
        }
        parts.touch(handle.id, touched);
        if let Some(record) = parts.records.take(handle.id) {
            parts.index.unfile(handle.id, &record);
            parts.index.orphans.set(handle.id, &record, false);
            parts
                .index
                .note_orphans_of(&record.reference, parts.records);
        }
    }

    pub(crate) fn is_succeeded_pod(&self, id: ObjectId) -> bool {
        self.records.get(id).and_then(Phase::of) == Some(Phase::Succeeded)
    }

    /// The objects and Events of the kinds that pass the test.
    pub(crate) fn of_kinds(&self, is_kept: impl Fn(&str, &str) -> bool) -> Self {
        let mut part = self.clone();
        part.index.take();
        part.records
            .retain(|_, it| is_kept(&it.reference.group, &it.reference.kind));
        if !is_kept("", "Event") {
            part.events = Store::new();
        }
        part
    }
}

impl Parts<'_> {
    fn touch(&mut self, id: ObjectId, touched: &mut Vec<Topic>) {
        let Some(record) = self.records.get(id) else {
            return;
        };
        let own = &record.reference;
        touched.push(Topic::family(&own.namespace, &own.name));
        touched.push(Topic::owner(&own.namespace, &own.name));
        touched.extend(record.owners.iter().flat_map(Topic::around));
        for name in self.index.orphans.names_of_workloads(id, record) {
            touched.push(Topic::family(&own.namespace, &name));
        }
    }

    fn put_record(
        &mut self,
        known: Option<ObjectId>,
        mut record: Record,
        touched: &mut Vec<Topic>,
    ) -> ObjectId {
        let mut is_filed = false;
        if let Some(id) = known {
            if let Some(earlier) = self.records.get_mut(id)
                && earlier.json == record.json
                && !earlier.is_deleted
            {
                earlier.version = record.version;
                return id;
            }
            self.touch(id, touched);
            let earlier = &self.records[id];
            record.reference.share(Some(&earlier.reference));
            record = after(earlier, record);
            self.index.orphans.set(id, earlier, false);
            is_filed = earlier.owners == record.owners;
            if !is_filed {
                self.index.unfile(id, earlier);
            }
        }
        self.index.share_names(&mut record, self.records);
        let id = self.records.put(known, record, usize::MAX);
        let id = id.expect("there is no limit");
        let record = &self.records[id];
        if !is_filed {
            self.index.file(id, record);
        }
        self.index.note_whether_orphan(id, record);
        if known.is_none() {
            self.index.note_orphans_of(&record.reference, self.records);
        }
        self.index.renew_digest(record, self.records, self.events);
        self.touch(id, touched);
        id
    }

    fn put_event(
        &mut self,
        known: Option<ObjectId>,
        mut event: Event,
        touched: &mut Vec<Topic>,
    ) -> ObjectId {
        if let Some(id) = known
            && let Some(earlier) = self.events.get_mut(id)
        {
            earlier.version = event.version;
            if *earlier == event {
                return id;
            }
            self.index.events.remove(&earlier.about, id);
        }
        self.index
            .share_names_of_event(&mut event.about, self.records, self.events);
        let id = self.events.put(known, event, usize::MAX);
        let id = id.expect("there is no limit");
        let about = &self.events[id].about;
        self.index.events.insert(about, id);
        self.index.note_events_of(about, self.records, self.events);
        touched.extend(Topic::around(about));
        id
    }
}
