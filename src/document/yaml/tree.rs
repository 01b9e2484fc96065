//! A document's nodes, and the ways to read them.

use std::borrow::Cow;
use std::ops::Range;

use super::scalar;
use crate::error::Result;

/// One document. Spans count from the start of the whole text.
#[derive(Debug)]
pub(crate) struct Tree<'y> {
    pub(super) source: &'y str,
    pub(super) nodes: Vec<StoredNode<'y>>,
    pub(super) root: NodeIndex,
    pub(crate) has_anchors: bool,
}

/// A place in [`Tree::nodes`].
pub(super) type NodeIndex = usize;

#[derive(Debug)]
pub(super) struct StoredNode<'y> {
    pub(super) content: NodeContent<'y>,
    pub(super) span: Range<usize>,
}

#[derive(Debug)]
pub(super) enum NodeContent<'y> {
    Scalar {
        text: Cow<'y, str>,
        style: Style,
        tag: ScalarTag,
    },
    Sequence(Vec<NodeIndex>),
    /// Merge keys are already applied.
    Mapping(Vec<MappingPair>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MappingPair {
    pub(super) key: NodeIndex,
    pub(super) value: NodeIndex,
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
pub(super) enum ScalarTag {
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
        self.node(self.root)
    }

    pub(super) fn node(&self, index: NodeIndex) -> Node<'_> {
        Node { tree: self, index }
    }
}

/// A scalar, a sequence or a mapping in a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'y> {
    pub(super) tree: &'y Tree<'y>,
    pub(super) index: NodeIndex,
}

impl<'y> Node<'y> {
    pub(super) fn content(self) -> &'y NodeContent<'y> {
        &self.tree.nodes[self.index].content
    }

    /// A scalar's text with its quotes, or where a collection starts.
    pub(crate) fn span(self) -> Range<usize> {
        self.tree.nodes[self.index].span.clone()
    }

    /// A scalar's text, whatever type it would resolve to.
    pub(crate) fn text(self) -> Option<&'y str> {
        match self.content() {
            NodeContent::Scalar { text, .. } => Some(text),
            NodeContent::Sequence(_) | NodeContent::Mapping(_) => None,
        }
    }

    pub(crate) fn style(self) -> Option<Style> {
        match self.content() {
            NodeContent::Scalar { style, .. } => Some(*style),
            NodeContent::Sequence(_) | NodeContent::Mapping(_) => None,
        }
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self.typed_json(), Ok(Some(json)) if json == "null")
    }

    /// Whether it is a `<<` that neither quotes nor a tag make text of.
    pub(super) fn is_merge_key(self) -> bool {
        matches!(
            self.content(),
            NodeContent::Scalar { text, style: Style::Plain, tag } if text == "<<" && *tag != ScalarTag::Text
        )
    }

    pub(crate) fn is_sequence(self) -> bool {
        matches!(self.content(), NodeContent::Sequence(_))
    }

    pub(crate) fn is_mapping(self) -> bool {
        matches!(self.content(), NodeContent::Mapping(_))
    }

    /// A sequence's items; none for any other node.
    pub(crate) fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        let items = match self.content() {
            NodeContent::Sequence(items) => items.as_slice(),
            NodeContent::Scalar { .. } | NodeContent::Mapping(_) => &[],
        };
        items.iter().map(move |&item| self.tree.node(item))
    }

    /// A mapping's keys, which are scalars, and values; none for any other node.
    pub(crate) fn members(self) -> impl DoubleEndedIterator<Item = (Self, Self)> {
        let pairs = match self.content() {
            NodeContent::Mapping(pairs) => pairs.as_slice(),
            NodeContent::Scalar { .. } | NodeContent::Sequence(_) => &[],
        };
        pairs
            .iter()
            .map(move |pair| (self.tree.node(pair.key), self.tree.node(pair.value)))
    }

    /// The key of this name, and its value.
    pub(crate) fn member(self, key: &str) -> Option<(Self, Self)> {
        self.members().find(|(name, _)| name.text() == Some(key))
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.member(key).map(|(_, value)| value)
    }

    /// A scalar's text, unless it is null.
    pub(crate) fn string(self) -> Option<&'y str> {
        self.text().filter(|_| !self.is_null())
    }

    pub(crate) fn string_of(self, key: &str) -> Option<&'y str> {
        self.get(key)?.string()
    }

    #[cfg(feature = "yaml")]
    pub(crate) fn items_of(self, key: &str) -> impl DoubleEndedIterator<Item = Self> + use<'y> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    /// The JSON of a scalar that is a null, a boolean or a number.
    pub(super) fn typed_json(self) -> Result<Option<Cow<'y, str>>> {
        let NodeContent::Scalar { text, style, tag } = self.content() else {
            return Ok(None);
        };
        let may_be_typed = match tag {
            ScalarTag::Typed => true,
            ScalarTag::None => *style == Style::Plain,
            ScalarTag::Text | ScalarTag::Local(_) => false,
        };
        if !may_be_typed {
            return Ok(None);
        }
        scalar::resolve(text).map_err(|error| error.at(self.span()))
    }
}
