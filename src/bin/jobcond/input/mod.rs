//! Reads files and standard input: any encoding, JSON or YAML, one document or a stream.

pub(super) mod encoding;
mod lists;
mod placed;
mod source;

pub(super) use placed::{Flow, Place, PlacedDocument, PlacedObject};
pub(super) use source::{
    Event, STANDARD_INPUT, Source, into_text, is_standard_input, read_text, sources, unreadable,
};
