//! An object that is kept as evidence, with the fields that relate it to others.

use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use smallvec::SmallVec;

use super::identity::Identity;
use super::reference::Reference;
use super::store::{Stored, version_of};
use crate::document::json::{self, Document, Key};
use crate::kubernetes::causes::memo::Memo;
use crate::kubernetes::causes::pod::Pod;
use crate::kubernetes::causes::subject::ObjectWriter;
use crate::kubernetes::diagnosis::Provenance;
use crate::kubernetes::objects::fields::{
    array_items, first_value, member, members, number, text, text_member, time,
};
use crate::kubernetes::objects::{EventType, Object};

type Owners = SmallVec<[Reference; 1]>;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// Compact, with its `apiVersion` and `kind`, and without `managedFields`.
    pub(crate) json: Box<[u8]>,
    pub(crate) reference: Reference,
    pub(super) identity: Option<Identity>,
    /// Its `resourceVersion`.
    pub(super) version: Option<u64>,
    pub(crate) owners: Owners,
    pub(crate) created: Option<Timestamp>,
    /// Whether its deletion has begun.
    pub(crate) is_deleted: bool,
    /// When it began.
    pub(crate) deletion: Option<Timestamp>,
    /// Whether a watch has seen it go.
    pub(crate) is_gone: bool,
    /// Of a Pod whose `json` is brief, or stays as it was when its deletion began.
    pub(crate) latest: Option<Box<Pod>>,
    /// Whether `json` has only a Pod's name and phase.
    pub(crate) is_brief: bool,
    pub(crate) provenance: Provenance,
    pub(crate) memo: Memo,
}

impl Record {
    pub(crate) fn read(object: &Object<'_>) -> Self {
        Self::with_json(object, kept_json(object).into())
    }

    /// `json` is what is kept of the object.
    pub(super) fn with_json(object: &Object<'_>, json: Box<[u8]>) -> Self {
        const NAMES: [&str; 4] = [
            "uid",
            "ownerReferences",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
        ];
        static KEYS: LazyLock<[Key; 4]> = LazyLock::new(|| NAMES.map(Key::new));

        let [uid, owner_references, end_of_grace, grace] = members(object.metadata, &KEYS);
        let grace = SignedDuration::from_secs(number::<u32>(grace).unwrap_or(0).into());
        let deletion = time(end_of_grace).and_then(|end| end.checked_sub(grace).ok());
        let is_gone = object.event_type() == Some(EventType::Deleted);
        let own = Reference::new(
            text(uid).as_deref(),
            object.group().unwrap_or_default(),
            object.kind().unwrap_or_default(),
            object.namespace().unwrap_or_default(),
            object.name().unwrap_or_default(),
        );
        Self {
            json,
            identity: Identity::of(
                object,
                own.uid.as_deref(),
                &own.group,
                &own.kind,
                &own.namespace,
            ),
            version: version_of(object),
            reference: own,
            owners: owners(object, owner_references),
            created: time(object.created),
            is_deleted: deletion.is_some() || is_gone,
            deletion,
            is_gone,
            latest: None,
            is_brief: false,
            provenance: Provenance::default(),
            memo: Memo::default(),
        }
    }

    /// An object of which only the name is known.
    pub(crate) fn named(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let mut metadata = ObjectWriter::new();
        metadata.text("name", name).text("namespace", namespace);
        let mut json = ObjectWriter::new();
        json.text("apiVersion", format!("{group}/v1").trim_start_matches('/'));
        json.text("kind", kind).json("metadata", &metadata.finish());
        Self::read(&Object::new(Document::known_valid(&json.finish())))
    }

    /// A Pod of which only Events are left.
    pub(crate) fn of_gone_pod(namespace: &str, name: &str, created: Option<Timestamp>) -> Self {
        Self {
            created,
            is_deleted: true,
            is_gone: true,
            ..Self::named("", "Pod", namespace, name)
        }
    }

    /// Whether its deletion has begun, and it is still there.
    pub(crate) fn is_terminating(&self) -> bool {
        let has_gone_since = self.latest.as_ref().is_some_and(|pod| pod.is_gone);
        self.is_deleted && !self.is_gone && !has_gone_since
    }

    pub(crate) fn is(&self, group: &str, kind: &str) -> bool {
        *self.reference.kind == *kind && *self.reference.group == *group
    }

    pub(crate) fn is_pod(&self) -> bool {
        self.is("", "Pod")
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document::known_valid(&self.json)
    }

    pub(crate) fn object(&self) -> Object<'_> {
        Object::new(self.document())
    }

    /// The text from the start of the value under these keys on; empty if there is none.
    pub(crate) fn at(&self, keys: &[&str]) -> &[u8] {
        keys.iter().fold(&self.json, |json, key| member(json, key))
    }
}

impl Stored for Record {
    fn identity(&self) -> Option<Identity> {
        self.identity
    }

    fn version(&self) -> Option<u64> {
        self.version
    }

    fn bytes(&self) -> usize {
        let owners: usize = self.owners.iter().map(Reference::bytes).sum();
        self.json.len() + owners + self.latest.as_ref().map_or(0, |pod| pod.bytes)
    }

    fn is_outside_limit(&self) -> bool {
        self.is_brief
    }
}

/// A Pod without owner references, such as an orphan, still names its Job in labels.
fn owners(object: &Object<'_>, references: &[u8]) -> Owners {
    let namespace = object.namespace().unwrap_or_default();
    let mut owners: Owners = array_items(references)
        .map(|owner| Reference::read(owner.value, namespace))
        .collect();
    if owners.is_empty() && object.kind() == Some("Pod") {
        let labels = member(object.metadata, "labels");
        let uid = text_member(labels, "batch.kubernetes.io/controller-uid");
        let name = text_member(labels, "batch.kubernetes.io/job-name");
        if uid.is_some() || name.is_some() {
            let (uid, name) = (uid.as_deref(), name.unwrap_or_default());
            owners.push(Reference::new(uid, "batch", "Job", namespace, &name));
        }
    }
    owners
}

fn kept_json(object: &Object<'_>) -> Vec<u8> {
    let whole = object.document().as_bytes();
    let mut compact = Vec::new();
    // They are often the larger part of an object, and no rule needs them.
    match member(object.metadata, "managedFields") {
        [] => json::compact(whole, &mut compact),
        from_fields => {
            let start = whole.len() - from_fields.len();
            json::compact(&whole[..start], &mut compact);
            compact.extend(b"null");
            json::compact(&from_fields[first_value(from_fields).len()..], &mut compact);
        }
    }

    // The items of a typed List state no type.
    let mut typed = ObjectWriter::new();
    for (key, value) in [
        ("apiVersion", object.api_version()),
        ("kind", object.kind()),
    ] {
        if let Some(value) = value
            && member(&compact, key).is_empty()
        {
            typed.text(key, value);
        }
    }
    typed.members_of(&compact);
    typed.finish()
}
