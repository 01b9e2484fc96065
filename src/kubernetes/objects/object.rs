//! One Kubernetes object, and what identifies it.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use super::fields::{members, text, text_member};
use super::names::{ITEMS, api_group};
use crate::document::json::{Document, Key, Scanner};
use crate::text::{abridged, printable};

/// What a watch event says of its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventType {
    /// It is new to the watch.
    Added,
    /// It has changed.
    Modified,
    /// It was deleted, or no longer matches the watch's selector.
    Deleted,
    /// It holds only a `resourceVersion` that the watch has reached.
    Bookmark,
    /// It is an API server's `Status`, which says why the watch failed.
    Error,
}

impl EventType {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "ADDED" => Some(Self::Added),
            "MODIFIED" => Some(Self::Modified),
            "DELETED" => Some(Self::Deleted),
            "BOOKMARK" => Some(Self::Bookmark),
            "ERROR" => Some(Self::Error),
            _ => None,
        }
    }
}

/// A document that is one object. A field that is absent, or is not a string, is `None`.
///
/// ```
/// use jobcond::Document;
/// use jobcond::objects::Object;
///
/// let job = br#"{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "train"}}"#;
/// let job = Object::new(Document::parse(job)?);
/// assert_eq!((job.group(), job.kind(), job.name()), (Some("batch"), Some("Job"), Some("train")));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone)]
pub struct Object<'a> {
    document: Document<'a>,
    pub(super) api_version: Option<Cow<'a, str>>,
    pub(super) kind: Option<Cow<'a, str>>,
    namespace: Option<Cow<'a, str>>,
    name: Option<Cow<'a, str>>,
    /// The text from the start of `metadata` on; empty if there is none.
    pub(crate) metadata: &'a [u8],
    /// Likewise for `status`.
    status: &'a [u8],
    /// Likewise for `metadata.creationTimestamp`.
    pub(crate) created: &'a [u8],
    event_type: Option<EventType>,
}

/// The members that would make an object a List or a watch event, each from its start on.
pub(super) struct Envelope<'a> {
    pub(super) items: &'a [u8],
    pub(super) event_type: &'a [u8],
    pub(super) event_object: &'a [u8],
}

impl<'a> Object<'a> {
    /// Takes the whole document for one object, even if it is a List or a watch event.
    pub fn new(document: Document<'a>) -> Self {
        Self::with_envelope(document).0
    }

    /// One pass finds both, and leaves landmarks in the document for the verdict.
    pub(super) fn with_envelope(mut document: Document<'a>) -> (Self, Envelope<'a>) {
        const TOP_NAMES: [&str; 7] = [
            "apiVersion",
            "kind",
            "metadata",
            "status",
            ITEMS,
            "type",
            "object",
        ];
        static TOP_KEYS: LazyLock<[Key; 7]> = LazyLock::new(|| TOP_NAMES.map(Key::new));
        static METADATA_KEYS: LazyLock<[Key; 3]> =
            LazyLock::new(|| ["namespace", "name", "creationTimestamp"].map(Key::new));

        let [
            api_version,
            kind,
            metadata,
            status,
            items,
            event_type,
            event_object,
        ] = Scanner::new().members(document.json, &TOP_KEYS, &mut document.landmarks);
        let [namespace, name, created] = members(metadata, &METADATA_KEYS);
        let object = Self {
            document,
            api_version: text(api_version),
            kind: text(kind),
            namespace: text(namespace),
            name: text(name),
            metadata,
            status,
            created,
            event_type: None,
        };
        let envelope = Envelope {
            items,
            event_type,
            event_object,
        };
        (object, envelope)
    }

    /// Gives it this `apiVersion` and `kind` where it has none. The document stays as it is.
    #[must_use]
    pub fn with_default_type(self, api_version: &'a str, kind: &'a str) -> Self {
        self.inheriting(Some(api_version.into()), Some(kind.into()))
    }

    pub(crate) fn inheriting(
        mut self,
        api_version: Option<Cow<'a, str>>,
        kind: Option<Cow<'a, str>>,
    ) -> Self {
        self.api_version = self.api_version.or(api_version);
        self.kind = self.kind.or(kind);
        self
    }

    /// Marks it as having come in a watch event, for a host that runs the watch itself.
    #[must_use]
    pub fn with_event_type(mut self, event_type: EventType) -> Self {
        self.event_type = Some(event_type);
        self
    }

    /// The object's JSON, to evaluate.
    pub fn document(&self) -> &Document<'a> {
        &self.document
    }

    /// Its own `apiVersion`, or else that of a typed List that it came in.
    pub fn api_version(&self) -> Option<&str> {
        self.api_version.as_deref()
    }

    /// The API group of [`Object::api_version`]. The core group is `""`.
    pub fn group(&self) -> Option<&str> {
        self.api_version().map(api_group)
    }

    /// Its own `kind`, or else `Job` if it came in a `JobList`.
    pub fn kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }

    /// `metadata.namespace`
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// `metadata.name`
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// `metadata.uid`, which is looked up on each call.
    pub fn uid(&self) -> Option<Cow<'a, str>> {
        text_member(self.metadata, "uid")
    }

    /// `metadata.resourceVersion`, which is looked up on each call.
    pub fn resource_version(&self) -> Option<Cow<'a, str>> {
        text_member(self.metadata, "resourceVersion")
    }

    /// The type of the watch event that it came in.
    pub fn event_type(&self) -> Option<EventType> {
        self.event_type
    }

    /// The text from the start of `status` on; empty if there is none.
    pub(crate) fn status(&self) -> &'a [u8] {
        self.status
    }
}

/// Names it, as in `Job prod/migrate`.
impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_title(f, self.kind(), self.namespace(), self.name())
    }
}

/// Each part is cut to the length that Kubernetes allows it.
pub(crate) fn write_title(
    f: &mut fmt::Formatter<'_>,
    kind: Option<&str>,
    namespace: Option<&str>,
    name: Option<&str>,
) -> fmt::Result {
    let kind = abridged(kind.unwrap_or("object"), 60);
    let title = match (namespace, name.map(|name| abridged(name, 253))) {
        (Some(namespace), Some(name)) => format!("{kind} {}/{name}", abridged(namespace, 63)),
        (None, Some(name)) => format!("{kind} {name}"),
        (_, None) => kind.into_owned(),
    };
    f.write_str(&printable(&title))
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object")
            .field("api_version", &self.api_version)
            .field("kind", &self.kind)
            .field("namespace", &self.namespace)
            .field("name", &self.name)
            .field("event_type", &self.event_type)
            .finish_non_exhaustive()
    }
}
