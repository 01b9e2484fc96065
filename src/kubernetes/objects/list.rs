//! A List, or one page of it.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use super::fields::{member, part_of, text_member, top_members};
use super::names::{ITEMS, LIST_SUFFIX};
use super::object::{Envelope, Object};
use crate::document::json::{Document, JsonType, Key, Scanner, next_item};
use crate::document::stream::list::ListRules;

/// The answer to a list call, or one page of it.
///
/// ```
/// use jobcond::Document;
/// use jobcond::objects::List;
///
/// let page = br#"{"apiVersion": "batch/v1", "kind": "JobList",
///     "metadata": {"resourceVersion": "81", "continue": "abc"},
///     "items": [{"metadata": {"name": "train"}}]}"#;
/// let page = List::new(Document::parse(page)?).expect("it has items");
/// assert_eq!(page.continue_token().as_deref(), Some("abc"));
/// assert_eq!(page.resource_version().as_deref(), Some("81"));
/// let job = page.items().next().expect("there is one");
/// assert_eq!((job.kind(), job.name()), (Some("Job"), Some("train")));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone)]
pub struct List<'a> {
    outer: Object<'a>,
    /// The text from the start of `items` on.
    items: &'a [u8],
}

impl<'a> List<'a> {
    /// Reads a document that should be a List. Any object will do whose `items` is an array or null,
    /// as a custom resource may call its List what it likes.
    pub fn new(document: Document<'a>) -> Option<Self> {
        let (outer, envelope) = Object::with_envelope(document);
        has_items(&envelope).then(|| Self::from_parts(outer, &envelope))
    }

    pub(super) fn from_parts(outer: Object<'a>, envelope: &Envelope<'a>) -> Self {
        Self {
            outer,
            items: envelope.items,
        }
    }

    /// Each item, taken for one object as by [`Object::new`]. Those of a typed List, such as a
    /// `JobList`, get its `apiVersion` and their kind from it.
    pub fn items(&self) -> impl Iterator<Item = Object<'a>> {
        self.elements()
            .map(|item| self.with_item_type(Object::new(item)))
    }

    /// What to ask for the next page with; `None` on the last page.
    pub fn continue_token(&self) -> Option<Cow<'a, str>> {
        text_member(self.outer.metadata, "continue").filter(|token| !token.is_empty())
    }

    /// The version that a watch can go on from.
    pub fn resource_version(&self) -> Option<Cow<'a, str>> {
        self.outer.resource_version()
    }

    pub(super) fn elements(&self) -> Elements<'a> {
        Elements::new(part_of(self.outer.document(), self.items))
    }

    pub(super) fn with_item_type(&self, item: Object<'a>) -> Object<'a> {
        let kind = match &self.outer.kind {
            Some(Cow::Borrowed(kind)) => item_kind(kind).map(Cow::Borrowed),
            Some(Cow::Owned(kind)) => item_kind(kind).map(|kind| kind.to_owned().into()),
            None => None,
        };
        if kind.is_none() {
            return item;
        }
        item.inheriting(self.outer.api_version.clone(), kind)
    }
}

impl fmt::Debug for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("List")
            .field("kind", &self.outer.kind)
            .finish_non_exhaustive()
    }
}

/// Whether an object that could be anything is a List. A workload may have `items` too, and its
/// kind may end in `List`, but then it has a name. A List that was cut before its `kind` still has
/// an `apiVersion`, unlike other data with `items`.
pub(super) fn is_list(outer: &Object<'_>, envelope: &Envelope<'_>) -> bool {
    let has_list_type = match outer.kind() {
        Some(kind) => kind.ends_with(LIST_SUFFIX),
        None => outer.api_version().is_some(),
    };
    has_items(envelope) && has_list_type && outer.name().is_none()
}

/// How a stream tells a List before it has seen all of it.
pub(crate) const LIST_RULES: ListRules = ListRules {
    shortest_list,
    has_type,
};

/// An API server stores no object that comes near this, however it is printed.
const LARGER_THAN_ANY_OBJECT: usize = 8 << 20;

