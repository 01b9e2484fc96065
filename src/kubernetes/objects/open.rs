//! Opens a document of any shape.

use super::api_status::{ApiStatus, is_api_status};
use super::event::WatchEvent;
use super::fields::{part_of, text};
use super::list::{Elements, List, is_list};
use super::object::{EventType, Object};
use crate::document::json::{Document, JsonType, skip_space};
use crate::document::stream::frame::{Format, Frame, Portion};
use crate::document::stream::near_miss::stray_kubectl_error;
use crate::document::stream::paste::is_ellipsis;
use crate::error::{Error, ErrorKind, Result};
use crate::text::abridged;

/// The objects in a document: an object, a List, a watch event, or an array of any of those.
///
/// A List has `items` and no name. Its `kind` ends in `List`, or it has a `resourceVersion`. With no
/// `kind`, as when it was cut off, it has an `apiVersion` or `metadata`.
/// A `BOOKMARK` event holds none. What should be an object and isn't, such as a number or an API
/// server's `Status`, is an error of kind [`ErrorKind::Document`], and the objects after it follow.
pub fn open<'a>(document: &Document<'a>) -> Objects<'a> {
    let mut objects = Objects::default();
    let start = skip_space(document.json, 0);
    if JsonType::at(document.json, start) == JsonType::Array {
        objects.unopened = Some(Elements::new(part_of(document, &document.json[start..])));
    } else {
        objects.enter(*document);
    }
    objects
}

impl<'a> Frame<'a> {
    /// [Opens](open) its document, with what only the stream knows: the List around an item that
    /// came alone, and whether YAML has an error message of kubectl's among its keys.
    pub fn objects(&self) -> Objects<'a> {
        let document = *self.document();
        let mut objects = match self.portion {
            Portion::Whole => open(&document),
            Portion::Item { head } => {
                return Objects::only(inner(document).map(|item| in_list(item, head)));
            }
            Portion::Rest => rest_of_list(&document),
        };
        if self.format() == Format::Yaml
            && let Some(error) = stray_kubectl_error(document.json)
        {
            objects.next = Some(Err(error));
        }
        objects
    }
}

/// `item`, with the type that the head of its List gives it.
fn in_list<'a>(item: Object<'a>, head: &'a [u8]) -> Object<'a> {
    if item.api_version().is_some() && item.kind().is_some() {
        return item;
    }
    let (outer, envelope) = Object::with_envelope(Document::known_valid(head));
    List::new(outer, &envelope).with_item_type(item)
}

/// Passes over the empty item that stands for those that came alone.
fn rest_of_list<'a>(document: &Document<'a>) -> Objects<'a> {
    let mut objects = open(document);
    if let Some((_, items)) = &mut objects.list
        && items.next().is_some_and(|first| first.json == b"{}")
    {
        return objects;
    }
    let message = "this started as a List, so its `items` were taken for objects, \
        but its end says that it is none";
    let error = Error::new(ErrorKind::Document, message)
        .with_help("a List has no name, and its `kind` ends in `List`");
    Objects::only(Err(error))
}

/// The iterator that [`open`] returns. Before it is advanced, it also tells what is around the objects.
#[derive(Clone, Debug, Default)]
pub struct Objects<'a> {
    /// It comes before any items.
    next: Option<Result<Object<'a>>>,
    /// The List that is being read, and the rest of its items.
    list: Option<(List<'a>, Elements<'a>)>,
    event: Option<WatchEvent<'a>>,
    /// The rest of an array.
    unopened: Option<Elements<'a>>,
}

impl<'a> Objects<'a> {
    fn only(object: Result<Object<'a>>) -> Self {
        Self {
            next: Some(object),
            ..Self::default()
        }
    }

    /// The List that the document is, or those in an array.
    pub fn lists(&self) -> impl Iterator<Item = List<'a>> + use<'a> {
        let current = self.list.as_ref().map(|(list, _)| list.clone());
        let unopened = self.unopened.clone().into_iter().flatten();
        let later = unopened.filter_map(|element| match shape(element) {
            Ok(Shape::List(list)) => Some(list),
            _ => None,
        });
        current.into_iter().chain(later)
    }

    /// The watch event that the document is, also if it is a `BOOKMARK` or an `ERROR`.
    pub fn event(&self) -> Option<WatchEvent<'a>> {
        self.event
    }

    fn enter(&mut self, document: Document<'a>) {
        (self.list, self.event) = (None, None);
        match shape(document) {
            Ok(Shape::Object(object)) => self.next = Some(Ok(object)),
            Ok(Shape::List(list)) => {
                let items = list.elements();
                self.list = Some((list, items));
            }
            Ok(Shape::Event(event)) => {
                self.event = Some(event);
                let event_type = event.event_type();
                self.next = (event_type != EventType::Bookmark)
                    .then(|| Ok(inner(event.object)?.with_event_type(event_type)));
            }
            Err(error) => self.next = Some(Err(error)),
        }
    }
}

impl<'a> Iterator for Objects<'a> {
    type Item = Result<Object<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(object) = self.next.take() {
                return Some(object);
            }
            if let Some((list, items)) = &mut self.list
                && let Some(item) = items.next()
            {
                return Some(inner(item).map(|item| list.with_item_type(item)));
            }
            let element = self.unopened.as_mut()?.next()?;
            self.enter(element);
        }
    }
}

enum Shape<'a> {
    Object(Object<'a>),
    List(List<'a>),
    Event(WatchEvent<'a>),
}

fn shape(document: Document<'_>) -> Result<Shape<'_>> {
    let found = JsonType::at(document.json, skip_space(document.json, 0));
    if found != JsonType::Object {
        if text(document.json).is_some_and(|text| is_ellipsis(&text)) {
            let message = "an ellipsis stands for objects that were left out";
            return Err(Error::new(ErrorKind::Document, message));
        }
        let message = format!("expected a Kubernetes object, found {}", found.noun());
        return Err(Error::new(ErrorKind::Document, message));
    }
    let (outer, envelope) = Object::with_envelope(document);
    if is_api_status(&outer) {
        return Err(not_a_workload(&ApiStatus::new(outer.document())));
    }
    if is_list(&outer, &envelope) {
        return Ok(Shape::List(List::new(outer, &envelope)));
    }
    Ok(match WatchEvent::new(&outer, &envelope) {
        Some(event) => Shape::Event(event),
        None => Shape::Object(outer),
    })
}

/// Reads a List's item or an event's object.
fn inner(document: Document<'_>) -> Result<Object<'_>> {
    match shape(document)? {
        Shape::Object(object) => Ok(object),
        Shape::List(_) | Shape::Event(_) => {
            let message = "Lists and watch events don't nest";
            Err(Error::new(ErrorKind::Document, message))
        }
    }
}

fn not_a_workload(status: &ApiStatus<'_>) -> Error {
    let mut message = "this is a `Status` answer from the API server, not a workload".to_owned();
    for said in [status.reason(), status.message()].into_iter().flatten() {
        message += ": ";
        message += &abridged(said, 500);
    }
    Error::new(ErrorKind::Document, message)
}
