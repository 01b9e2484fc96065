//! Finds the Kubernetes objects in a document: itself, a List's items, or a watch event's object.

use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use super::{Flow, Item, Place};
use crate::document::json::{Document, JsonType, Key, Landmarks, Scanner, string};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::api_group;
use crate::text::abridged;

pub(in crate::cli) struct Object<'a> {
    pub(in crate::cli) document: Document<'a>,
    /// The items of a List from the API server take this and `kind` from the List.
    pub(in crate::cli) api_version: Option<Cow<'a, str>>,
    pub(in crate::cli) kind: Option<Cow<'a, str>>,
    pub(in crate::cli) namespace: Option<Cow<'a, str>>,
    pub(in crate::cli) name: Option<Cow<'a, str>>,
    /// The text from the start of `status` on; empty if there is none.
    pub(in crate::cli) status: &'a [u8],
    /// It came in a `DELETED` watch event.
    pub(in crate::cli) is_deleted: bool,
    pub(in crate::cli) place: Place<'a>,
}

impl<'a> Object<'a> {
    /// Reads the identity of a document that is one object.
    pub(in crate::cli) fn new(document: Document<'a>, place: Place<'a>) -> Self {
        Self::with_envelope(document, place).0
    }

    fn with_envelope(mut document: Document<'a>, place: Place<'a>) -> (Self, Envelope<'a>) {
        static KEYS: LazyLock<[Key; 7]> = LazyLock::new(|| {
            [
                "apiVersion",
                "kind",
                "metadata",
                "status",
                "items",
                "type",
                "object",
            ]
            .map(Key::new)
        });
        static NAMES: LazyLock<[Key; 2]> = LazyLock::new(|| ["namespace", "name"].map(Key::new));
        let [
            api_version,
            kind,
            metadata,
            status,
            items,
            event_type,
            object,
        ] = Scanner::new().members(document.json, &KEYS, &mut document.landmarks);
        let [namespace, name] = Scanner::new()
            .members(metadata, &NAMES, &mut Landmarks::default())
            .map(text);
        let [api_version, kind] = [api_version, kind].map(text);
        let envelope = Envelope {
            items,
            event_type: text(event_type),
            object,
        };
        (
            Self {
                document,
                api_version,
                kind,
                namespace,
                name,
                status,
                is_deleted: false,
                place,
            },
            envelope,
        )
    }

    pub(in crate::cli) fn group(&self) -> Option<&str> {
        self.api_version.as_deref().map(api_group)
    }
}

/// Names the object in a message.
impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place)?;
        let Some(name) = &self.name else {
            return Ok(());
        };
        write!(
            f,
            ": {} {}",
            abridged(self.kind.as_deref().unwrap_or("object"), 60),
            abridged(name, 253)
        )
    }
}

/// The members that make a List or a watch event.
struct Envelope<'a> {
    items: &'a [u8],
    event_type: Option<Cow<'a, str>>,
    object: &'a [u8],
}

fn text(json: &[u8]) -> Option<Cow<'_, str>> {
    (JsonType::at(json, 0) == JsonType::String)
        .then(|| string::into_str(Scanner::new().string(json, 0)))
}

/// The text from the start of a member's value on, in the object that `json` starts with.
pub(in crate::cli) fn member<'a>(json: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let [value] = Scanner::new().members(json, &[Key::new(name)], &mut Landmarks::default());
    (!value.is_empty()).then_some(value)
}

pub(in crate::cli) fn text_member<'a>(json: &'a [u8], name: &str) -> Option<Cow<'a, str>> {
    text(member(json, name)?)
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Result<Object<'a>>) -> Flow;

pub(super) fn open<'a>(item: &Item<'a>, visit: Visit<'_, 'a>) -> Flow {
    match JsonType::at(item.document.json, 0) {
        JsonType::Array => each(item.document.json, &mut |element| {
            open_object(element, item.place, true, visit)
        }),
        _ => open_object(item.document, item.place, true, visit),
    }
}

fn each<'a>(array: &'a [u8], visit: &mut dyn FnMut(Document<'a>) -> Flow) -> Flow {
    for element in Scanner::new().items(array) {
        if visit(Document::known_valid(element.value))?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// `may_wrap` is false inside a List or an event, which bounds the recursion.
fn open_object<'a>(
    document: Document<'a>,
    place: Place<'a>,
    may_wrap: bool,
    visit: Visit<'_, 'a>,
) -> Flow {
    let bad_input =
        |message: String| Error::new(ErrorKind::Document, message).with_context(&place.to_string());
    let found = JsonType::at(document.json, 0);
    if found != JsonType::Object {
        return visit(Err(bad_input(format!(
            "expected a Kubernetes object, found {}",
            found.noun()
        ))));
    }
    let (outer, envelope) = Object::with_envelope(document, place);
    let is_list = outer
        .kind
        .as_ref()
        .is_some_and(|kind| kind.ends_with("List"))
        && matches!(envelope.items, [b'[' | b'n', ..])
        && outer.name.is_none();
    let event = envelope.event_type.as_deref().filter(|_| {
        matches!(outer.kind.as_deref(), None | Some("WatchEvent"))
            && JsonType::at(envelope.object, 0) == JsonType::Object
    });
    match (outer.kind.as_deref(), event) {
        (Some("Status"), _) if matches!(outer.group(), None | Some("" | "meta.k8s.io")) => {
            let said = ["reason", "message"]
                .map(|key| text_member(document.json, key))
                .into_iter()
                .flatten();
            let said = said.fold(String::new(), |said, text| {
                format!("{said}: {}", abridged(&text, 500))
            });
            visit(Err(bad_input(format!(
                "this is a `Status` answer from the API server, not a workload{said}"
            ))))
        }
        _ if !may_wrap && (is_list || event.is_some()) => visit(Err(bad_input(
            "Lists and watch events don't nest".to_owned(),
        ))),
        (Some(kind), _) if is_list => {
            let item_kind = kind.strip_suffix("List").filter(|kind| !kind.is_empty());
            each(envelope.items, &mut |item| {
                open_object(item, place, false, &mut |object| {
                    visit(object.map(|mut object| {
                        object.kind = object
                            .kind
                            .or_else(|| item_kind.map(|kind| kind.to_owned().into()));
                        object.api_version = object
                            .api_version
                            .or_else(|| item_kind.and(outer.api_version.clone()));
                        object
                    }))
                })
            })
        }
        (_, Some("BOOKMARK")) => Ok(ControlFlow::Continue(())),
        (_, Some(event @ ("ADDED" | "MODIFIED" | "DELETED" | "ERROR"))) => {
            let json = &envelope.object[..Scanner::new().value_end(envelope.object, 0)];
            open_object(Document::known_valid(json), place, false, &mut |object| {
                visit(object.map(|object| Object {
                    is_deleted: event == "DELETED",
                    ..object
                }))
            })
        }
        _ => visit(Ok(outer)),
    }
}
