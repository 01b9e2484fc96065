//! Documents and objects, with the place that they were read from.

use std::fmt;
use std::ops::{ControlFlow, Deref};

use jobcond::diagnosis::{Provenance, Recording};
use jobcond::objects::{self, Object, Objects};
use jobcond::stream::{Format, Frame};
use jobcond::text::abridged;
use jobcond::{Document, Error, ErrorKind};

use super::bundle::{self, FoundFile};
use crate::cluster;
use crate::output::{Console, Failure, LONGEST_NAME};
use crate::record::name::LEDGER_KIND;

/// A visitor's answer: go on, stop, or fail.
pub(crate) type Flow = Result<ControlFlow<()>, Failure>;

/// Where a document starts, and how it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    source: &'a str,
    /// `None` in a source that has no lines.
    pub(super) frame: Option<&'a Frame<'a>>,
    /// Whether it came with all else in a folder or a dump, and so was not asked about itself.
    pub(crate) is_in_dump: bool,
}

impl<'a> Place<'a> {
    /// The place of a whole JSON document that came from no file.
    pub(crate) fn named(source: &'a str) -> Self {
        Self {
            source,
            frame: None,
            is_in_dump: false,
        }
    }

    /// Whether it is YAML that was taken as whole because the input paused, and will come again.
    pub(crate) fn is_provisional(&self) -> bool {
        self.frame.is_some_and(Frame::is_provisional)
    }

    pub(crate) fn provenance(&self) -> Provenance {
        Provenance {
            place: Some(self.to_string()),
            is_yaml: self.frame.is_some_and(|it| it.format() == Format::Yaml),
            doubts: self.doubts().collect(),
        }
    }

    /// Warns if the verdict on `subject`, which stands here, may rest on part of a document.
    pub(crate) fn warn_if_cut_off(&self, subject: impl fmt::Display, console: &mut Console) {
        for doubt in self.doubts() {
            console.warn(&format!("{subject}: {doubt}"));
        }
    }

    fn doubts(&self) -> impl Iterator<Item = String> {
        let cut_off = "the YAML ends in mid-line; if it was cut off, the verdict may be wrong";
        let cut_off = self
            .frame
            .is_some_and(Frame::may_be_cut_off)
            .then(|| cut_off.to_owned());
        let warning = self.frame.and_then(Frame::warning);
        let warning = warning.map(|it| format!("{it}, so the verdict may be wrong"));
        cut_off.into_iter().chain(warning)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.frame {
            Some(frame) => write!(f, "{}:{}", self.source, frame.line()),
            None => f.write_str(self.source),
        }
    }
}

/// A checked document; from YAML, its JSON.
pub(crate) struct PlacedDocument<'a> {
    pub(crate) document: Document<'a>,
    pub(crate) opened: Objects<'a>,
    pub(crate) place: Place<'a>,
    /// `Some` if it was found in a folder.
    pub(super) found_in: Option<&'a FoundFile>,
    /// Whether the records of `--record` are among its objects.
    pub(super) gives_records: bool,
}

impl<'a> PlacedDocument<'a> {
    pub(super) fn new(frame: &'a Frame<'a>, source: &'a str) -> Self {
        Self {
            document: *frame.document(),
            opened: frame.objects(),
            place: Place {
                source,
                frame: Some(frame),
                is_in_dump: false,
            },
            found_in: None,
            gives_records: false,
        }
    }

    /// One object, as a cluster gave it.
    pub(super) fn of_cluster(json: &'a [u8]) -> Self {
        let document = Document::trusted(json);
        Self {
            document,
            opened: objects::open(&document),
            place: Place::named(cluster::SOURCE),
            found_in: None,
            gives_records: false,
        }
    }

    /// Whether it is one item of a List, whose rest is yet to come.
    pub(crate) fn is_item(&self) -> bool {
        self.place.frame.is_some_and(Frame::is_item)
    }

    pub(crate) fn is_from_cluster(&self) -> bool {
        self.place.frame.is_none()
    }

    /// What tells it from the others: its place, or from a cluster its kind, namespace and name.
    pub(crate) fn label(&self) -> String {
        if !self.is_from_cluster() {
            return self.place.to_string();
        }
        Object::new(self.document).to_string()
    }

    /// Whether it is a List with no `kind`, which kubectl writes last.
    pub(crate) fn is_half_a_list(&self) -> bool {
        self.opened.lists().any(|list| list.lacks_its_end())
    }

    /// Without the other data that a folder has.
    pub(super) fn own_objects(&self) -> impl Iterator<Item = Result<Object<'a>, Error>> {
        let mut is_of_objects = None;
        let objects = self.opened.clone();
        objects.filter_map(move |object| match (object, self.found_in) {
            (Ok(object), found_in) if is_record(&object) => match self.gives_records {
                true => Some(Ok(object)),
                false => found_in.is_none().then(|| Err(only_for_why())),
            },
            (Ok(object), _) if object.kind() == Some(LEDGER_KIND) => None,
            (object, None) => Some(object),
            (Ok(object), Some(file)) => file.object(object).map(Ok),
            (Err(error), Some(_)) => is_of_objects
                .get_or_insert_with(|| bundle::is_of_objects(&self.document))
                .then_some(Err(error)),
        })
    }

    /// Whether it is the List that `kubectl cluster-info dump` starts with. `kubectl get` writes a plain `List`.
    pub(super) fn starts_dump(&self) -> bool {
        self.opened
            .lists()
            .any(|list| list.kind() == Some("NodeList"))
    }

    /// Visits its objects, until the visitor breaks.
    pub(crate) fn objects(
        &self,
        visit: &mut dyn FnMut(Result<PlacedObject<'a>, Error>) -> Flow,
    ) -> Flow {
        for object in self.own_objects() {
            let placed = match object {
                Ok(object) => Ok(PlacedObject::new(object, self.place)),
                Err(error) => Err(error.with_context(&self.place.to_string())),
            };
            if visit(placed)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Whether it is a record of `--record`, and so no Kubernetes object.
pub(crate) fn is_record(object: &Object<'_>) -> bool {
    object.kind() == Some(Recording::KIND) && object.name().is_none()
}

fn only_for_why() -> Error {
    Error::new(ErrorKind::Document, "this is a record of `--record`")
        .with_help("`jobcond why` reads it, and `jobcond eval objects` gives its objects")
}

/// An [`Object`] that can say where it is. `Display` names it in a message.
pub(crate) struct PlacedObject<'a> {
    object: Object<'a>,
    pub(crate) place: Place<'a>,
}

impl<'a> PlacedObject<'a> {
    pub(crate) fn new(object: Object<'a>, place: Place<'a>) -> Self {
        Self { object, place }
    }
}

impl<'a> Deref for PlacedObject<'a> {
    type Target = Object<'a>;

    fn deref(&self) -> &Object<'a> {
        &self.object
    }
}

impl fmt::Display for PlacedObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place)?;
        let Some(name) = self.name() else {
            return Ok(());
        };
        let kind = self.kind().unwrap_or("object");
        write!(
            f,
            ": {} {}",
            abridged(kind, 60),
            abridged(name, LONGEST_NAME)
        )
    }
}