/// The `kind` and the name that [`is_list`] goes by may be yet to come.
fn shortest_list(head: &Document<'_>) -> Option<usize> {
    let (outer, envelope) = Object::with_envelope(*head);
    if !is_list(&outer, &envelope) {
        return None;
    }
    // In the core group only Lists have `items`.
    let is_certain = outer.api_version() == Some("v1")
        || outer.kind() == Some(LIST_SUFFIX)
        || (outer.kind().is_some() && !outer.metadata.is_empty());
    Some(if is_certain {
        0
    } else {
        LARGER_THAN_ANY_OBJECT
    })
}

fn has_type(document: &Document<'_>) -> bool {
    static KEYS: LazyLock<[Key; 2]> = LazyLock::new(|| ["apiVersion", "kind"].map(Key::new));
    let members = top_members(document, &KEYS);
    members.iter().all(|value| value.starts_with(b"\""))
}

/// What a List in a document says of the items that it doesn't hold.
#[derive(Clone, Debug)]
pub struct ListPage {
    /// `None` if the List was cut before it.
    pub kind: Option<String>,
    /// Whether it has a `continue` token.
    pub has_next: bool,
}

/// The Lists that [`open`](super::open) would find in a document.
pub fn list_pages(document: &Document<'_>) -> Vec<ListPage> {
    if !may_hold_list(document) {
        return Vec::new();
    }
    let page_of = |document: Document<'_>| {
        let (outer, envelope) = Object::with_envelope(document);
        is_list(&outer, &envelope).then(|| ListPage {
            kind: outer.kind().map(str::to_owned),
            has_next: List::from_parts(outer, &envelope)
                .continue_token()
                .is_some(),
        })
    };
    let elements = Elements::new(part_of(document, document.json.trim_ascii_start()));
    page_of(*document)
        .into_iter()
        .chain(elements.filter_map(page_of))
        .collect()
}

/// A quick test. An object's `kind` nearly always settles it, and is among its first members.
fn may_hold_list(document: &Document<'_>) -> bool {
    static KEYS: LazyLock<[[Key; 1]; 2]> =
        LazyLock::new(|| ["kind", ITEMS].map(|name| [Key::new(name)]));
    let find = |key| top_members(document, key)[0];
    let [kind, items] = &*KEYS;
    match find(kind) {
        kind @ [b'"', ..] => Scanner::new()
            .string(kind, 0)
            .ends_with(LIST_SUFFIX.as_bytes()),
        _ => document.json.trim_ascii_start().starts_with(b"[") || !find(items).is_empty(),
    }
}

/// kubectl writes a List's `kind` after its items, so half a List would pass for one object.
pub(crate) fn is_half_a_list(document: &Document<'_>) -> bool {
    !member(document.json, ITEMS).is_empty() && member(document.json, "kind").is_empty()
}

/// Go writes an empty List's items as null.
fn has_items(envelope: &Envelope<'_>) -> bool {
    matches!(envelope.items, [b'[' | b'n', ..])
}

/// `Job` for `JobList`. kubectl's plain `List` says nothing of its items.
fn item_kind(list_kind: &str) -> Option<&str> {
    list_kind
        .strip_suffix(LIST_SUFFIX)
        .filter(|kind| !kind.is_empty())
}

/// The elements of the array that a document starts with; none if it starts with something else.
#[derive(Clone, Debug)]
pub(super) struct Elements<'a> {
    array: Document<'a>,
    /// The offset past the opening bracket or the last element.
    after: usize,
}

impl<'a> Elements<'a> {
    pub(super) fn new(array: Document<'a>) -> Self {
        let after = if JsonType::at(array.json, 0) == JsonType::Array {
            1
        } else {
            array.json.len()
        };
        Self { array, after }
    }
}

impl<'a> Iterator for Elements<'a> {
    type Item = Document<'a>;

    fn next(&mut self) -> Option<Document<'a>> {
        let json = self.array.json;
        let start = next_item(json, self.after)?;
        self.after = Scanner::new().value_end(json, start);
        Some(part_of(&self.array, &json[start..self.after]))
    }
}
