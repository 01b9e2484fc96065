//! Opens a document of any shape.

use std::ops::ControlFlow;

use super::api_status::{ApiStatus, is_api_status};
use super::event::{WatchEvent, is_event};
use super::fields::{part_of, text};
use super::list::{Elements, List, is_list};
use super::object::{Envelope, EventType, Object};
use crate::document::json::{Document, JsonType, skip_space};
use crate::document::stream::frame::Portion;
use crate::document::stream::paste::is_ellipsis;
use crate::error::{Error, ErrorKind, Result};
use crate::text::abridged;

/// The objects in a document: an object, a List, a watch event, or an array of any of those.
///
/// A List that was cut before its `kind` is opened too, if it has an `apiVersion` and no name.
/// A `BOOKMARK` event holds none. What should be an object and isn't, such as a number or an API
/// server's `Status`, is an error of kind [`ErrorKind::Document`], and the objects after it follow.
pub fn open<'a>(document: &Document<'a>) -> Objects<'a> {
    let start = skip_space(document.json, 0);
    let top = if JsonType::at(document.json, start) == JsonType::Array {
        TopLevel::Array(Elements::new(part_of(document, &document.json[start..])))
    } else {
        TopLevel::Single(Some(*document))
    };
    Objects { top, list: None }
}

/// Visits the objects in a portion of a document, until the visitor breaks.
#[inline]
pub fn visit_portion<'a, B>(
    document: &Document<'a>,
    portion: Portion<'a>,
    mut visit: impl FnMut(Result<Object<'a>>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    match portion {
        Portion::Whole => open(document).try_for_each(visit),
        Portion::Item { head } => visit(read_inner(*document).map(|item| in_list(item, head))),
        Portion::Rest => {
            let (outer, envelope) = Object::with_envelope(*document);
            if is_list(&outer, &envelope) && envelope.items.starts_with(b"[{}") {
                return open(document).skip(1).try_for_each(visit);
            }
            let message = "this started as a List, so its `items` were taken for objects, \
                but its end says that it is none";
            let error = Error::new(ErrorKind::Document, message)
                .with_help("a List has no name, and its `kind` ends in `List`");
            visit(Err(error))
        }
    }
}

/// `item`, with the type that the head of its List gives it.
fn in_list<'a>(item: Object<'a>, head: &'a [u8]) -> Object<'a> {
    if item.api_version().is_some() && item.kind().is_some() {
        return item;
    }
    let (outer, envelope) = Object::with_envelope(Document::known_valid(head));
    List::from_parts(outer, &envelope).with_item_type(item)
}

/// The iterator that [`open`] returns.
#[derive(Clone, Debug)]
pub struct Objects<'a> {
    top: TopLevel<'a>,
    /// The List that is being read, and the rest of its items.
    list: Option<(List<'a>, Elements<'a>)>,
}

/// The values that are still to be opened.
#[derive(Clone, Debug)]
enum TopLevel<'a> {
    Single(Option<Document<'a>>),
    Array(Elements<'a>),
}

impl<'a> Iterator for Objects<'a> {
    type Item = Result<Object<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((list, items)) = &mut self.list {
                if let Some(item) = items.next() {
                    return Some(read_inner(item).map(|item| list.with_item_type(item)));
                }
                self.list = None;
            }
            let document = match &mut self.top {
                TopLevel::Single(document) => document.take()?,
                TopLevel::Array(elements) => elements.next()?,
            };
            let (outer, envelope) = match read(document) {
                Ok(parts) => parts,
                Err(error) => return Some(Err(error)),
            };
            if is_list(&outer, &envelope) {
                let list = List::from_parts(outer, &envelope);
                let items = list.elements();
                self.list = Some((list, items));
            } else if is_event(&outer, &envelope)
                && let Some(event) = WatchEvent::from_parts(&outer, &envelope)
            {
                if event.event_type() != EventType::Bookmark {
                    let object = read_inner(event.object);
                    return Some(object.map(|object| object.with_event_type(event.event_type())));
                }
            } else {
                return Some(Ok(outer));
            }
        }
    }
}

fn read(document: Document<'_>) -> Result<(Object<'_>, Envelope<'_>)> {
    let found = JsonType::at(document.json, skip_space(document.json, 0));
    if found != JsonType::Object {
        if text(document.json).is_some_and(|text| is_ellipsis(&text)) {
            let message = "an ellipsis stands for objects that were left out";
            return Err(Error::new(ErrorKind::Document, message));
        }
        let message = format!("expected a Kubernetes object, found {}", found.noun());
        return Err(Error::new(ErrorKind::Document, message));
    }
    let (object, envelope) = Object::with_envelope(document);
    if is_api_status(&object) {
        return Err(not_a_workload(&ApiStatus::new(object.document())));
    }
    Ok((object, envelope))
}

/// Reads a List's item or an event's object.
fn read_inner(document: Document<'_>) -> Result<Object<'_>> {
    let (object, envelope) = read(document)?;
    if is_list(&object, &envelope) || is_event(&object, &envelope) {
        let message = "Lists and watch events don't nest";
        return Err(Error::new(ErrorKind::Document, message));
    }
    Ok(object)
}

fn not_a_workload(status: &ApiStatus<'_>) -> Error {
    let mut message = "this is a `Status` answer from the API server, not a workload".to_owned();
    for said in [status.reason(), status.message()].into_iter().flatten() {
        message += ": ";
        message += &abridged(said, 500);
    }
    Error::new(ErrorKind::Document, message)
}
