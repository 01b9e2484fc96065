//! The objects and Events in which causes are looked for.

mod brief;
mod digest;
pub(super) mod event;
mod extract;
mod identity;
pub(super) mod index;
pub(super) mod labels;
pub(crate) mod live;
mod namesakes;
pub(crate) mod record;
pub(crate) mod reference;
pub(super) mod stale;
mod store;

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::pod::Pod;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::diagnosis::Provenance;
use crate::kubernetes::objects::{Object, Objects, PartialLists};
use crate::options::Limits;
use event::Event;
use index::Index;
use record::Record;
pub use store::ObjectId;
use store::Store;

/// Pods, Events and whatever stands between a workload and its Pods, in any order.
///
/// It may hold those of many workloads: each is matched with its own. The first question after a change
/// indexes the objects again, so to follow a cluster use a [`Monitor`](crate::diagnosis::Monitor).
///
/// ```
/// use jobcond::Document;
/// use jobcond::causes::Evidence;
/// use jobcond::objects::Object;
///
/// let pod = br#"{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "etl-7xk2p"}}"#;
/// let pod = Object::new(Document::parse(pod)?);
/// let mut evidence = Evidence::new();
/// let id = evidence.add(&pod)?.unwrap();
/// assert_eq!(evidence.get(id).unwrap().name(), Some("etl-7xk2p"));
/// assert!(evidence.remove(&pod) && evidence.get(id).is_none());
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone)]
pub struct Evidence {
    pub(crate) records: Store<Record>,
    pub(super) events: Store<Event>,
    index: OnceLock<Arc<Index>>,
    most_bytes: usize,
    /// Why [`Evidence::add_briefly`] first left something out.
    pub(crate) overflow: Option<Error>,
    /// The first object that [`Evidence::add_briefly`] could make nothing of.
    misspelt: Option<Error>,
    partial_lists: PartialLists,
}

impl Evidence {
    /// No evidence yet, under the default limits.
    pub fn new() -> Self {
        Self::with_limits(&Limits::default())
    }

    /// No evidence yet. All that it holds may come to [`Limits::document_bytes`].
    pub fn with_limits(limits: &Limits) -> Self {
        Self {
            records: Store::new(),
            events: Store::new(),
            index: OnceLock::new(),
            most_bytes: limits.document_bytes,
            overflow: None,
            misspelt: None,
            partial_lists: PartialLists::default(),
        }
    }

    /// Keeps a copy of an object, in place of any earlier version of it. Gives its id; an Event has none.
    /// The later version is the one with the higher `resourceVersion`, or else the one that is added later.
    ///
    /// It takes the objects of a watch too. A deleted one stays as evidence, and a Pod stays as it
    /// was when its deletion began: what happens to it after that is no cause.
    ///
    /// # Errors
    /// [`ErrorKind::Limit`] if the evidence would grow too large, or [`ErrorKind::Document`] if the object's
    /// keys are in snake_case. It is then unchanged.
    pub fn add(&mut self, object: &Object<'_>) -> Result<Option<ObjectId>> {
        self.add_from(object, Provenance::default())
    }

    /// As [`Evidence::add`], for an object from a file or a paste.
    ///
    /// # Errors
    /// As [`Evidence::add`].
    pub fn add_from(
        &mut self,
        object: &Object<'_>,
        provenance: Provenance,
    ) -> Result<Option<ObjectId>> {
        let spelling = object.check_spelling();
        spelling.map_err(|error| provenance.explain(error, object))?;
        self.index.take();
        if event::is_event(object) {
            self.add_event(Event::read(object))?;
            return Ok(None);
        }
        let record = Record {
            provenance,
            ..Record::read(object)
        };
        self.add_record(record).map(Some)
    }

    /// Takes note of the Lists around a document's objects, so that a diagnosis tells of one that is incomplete.
    pub fn note_lists(&mut self, document: &Objects<'_>, place: &dyn fmt::Display) {
        self.partial_lists.note(document, place);
    }

    /// Those of the [noted](Evidence::note_lists) Lists that are incomplete.
    pub fn partial_lists(&self) -> &PartialLists {
        &self.partial_lists
    }

    fn add_record(&mut self, mut record: Record) -> Result<ObjectId> {
        if let Some(id) = self.records.id_of(&record) {
            record = after(&self.records[id], record);
        }
        let room = self.most_bytes.saturating_sub(self.events.bytes());
        let id = self.records.insert(record, room);
        id.ok_or_else(|| self.too_large())
    }

    fn add_event(&mut self, event: Event) -> Result<ObjectId> {
        let room = self.most_bytes.saturating_sub(self.records.bytes());
        let id = self.events.insert(event, room);
        id.ok_or_else(|| self.too_large())
    }

    fn too_large(&self) -> Error {
        let message = format!(
            "the objects and Events come to more than {} bytes (limit `document_bytes`)",
            self.most_bytes
        );
        Error::new(ErrorKind::Limit, message)
            .with_help("ask about one namespace or one workload at a time")
    }

    /// Forgets an object or an Event, in whichever version it is here. Says whether it was.
    pub fn remove(&mut self, object: &Object<'_>) -> bool {
        self.index.take();
        if event::is_event(object) {
            self.events.remove(&Event::read(object))
        } else {
            self.records.remove(&Record::read(object))
        }
    }

    /// The latest version of an object, unless it has been forgotten.
    pub fn get(&self, id: ObjectId) -> Option<Object<'_>> {
        self.records.get(id).map(Record::object)
    }

    /// The objects that aren't Events, in the order that they were first added.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, Object<'_>)> {
        self.records.iter().map(|(id, it)| (id, it.object()))
    }

    /// Whether it holds any Event.
    pub fn has_events(&self) -> bool {
        self.events.len() > 0
    }

    pub(super) fn index(&self) -> &Index {
        self.index
            .get_or_init(|| Arc::new(Index::of(&self.records, &self.events)))
    }
}

/// What to keep of a later version. A Pod stays as it was when its deletion began.
fn after(earlier: &Record, later: Record) -> Record {
    let is_past_deletion = earlier.is_pod() && earlier.is_deleted && later.is_deleted;
    if !is_past_deletion || earlier.is_brief || later.is_brief {
        return later;
    }
    Record {
        latest: Some(Box::new(Pod::read(&later))),
        version: later.version,
        ..earlier.clone()
    }
}

impl Default for Evidence {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evidence")
            .field("objects", &self.records.len())
            .field("events", &self.events.len())
            .finish_non_exhaustive()
    }
}
