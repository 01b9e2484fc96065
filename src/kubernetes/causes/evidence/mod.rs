//! The objects and Events in which causes are looked for.

pub(super) mod event;
pub(super) mod index;
mod labels;
pub(crate) mod record;
pub(super) mod reference;
pub(super) mod stale;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::Object;
use crate::options::Limits;
use event::Event;
use index::Index;
use record::Record;

/// What an object or an Event takes beside its text: its fields, and its places in the index.
const OVERHEAD_BYTES: usize = 512;

/// Pods, Events and whatever stands between a workload and its Pods, in any order.
///
/// It may hold those of many workloads: each is matched with its own. Add all the objects before
/// asking for causes, as the first question after a change indexes them again.
#[derive(Clone)]
pub struct Evidence {
    pub(crate) records: Vec<Record>,
    pub(super) events: Vec<Event>,
    /// Positions in `records` and `events`, by identity.
    record_positions: HashMap<Arc<str>, usize>,
    event_positions: HashMap<Arc<str>, usize>,
    index: OnceLock<Index>,
    bytes: usize,
    most_bytes: usize,
}

impl Evidence {
    /// No evidence yet, under the default limits.
    pub fn new() -> Self {
        Self::with_limits(&Limits::default())
    }

    /// No evidence yet. All that is added may come to [`Limits::document_bytes`].
    pub fn with_limits(limits: &Limits) -> Self {
        Self {
            records: Vec::new(),
            events: Vec::new(),
            record_positions: HashMap::new(),
            event_positions: HashMap::new(),
            index: OnceLock::new(),
            bytes: 0,
            most_bytes: limits.document_bytes,
        }
    }

    /// Keeps a copy of an object, in place of any earlier version of it.
    ///
    /// It takes the objects of a watch too. A deleted one stays as evidence, and a Pod stays as it
    /// was when its deletion began: what happens to it after that is no cause.
    ///
    /// # Errors
    /// [`ErrorKind::Limit`] if the evidence would grow too large. It is then unchanged.
    pub fn add(&mut self, object: &Object<'_>) -> Result<()> {
        self.insert(object).map(drop)
    }

    /// Gives the object's position in `records`, or `None` for an Event.
    pub(crate) fn insert(&mut self, object: &Object<'_>) -> Result<Option<usize>> {
        self.index.take();
        if event::is_event(object) {
            self.insert_event(Event::read(object))?;
            return Ok(None);
        }
        self.insert_record(Record::read(object)).map(Some)
    }

    fn insert_record(&mut self, record: Record) -> Result<usize> {
        let identity = record.reference.identity();
        let known = identity.and_then(|identity| self.record_positions.get(identity));
        let Some(&position) = known else {
            self.charge(0, record.bytes() + OVERHEAD_BYTES)?;
            if let Some(identity) = identity {
                self.record_positions
                    .insert(identity.clone(), self.records.len());
            }
            self.records.push(record);
            return Ok(self.records.len() - 1);
        };
        let earlier = &self.records[position];
        if !(earlier.is_pod() && earlier.is_deleted && record.is_deleted) {
            self.charge(earlier.bytes(), record.bytes())?;
            self.records[position] = record;
        }
        Ok(position)
    }

    fn insert_event(&mut self, event: Event) -> Result<()> {
        let identity = event.identity.as_ref();
        match identity.and_then(|identity| self.event_positions.get(identity)) {
            Some(&position) => {
                self.charge(self.events[position].bytes(), event.bytes())?;
                self.events[position] = event;
            }
            None => {
                self.charge(0, event.bytes() + OVERHEAD_BYTES)?;
                if let Some(identity) = identity {
                    self.event_positions
                        .insert(identity.clone(), self.events.len());
                }
                self.events.push(event);
            }
        }
        Ok(())
    }

    fn charge(&mut self, freed: usize, taken: usize) -> Result<()> {
        let bytes = self.bytes - freed + taken;
        if bytes > self.most_bytes {
            let message = format!(
                "the objects and Events come to more than {} bytes (limit `document_bytes`)",
                self.most_bytes
            );
            return Err(Error::new(ErrorKind::Limit, message)
                .with_help("ask about one namespace or one workload at a time"));
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Forgets the deleted objects and Events, but for those whose place in a slice is `true`.
    pub(super) fn forget_deleted(&mut self, kept_records: &[bool], kept_events: &[bool]) {
        let limits = Limits {
            document_bytes: self.most_bytes,
            ..Limits::default()
        };
        let earlier = std::mem::replace(self, Self::with_limits(&limits));
        // Neither can fail, as a part takes no more room than the whole.
        for (record, &is_kept) in earlier.records.into_iter().zip(kept_records) {
            if is_kept || !record.is_deleted {
                let _ = self.insert_record(record);
            }
        }
        for (event, &is_kept) in earlier.events.into_iter().zip(kept_events) {
            if is_kept || !event.is_deleted {
                let _ = self.insert_event(event);
            }
        }
    }

    pub(super) fn index(&self) -> &Index {
        self.index
            .get_or_init(|| Index::of(&self.records, &self.events))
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
