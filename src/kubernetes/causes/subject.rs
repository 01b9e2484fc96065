//! Writes the documents that the rules of causes run on. docs/why.md describes them.
//!
//! What is added comes first, as the first of two equal keys counts.

use std::borrow::Cow;

use jiff::Timestamp;

use super::awaited::Need;
use super::evidence::record::Record;
use super::evidence::stale::CurrentEvent;
use super::family::{Member, PodCounts};
use super::finding::Finding;
use super::pod;
use crate::document::json::string;
use crate::kubernetes::objects::fields::first_value;
use crate::text::abridged;

/// Each Pod that waits on an object gets a copy of its message.
const LONGEST_SHARED_MESSAGE: usize = 1024;

/// What has become of the workload.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) has_failed: bool,
    pub(super) has_timed_out: bool,
}

/// A Pod or another object. `found` has the findings so far, by the position of their member.
pub(super) fn of_member(
    member: &Member<'_>,
    events: &[CurrentEvent<'_>],
    found: &[Vec<Finding<'_>>],
    outcome: Outcome,
) -> Vec<u8> {
    let mut subject = ObjectWriter::new();
    subject.flag("failed", outcome.has_failed);
    subject.flag("timedOut", outcome.has_timed_out);
    subject.flag("deleted", member.record.is_deleted);
    subject.json("events", &events_json(events.iter()));
    let needs = member.needs.iter().map(|need| need_json(need, found));
    subject.json("waitsOn", &array_of(needs));
    if member.record.is_pod() {
        subject.flag("ended", pod::has_ended(&member.record));
    } else {
        let PodCounts { all, running } = member.pods;
        let pods = format!(r#"{{"all":{all},"running":{running}}}"#);
        subject.json("pods", pods.as_bytes());
        subject.flag("owned", member.owner.is_some());
        subject.flag("awaited", member.is_awaited);
        subject.time("lastChild", member.newest_child);
    }
    subject.members_of(&member.record.json);
    subject.finish()
}

fn need_json(need: &Need<'_>, found: &[Vec<Finding<'_>>]) -> Vec<u8> {
    let mut json = ObjectWriter::new();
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
    json.finish()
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

/// A container's status, with `init`, `deleted`, `spec`, `exit`, `events` and `pod`.
pub(super) fn of_container(
    parts: &ContainerParts<'_>,
    pod: &Record,
    subject_of_pod: &[u8],
    events_of_pod: &[CurrentEvent<'_>],
) -> Vec<u8> {
    let events = events_of_pod
        .iter()
        .filter(|current| current.event.container.as_deref() == Some(&*parts.name));
    let mut subject = ObjectWriter::new();
    subject
        .text("name", &parts.name)
        .flag("init", parts.is_init);
    subject.flag("deleted", pod.is_deleted);
    subject.json("exit", parts.exit);
    subject.members_of(parts.status);
    subject.json("events", &events_json(events));
    subject.json("spec", parts.spec).json("pod", subject_of_pod);
    subject.finish()
}

fn events_json<'e>(events: impl Iterator<Item = &'e CurrentEvent<'e>>) -> Vec<u8> {
    array_of(events.map(|&CurrentEvent { event, since }| {
        let mut json = ObjectWriter::new();
        let type_ = if event.is_warning {
            "Warning"
        } else {
            "Normal"
        };
        json.text("reason", &event.reason).text("type", type_);
        json.text("message", &event.message);
        if let Some(container) = &event.container {
            json.text("container", container)
                .flag("init", event.is_of_init);
        }
        json.json("count", event.count.to_string().as_bytes());
        json.time("time", event.last_time).time("since", since);
        json.finish()
    }))
}

fn array_of(items: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let mut array = vec![b'['];
    for item in items {
        if array.len() > 1 {
            array.push(b',');
        }
        array.extend(item);
    }
    array.push(b']');
    array
}

/// Builds a JSON object, member by member.
pub(super) struct ObjectWriter(Vec<u8>);

impl ObjectWriter {
    pub(super) fn new() -> Self {
        Self(vec![b'{'])
    }

    pub(super) fn text(&mut self, key: &str, text: &str) -> &mut Self {
        self.key(key);
        string::write_quoted(text.as_bytes(), &mut self.0);
        self
    }

    fn flag(&mut self, key: &str, flag: bool) -> &mut Self {
        self.json(key, if flag { b"true" } else { b"false" })
    }

    fn time(&mut self, key: &str, time: Option<Timestamp>) -> &mut Self {
        match time {
            Some(time) => self.text(key, &time.to_string()),
            None => self,
        }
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

    fn key(&mut self, key: &str) {
        self.separate();
        string::write_quoted(key.as_bytes(), &mut self.0);
        self.0.push(b':');
    }

    fn separate(&mut self) {
        if self.0.len() > 1 {
            self.0.push(b',');
        }
    }
}
