//! Goes through the objects of a text: its documents, and the items of their Lists.

use std::ops::Range;

use serde::de::IgnoredAny;

use crate::document::stream::paste::yaml_cause;
use crate::document::yaml::Node;
use crate::error::Error;
use crate::kubernetes::objects::ITEMS;

/// The parts of `text` that are YAML by themselves: each value of a JSON stream, or else all of it.
pub(super) fn pieces(text: &str) -> Vec<Range<usize>> {
    let mut values =
        serde_json::Deserializer::from_slice(text.as_bytes()).into_iter::<IgnoredAny>();
    let mut pieces = Vec::new();
    let mut start = 0;
    while text[start..].trim_start().starts_with('{') && matches!(values.next(), Some(Ok(_))) {
        pieces.push(start..values.byte_offset());
        start = values.byte_offset();
    }
    if pieces.is_empty() || !text[start..].trim().is_empty() {
        pieces.clear();
        pieces.push(0..text.len());
    }
    pieces
}

/// `root` and the objects that it lists, in order.
pub(super) fn objects(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let object = pending.pop()?;
        pending.extend(object.get(ITEMS).unwrap_or(object).items().rev());
        Some(object)
    })
}

/// Places an error whose span counts within a piece of `text`.
pub(super) fn in_whole(error: Error, piece: &Range<usize>, text: &str) -> Error {
    let moved = error.map_each(|error| {
        let span = error.span().unwrap_or_default();
        error.at(span.start + piece.start..span.end + piece.start)
    });
    moved.in_source(text.as_bytes())
}

/// As [`in_whole`], for an error in the YAML itself, which a paste may explain.
pub(super) fn malformed(error: Error, piece: &Range<usize>, text: &str) -> Error {
    in_whole(yaml_cause::find(error, &text[piece.clone()]), piece, text)
}
