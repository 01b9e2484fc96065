//! YAML as Kubernetes reads it, with the place of every node.
//!
//! Nodes lie in one flat list, and an alias is just another reference to its node. So nothing here
//! recurses, and what aliases would expand to is known, and bounded, before anything is expanded.

mod load;
mod place;
mod scalar;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use load::documents;
pub(crate) use scalar::scalar;

use crate::document::json::string;
use crate::error::Result;

/// One document. Spans count from the start of the whole text.
#[derive(Debug)]
pub(crate) struct Tree<'y> {
    source: &'y str,
    nodes: Vec<Stored<'y>>,
    root: usize,
}

#[derive(Debug)]
struct Stored<'y> {
    content: Content<'y>,
    span: Range<usize>,
}

#[derive(Debug)]
enum Content<'y> {
    Scalar {
        text: Cow<'y, str>,
        style: Style,
        tag: Tag,
    },
    Sequence(Vec<usize>),
    /// Merge keys are already applied.
    Mapping(Vec<(usize, usize)>),
}

/// How a scalar is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// After `|` or `>`.
    Block,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Tag {
    None,
    /// `!!str` and the other standard tags for text.
    Text,
    /// `!!int` and the other standard tags for what isn't text.
    Typed,
    /// `!name`, and where it stands.
    Local(Range<usize>),
}

impl Tree<'_> {
    pub(crate) fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            index: self.root,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'y> {
    tree: &'y Tree<'y>,
    index: usize,
}

impl<'y> Node<'y> {
    fn content(self) -> &'y Content<'y> {
        &self.tree.nodes[self.index].content
    }

    fn other(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// A scalar's text with its quotes, or where a collection starts.
    pub(crate) fn span(self) -> Range<usize> {
        self.tree.nodes[self.index].span.clone()
    }

    /// A scalar's text, whatever type it would resolve to.
    pub(crate) fn text(self) -> Option<&'y str> {
        match self.content() {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub(crate) fn style(self) -> Option<Style> {
        match self.content() {
            Content::Scalar { style, .. } => Some(*style),
            _ => None,
        }
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self.typed_json(), Ok(Some(json)) if json == "null")
    }

    pub(crate) fn is_sequence(self) -> bool {
        matches!(self.content(), Content::Sequence(_))
    }

    pub(crate) fn is_mapping(self) -> bool {
        matches!(self.content(), Content::Mapping(_))
    }

    /// A sequence's items; none for any other node.
    pub(crate) fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        let items = if let Content::Sequence(items) = self.content() {
            &items[..]
        } else {
            &[]
        };
        items.iter().map(move |&item| self.other(item))
    }

    /// A mapping's keys, which are scalars, and values; none for any other node.
    pub(crate) fn members(self) -> impl DoubleEndedIterator<Item = (Self, Self)> {
        let members = if let Content::Mapping(members) = self.content() {
            &members[..]
        } else {
            &[]
        };
        members
            .iter()
            .map(move |&(key, value)| (self.other(key), self.other(value)))
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.members()
            .find(|(name, _)| name.text() == Some(key))
            .map(|(_, value)| value)
    }

    /// Writes the node as JSON.
    ///
    /// # Errors
    /// At `.inf` or `.nan`, which JSON can't hold.
    pub(crate) fn to_json(self) -> Result<Vec<u8>> {
        enum Next<'y> {
            Value(Node<'y>),
            Key(Node<'y>),
            Closer(u8),
        }
        let mut json = Vec::new();
        let mut pending = vec![Next::Value(self)];
        while let Some(next) = pending.pop() {
            if !matches!(next, Next::Closer(_))
                && !matches!(json.last(), None | Some(b'[' | b'{' | b':'))
            {
                json.push(b',');
            }
            match next {
                Next::Closer(closer) => json.push(closer),
                Next::Key(key) => {
                    string::write_quoted(
                        key.typed_json()?
                            .as_deref()
                            .or(key.text())
                            .unwrap_or_default()
                            .as_bytes(),
                        &mut json,
                    );
                    json.push(b':');
                }
                Next::Value(node) => match node.content() {
                    Content::Scalar { text, .. } => match node.typed_json()? {
                        Some(typed) => json.extend(typed.bytes()),
                        None => string::write_quoted(text.as_bytes(), &mut json),
                    },
                    Content::Sequence(_) => {
                        json.push(b'[');
                        pending.push(Next::Closer(b']'));
                        pending.extend(node.items().rev().map(Next::Value));
                    }
                    Content::Mapping(_) => {
                        json.push(b'{');
                        pending.push(Next::Closer(b'}'));
                        pending.extend(
                            node.members()
                                .rev()
                                .flat_map(|(key, value)| [Next::Value(value), Next::Key(key)]),
                        );
                    }
                },
            }
        }
        Ok(json)
    }

    /// The JSON of a scalar that is a null, a boolean or a number.
    fn typed_json(self) -> Result<Option<Cow<'y, str>>> {
        match self.content() {
            Content::Scalar {
                text,
                tag: Tag::Typed,
                ..
            }
            | Content::Scalar {
                text,
                style: Style::Plain,
                tag: Tag::None,
            } => scalar::resolve(text).map_err(|error| error.at(self.span())),
            _ => Ok(None),
        }
    }
}
