//! A value in a rule file or a manifest, with the places around it that findings and comments need.

use std::ops::Range;

use crate::document::yaml::Node;
use crate::part::Part;

#[derive(Clone, Copy)]
pub(crate) struct YamlField<'y> {
    /// The key that findings name.
    pub(crate) name: &'static str,
    pub(crate) part: Option<Part>,
    /// Where it starts: at that key, or at its item of a list.
    pub(crate) start: usize,
    /// The key right before the value. An item of a list has none.
    pub(crate) key: Option<Node<'y>>,
    pub(crate) value: Node<'y>,
}

impl<'y> YamlField<'y> {
    pub(crate) fn of(mapping: Node<'y>, name: &'static str, part: Option<Part>) -> Option<Self> {
        Some(Self::member(mapping.member(name)?, name, part))
    }

    /// A key and its value, which stand for the field `name`.
    pub(crate) fn member(
        (key, value): (Node<'y>, Node<'y>),
        name: &'static str,
        part: Option<Part>,
    ) -> Self {
        Self {
            name,
            part,
            start: key.span().start,
            key: Some(key),
            value,
        }
    }

    /// A node somewhere within its value.
    pub(crate) fn item(self, value: Node<'y>) -> Self {
        Self {
            start: value.span().start,
            key: None,
            value,
            ..self
        }
    }

    /// The same field, with its text under `key` of the mapping that is its value.
    pub(crate) fn inner(self, key: &str) -> Option<Self> {
        let (key, value) = self.value.member(key)?;
        Some(Self {
            key: Some(key),
            value,
            ..self
        })
    }

    /// Empty if the value is not text.
    pub(crate) fn text(self) -> &'y str {
        self.value.string().unwrap_or_default()
    }

    /// It is backwards for an alias, whose value lies before its key.
    pub(crate) fn span(self) -> Range<usize> {
        self.start..self.value.span().end
    }
}
