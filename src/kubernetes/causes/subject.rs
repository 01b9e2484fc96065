//! Writes the documents that the rules of causes run on. docs/why.md describes them.
//!
//! What is added comes first, as the first of two equal keys counts.

use std::borrow::Cow;
use std::fmt::Display;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::ops::Range;

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimePrinter;

use super::awaited::Need;
use super::evidence::record::Record;
use super::evidence::stale::CurrentEvent;
use super::family::Member;
use super::finding::Finding;
use super::pod;
use crate::document::json::string;
use crate::kubernetes::objects::fields::first_value;
use crate::text::abridged;

/// Each Pod that waits on an object gets a copy of its message.
const LONGEST_SHARED_MESSAGE: usize = 1024;

const TAKES_ALL: &str = "writing to a vector can't fail";

/// What has become of the workload.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) has_failed: bool,
    pub(super) has_timed_out: bool,
}

/// All that the rules are told of a Pod or another object, but for its own text.
pub(super) struct Context<'e> {
    /// The start of its subject.
    added: ObjectWriter,
    /// The container of each Event that has one, and where in `added` the Event is.
    events_of_containers: Vec<(&'e str, Range<usize>)>,
}

impl Hash for Context<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.added.0.hash(hasher);
    }
}

impl<'e> Context<'e> {
    /// `found` has the findings so far, by the position of their member.
    pub(super) fn of(
        member: &Member<'_>,
        events: &[CurrentEvent<'e>],
        found: &[Vec<Finding<'_>>],
        outcome: Outcome,
    ) -> Self {
        let mut added = ObjectWriter::with_capacity(256 * (1 + events.len()));
        added.flag("failed", outcome.has_failed);
        added.flag("timedOut", outcome.has_timed_out);
        added.flag("deleted", member.record.is_deleted);
        let mut events_of_containers = Vec::new();
        added.array("events", events, |json, current| {
            let start = json.0.len();
            json.object(|json| write_event(json, current));
            let container = current.event.container.as_deref();
            events_of_containers.extend(container.map(|it| (it, start..json.0.len())));
        });
        added.array("waitsOn", &member.needs, |json, need| {
            json.object(|json| write_need(json, need, found));
        });
        if member.record.is_pod() {
            added.flag("ended", pod::has_ended(&member.record));
        } else {
            added.key("pods").object(|json| {
                json.number("all", member.pods.all);
                json.number("running", member.pods.running);
            });
            added.flag("owned", member.owner.is_some());
            added.flag("awaited", member.is_awaited);
            added.time("lastChild", member.newest_child);
        }
        Self {
            added,
            events_of_containers,
        }
    }

    /// The Pod or object itself.
    pub(super) fn subject(&self, record: &Record) -> Vec<u8> {
        let mut subject = Vec::with_capacity(self.added.0.len() + record.json.len() + 1);
        subject.extend(&self.added.0);
        let mut subject = ObjectWriter(subject);
        subject.members_of(&record.json);
        subject.finish()
    }

    /// A container's status, with `init`, `deleted`, `spec`, `exit`, `events` and, last of all, `pod`.
    pub(super) fn subject_of_container(
        &self,
        parts: &ContainerParts<'_>,
        pod: &Record,
        subject_of_pod: &[u8],
    ) -> Vec<u8> {
        let mut subject = ObjectWriter::with_capacity(2 * subject_of_pod.len());
        subject.text("name", &parts.name);
        subject.flag("init", parts.is_init);
        subject.flag("deleted", pod.is_deleted);
        subject.json("exit", parts.exit);
        subject.members_of(parts.status);
        let events = self.events_of_containers.iter();
        let own_events = events.filter(|(container, _)| *container == parts.name);
        subject.array("events", own_events, |json, (_, place)| {
            json.0.extend(&self.added.0[place.clone()]);
        });
        if !parts.spec.is_empty() {
            subject.key("spec").0.extend(parts.spec);
        }
        subject.key("pod").0.extend(subject_of_pod);
        subject.finish()
    }

    /// The container of each Event that has one.
    pub(super) fn containers(&self) -> impl Iterator<Item = &'e str> {
        self.events_of_containers.iter().map(|&(name, _)| name)
    }
}

fn write_need(json: &mut ObjectWriter, need: &Need<'_>, found: &[Vec<Finding<'_>>]) {
    json.text("kind", need.kind).text("name", &need.name);
    json.flag("found", need.is_found);
    let findings = need.position.iter().flat_map(|&position| &found[position]);
    let hold_ups = findings.filter(|it| !it.is_ending());
    if let Some(hold_up) = hold_ups.min_by_key(|it| it.rule.outlook) {
        json.text("cause", &hold_up.rule.name);
        json.text("outlook", hold_up.rule.outlook.name());
        json.time("since", hold_up.since);
        if let Some(message) = &hold_up.message {
            json.text("message", &abridged(message, LONGEST_SHARED_MESSAGE));
        }
    }
}

