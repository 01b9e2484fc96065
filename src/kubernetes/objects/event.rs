//! One line of a watch.

use super::fields::{first_value, part_of, text};
use super::object::{Envelope, EventType, Object};
use crate::document::json::{Document, JsonType};

/// An event of a watch: a `type` and an `object`.
///
/// ```
/// use jobcond::Document;
/// use jobcond::objects::{self, EventType};
///
/// let line = br#"{"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": "90"}}}"#;
/// let event = objects::open(&Document::parse(line)?).event().expect("it is an event");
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
    /// `None` unless an object that could be anything has the shape of an event, and a known `type`.
    pub(super) fn new(outer: &Object<'a>, envelope: &Envelope<'a>) -> Option<Self> {
        if JsonType::at(envelope.event_object, 0) != JsonType::Object
            || !matches!(outer.kind(), None | Some("WatchEvent"))
        {
            return None;
        }
        let event_type = match &*text(envelope.event_type)? {
            "ADDED" => EventType::Added,
            "MODIFIED" => EventType::Modified,
            "DELETED" => EventType::Deleted,
            "BOOKMARK" => EventType::Bookmark,
            "ERROR" => EventType::Error,
            _ => return None,
        };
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
