//! A value in a YAML file, with the places around it that findings and comments need.

use std::ops::Range;

use crate::document::yaml::Node;
use crate::part::Part;
use crate::tools::lint::manifest::ManifestField;

#[derive(Clone, Copy)]
pub(super) struct YamlField<'y> {
    /// The key that findings name.
    pub(super) name: &'static str,
    pub(super) part: Option<Part>,
    /// Where it starts: at that key, or at its item of a list.
    pub(super) start: usize,
    /// The key right before the value. An item of a list has none.
    pub(super) key: Option<Node<'y>>,
    pub(super) value: Node<'y>,
}

impl<'y> YamlField<'y> {
    pub(super) fn member(field: ManifestField<Node<'y>>) -> Self {
        let key = key_node(field.mapping, field.name);
        Self {
            name: field.name,
            part: field.part,
            start: key.unwrap_or(field.value).span().start,
            key,
            value: field.value,
        }
    }

    pub(super) fn item(list: ManifestField<Node<'y>>, item: Node<'y>) -> Self {
        Self {
            name: list.name,
            part: list.part,
            start: item.span().start,
            key: None,
            value: item,
        }
    }

    /// The same field, with its text under `key` of the mapping that is its value.
    pub(super) fn inner(self, key: &str) -> Option<Self> {
        Some(Self {
            key: key_node(self.value, key),
            value: self.value.get(key)?,
            ..self
        })
    }

    /// It is backwards for an alias, whose value lies before its key.
    pub(super) fn span(self) -> Range<usize> {
        self.start..self.value.span().end
    }
}

fn key_node<'y>(mapping: Node<'y>, name: &str) -> Option<Node<'y>> {
    mapping
        .members()
        .map(|(key, _)| key)
        .find(|key| key.text() == Some(name))
}
