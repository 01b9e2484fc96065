//! Opens a document of any shape.

use super::fields::{array_items, first_value, part_of, text, text_member};
use super::list::{List, is_list};
use super::object::{EventType, Object};
use crate::document::json::{Document, Items, JsonType, skip_space};
use crate::document::stream::frame::{Format, Frame, Portion};
use crate::document::stream::mistakes::mistake;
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
    let json = &document.json[skip_space(document.json, 0)..];
    let mut objects = Objects::new(*document, None);
    if JsonType::at(json, 0) == JsonType::Array {
        objects.unopened = array_items(json);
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
                let item = inner(document).map(|item| in_list(item, head));
                return Objects::new(document, Some(item));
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
    let outer = Object::new(Document::known_valid(head));
    List { outer }.with_item_type(item)
}

/// Passes over the empty item that stands for those that came alone.
fn rest_of_list<'a>(document: &Document<'a>) -> Objects<'a> {
    let mut objects = open(document);
    if let Some((_, items)) = &mut objects.list
        && items.next().is_some_and(|first| first.value == b"{}")
    {
        return objects;
    }
    Objects::new(*document, Some(Err(mistake("false-list"))))
}

/// The iterator that [`open`] returns. Before it is advanced, it also tells what is around the objects.
#[derive(Clone, Debug)]
pub struct Objects<'a> {
    whole: Document<'a>,
    /// It comes before any items.
    next: Option<Result<Object<'a>>>,
    /// The List that is being read, and the rest of its items.
    list: Option<(List<'a>, Items<'a>)>,
    event: Option<(EventType, Document<'a>)>,
    /// The rest of an array.
    unopened: Items<'a>,
}

impl<'a> Objects<'a> {
    fn new(whole: Document<'a>, next: Option<Result<Object<'a>>>) -> Self {
        Self {
            whole,
            next,
            list: None,
            event: None,
            unopened: array_items(&[]),
        }
    }

    /// The List that the document is, or those in an array.
    pub fn lists(&self) -> impl Iterator<Item = List<'a>> + use<'a> {
        let current = self.list.as_ref().map(|(list, _)| list.clone());
        let unopened = self.unopened.clone();
        let whole = self.whole;
        let later =
            unopened.filter_map(move |element| match shape(part_of(&whole, element.value)) {
                Ok(Shape::List(list, _)) => Some(list),
                _ => None,
            });
        current.into_iter().chain(later)
    }

    /// The object of the watch event that the document is, also of a `BOOKMARK` or an `ERROR`.
    ///
    /// ```
    /// use jobcond::Document;
    /// use jobcond::objects::{self, EventType};
    ///
    /// let line = br#"{"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": "90"}}}"#;
    /// let object = objects::open(&Document::parse(line)?).event().expect("it is an event");
    /// assert_eq!(object.event_type(), Some(EventType::Bookmark));
    /// assert_eq!(object.resource_version().as_deref(), Some("90"));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn event(&self) -> Option<Object<'a>> {
        let (event_type, object) = self.event?;
        Some(Object::new(object).with_event_type(event_type))
    }

    fn enter(&mut self, document: Document<'a>) {
        (self.list, self.event) = (None, None);
        match shape(document) {
            Ok(Shape::Object(object)) => self.next = Some(Ok(object)),
            Ok(Shape::List(list, items)) => self.list = Some((list, items)),
            Ok(Shape::Event(event_type, object)) => {
                self.event = Some((event_type, object));
                self.next = (event_type != EventType::Bookmark)
                    .then(|| Ok(inner(object)?.with_event_type(event_type)));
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
                let item = inner(part_of(&self.whole, item.value));
                return Some(item.map(|item| list.with_item_type(item)));
            }
            let element = self.unopened.next()?;
            self.enter(part_of(&self.whole, element.value));
        }
    }
}

enum Shape<'a> {
    Object(Object<'a>),
    List(List<'a>, Items<'a>),
    Event(EventType, Document<'a>),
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
    // A custom kind may have that name too.
    if outer.kind() == Some("Status") && matches!(outer.group(), None | Some("" | "meta.k8s.io")) {
        return Err(not_a_workload(document.json));
    }
    if is_list(&outer, &envelope) {
        return Ok(Shape::List(List { outer }, array_items(envelope.items)));
    }
    if JsonType::at(envelope.event_object, 0) == JsonType::Object
        && matches!(outer.kind(), None | Some("WatchEvent"))
        && let Some(event_type) = text(envelope.event_type).and_then(|it| EventType::named(&it))
    {
        let object = part_of(&document, first_value(envelope.event_object));
        return Ok(Shape::Event(event_type, object));
    }
    Ok(Shape::Object(outer))
}

/// Reads a List's item or an event's object.
fn inner(document: Document<'_>) -> Result<Object<'_>> {
    match shape(document)? {
        Shape::Object(object) => Ok(object),
        Shape::List(..) | Shape::Event(..) => {
            let message = "Lists and watch events don't nest";
            Err(Error::new(ErrorKind::Document, message))
        }
    }
}

fn not_a_workload(status: &[u8]) -> Error {
    let mut message = "this is a `Status` answer from the API server, not a workload".to_owned();
    for said in ["reason", "message"]
        .iter()
        .filter_map(|it| text_member(status, it))
    {
        message += ": ";
        message += &abridged(&said, 500);
    }
    Error::new(ErrorKind::Document, message)
}