/// The parts of a Pod that are about one container. Each is empty if the Pod doesn't have it.
#[derive(Default)]
pub(super) struct ContainerParts<'p> {
    pub(super) name: Cow<'p, str>,
    pub(super) is_init: bool,
    pub(super) spec: &'p [u8],
    pub(super) status: &'p [u8],
    /// Its latest termination that may be a cause.
    pub(super) exit: &'p [u8],
}

fn write_event(json: &mut ObjectWriter, &CurrentEvent { event, since }: &CurrentEvent<'_>) {
    let type_ = if event.is_warning {
        "Warning"
    } else {
        "Normal"
    };
    json.text("reason", &event.reason).text("type", type_);
    json.text("message", &event.message);
    if let Some(container) = &event.container {
        json.text("container", container);
        json.flag("init", event.is_of_init);
    }
    json.number("count", event.count);
    json.time("time", event.last_time).time("since", since);
}

/// Builds a JSON object, member by member. A key must need no escapes.
pub(super) struct ObjectWriter(Vec<u8>);

impl ObjectWriter {
    pub(super) fn new() -> Self {
        Self::with_capacity(64)
    }

    fn with_capacity(bytes: usize) -> Self {
        let mut json = Vec::with_capacity(bytes);
        json.push(b'{');
        Self(json)
    }

    pub(super) fn text(&mut self, key: &str, text: &str) -> &mut Self {
        self.key(key);
        string::write_quoted(text.as_bytes(), &mut self.0);
        self
    }

    fn flag(&mut self, key: &str, flag: bool) -> &mut Self {
        let word = if flag { "true" } else { "false" };
        self.key(key).0.extend(word.as_bytes());
        self
    }

    fn number(&mut self, key: &str, number: impl Display) {
        write!(self.key(key).0, "{number}").expect(TAKES_ALL);
    }

    fn time(&mut self, key: &str, time: Option<Timestamp>) -> &mut Self {
        if let Some(time) = time {
            self.key(key).0.push(b'"');
            let printed = DateTimePrinter::new().print_timestamp(&time, &mut self.0);
            printed.expect(TAKES_ALL);
            self.0.push(b'"');
        }
        self
    }

    fn array<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.key(key).0.push(b'[');
        for item in items {
            self.separate();
            write(self, item);
        }
        self.0.push(b']');
    }

    /// Writes an object as an element, or after a key.
    fn object(&mut self, write_members: impl FnOnce(&mut Self)) {
        self.0.push(b'{');
        write_members(self);
        self.0.push(b'}');
    }

    /// Adds the value that `json` starts with, unless it is empty.
    pub(super) fn json(&mut self, key: &str, json: &[u8]) -> &mut Self {
        if !json.is_empty() {
            self.key(key);
            self.0.extend(first_value(json));
        }
        self
    }

    /// Adds the members of the compact object that is all of `json`. Anything else has none.
    pub(super) fn members_of(&mut self, json: &[u8]) {
        if let [b'{', members @ .., b'}'] = json
            && !members.is_empty()
        {
            self.separate();
            self.0.extend(members);
        }
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.0.push(b'}');
        self.0
    }

    #[inline]
    fn key(&mut self, key: &str) -> &mut Self {
        debug_assert!(!string::needs_escapes(key.as_bytes()));
        self.separate();
        self.0.push(b'"');
        self.0.extend(key.as_bytes());
        self.0.extend(b"\":");
        self
    }

    fn separate(&mut self) {
        if !matches!(self.0.last(), Some(b'{' | b'[')) {
            self.0.push(b',');
        }
    }
}
