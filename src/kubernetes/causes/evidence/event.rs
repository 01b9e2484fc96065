//! An Event, in one shape for both of its APIs.

use std::sync::{Arc, LazyLock};

use jiff::Timestamp;

use super::identity::Identity;
use super::reference::Reference;
use super::store::{Stored, version_of};
use crate::document::json::Key;
use crate::kubernetes::objects::fields::{
    member, members, number, number_member, text, text_member, time, time_member,
};
use crate::kubernetes::objects::{EventType, Object, uid};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    identity: Option<Identity>,
    pub(super) version: Option<u64>,
    /// The Event's own.
    pub(super) uid: Option<Arc<str>>,
    pub(crate) about: Reference,
    /// The container that it is about, if it is about just one.
    pub(crate) container: Option<Box<str>>,
    pub(crate) is_of_init: bool,
    pub(crate) is_warning: bool,
    pub(crate) reason: Box<str>,
    pub(crate) message: Box<str>,
    pub(crate) count: u64,
    /// One Event stands for all its repeats.
    pub(crate) first_time: Option<Timestamp>,
    pub(crate) last_time: Option<Timestamp>,
    /// Its name ends with the nanosecond of its creation, which orders the Events of one second.
    pub(super) serial: Option<u64>,
    pub(crate) is_deleted: bool,
}

pub(super) fn is_event(object: &Object<'_>) -> bool {
    object.kind() == Some("Event") && matches!(object.group(), None | Some("" | "events.k8s.io"))
}

impl Event {
    pub(super) fn read(object: &Object<'_>) -> Self {
        const NAMES: [&str; 9] = [
            "involvedObject",
            "type",
            "reason",
            "message",
            "count",
            "firstTimestamp",
            "lastTimestamp",
            "eventTime",
            "series",
        ];
        static KEYS: LazyLock<[Key; 9]> = LazyLock::new(|| NAMES.map(Key::new));
        static ABOUT_KEYS: LazyLock<[Key; 2]> =
            LazyLock::new(|| ["namespace", "fieldPath"].map(Key::new));

        // One pass finds the core API's fields. Those of `events.k8s.io` are looked for in their absence.
        let json = object.document().as_bytes();
        let [
            about,
            event_type,
            reason,
            message,
            count,
            first,
            last,
            event_time,
            series,
        ] = members(json, &KEYS);
        let about = match about {
            [] => member(json, "regarding"),
            involved => involved,
        };
        let [namespace, field_path] = members(about, &ABOUT_KEYS).map(text);
        let field_path = field_path.unwrap_or_default();
        let first_time = time(first)
            .or_else(|| time_member(json, "deprecatedFirstTimestamp"))
            .or_else(|| time(event_time));
        let last_time = time_member(series, "lastObservedTime")
            .or_else(|| time(last))
            .or_else(|| time_member(json, "deprecatedLastTimestamp"))
            .or(first_time)
            .or_else(|| time(object.created));
        let message = text(message).or_else(|| text_member(json, "note"));
        let own_namespace = object.namespace().unwrap_or_default();
        let uid = object.uid().filter(|it| !uid::is_placeholder(it));
        Self {
            identity: Identity::of(object, uid.as_deref(), "", "Event", own_namespace),
            version: version_of(object),
            uid: uid.map(Arc::from),
            about: Reference::read(about, namespace.as_deref().unwrap_or(own_namespace)),
            container: container_in(&field_path),
            is_of_init: field_path.starts_with("spec.initContainers{"),
            is_warning: text(event_type).is_some_and(|kind| kind == "Warning"),
            reason: text(reason).unwrap_or_default().into(),
            message: message
                .unwrap_or_default()
                .trim_start_matches("(combined from similar events): ")
                .into(),
            count: number_member(series, "count")
                .or_else(|| number(count))
                .or_else(|| number_member(json, "deprecatedCount"))
                .unwrap_or(1),
            first_time: first_time.or(last_time).map(whole_seconds),
            last_time: last_time.map(whole_seconds),
            serial: object.name().and_then(serial_in),
            is_deleted: object.event_type() == Some(EventType::Deleted),
        }
    }

    /// The name of the Pod that a controller says here it has created or deleted.
    pub(crate) fn pod_of_controller(&self) -> Option<&str> {
        ["Created pod: ", "Deleted pod: "]
            .iter()
            .find_map(|prefix| self.message.strip_prefix(prefix))
    }
}

impl Stored for Event {
    fn identity(&self) -> Option<Identity> {
        self.identity
    }

    fn version(&self) -> Option<u64> {
        self.version
    }

    fn bytes(&self) -> usize {
        self.about.bytes() + self.reason.len() + self.message.len()
    }
}

/// The name in `spec.containers{name}` or `spec.initContainers{name}`.
fn container_in(field_path: &str) -> Option<Box<str>> {
    let (_, rest) = field_path.split_once('{')?;
    rest.strip_suffix('}').map(Box::from)
}

fn serial_in(name: &str) -> Option<u64> {
    u64::from_str_radix(name.rsplit_once('.')?.1, 16).ok()
}

/// Only some writers give fractions, which would put their Events after the others of that second.
fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
