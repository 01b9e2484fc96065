//! One line of a watch.

use super::fields::{first_value, part_of, text};
use super::object::{Envelope, EventType, Object};
use crate::document::json::{Document, JsonType};

/// An event of a watch: a `type` and an `object`.
///
/// ```
/// use jobcond::Document;
/// use jobcond::objects::{EventType, WatchEvent};
///
/// let line = br#"{"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": "90"}}}"#;
/// let event = WatchEvent::new(Document::parse(line)?).expect("it is an event");
/// assert_eq!(event.event_type(), EventType::Bookmark);
/// assert_eq!(event.object().resource_version().as_deref(), Some("90"));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WatchEvent<'a> {
    event_type: EventType,
    pub(super) object: Document<'a>,
}

impl<'a> WatchEvent<'a> {
    /// Reads a document that should be an event; `None` if it lacks a known `type` or an `object`.
    pub fn new(document: Document<'a>) -> Option<Self> {
        let (outer, envelope) = Object::with_envelope(document);
        Self::from_parts(&outer, &envelope)
    }

    pub(super) fn from_parts(outer: &Object<'a>, envelope: &Envelope<'a>) -> Option<Self> {
        let event_type = match &*text(envelope.event_type)? {
            "ADDED" => EventType::Added,
            "MODIFIED" => EventType::Modified,
            "DELETED" => EventType::Deleted,
            "BOOKMARK" => EventType::Bookmark,
            "ERROR" => EventType::Error,
            _ => return None,
        };
        if envelope.event_object.is_empty() {
            return None;
        }
        let object = part_of(outer.document(), first_value(envelope.event_object));
        Some(Self { event_type, object })
    }

    /// What happened.
    pub fn event_type(&self) -> EventType {
        self.event_type
    }

    /// What it happened to, taken for one object as by [`Object::new`].
    pub fn object(&self) -> Object<'a> {
        Object::new(self.object).with_event_type(self.event_type)
    }
}

/// Whether an object that could be anything has the shape of a watch event.
pub(super) fn is_event(outer: &Object<'_>, envelope: &Envelope<'_>) -> bool {
    JsonType::at(envelope.event_type, 0) == JsonType::String
        && JsonType::at(envelope.event_object, 0) == JsonType::Object
        && matches!(outer.kind(), None | Some("WatchEvent"))
}
