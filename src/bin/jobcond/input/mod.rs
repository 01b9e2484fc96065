//! Reads files, folders and standard input: UTF-8 or UTF-16, JSON or YAML, one document or a stream.
//! Objects that were fetched from a cluster are read in the same way.

mod arguments;
mod bundle;
mod encoding;
pub(super) mod folder;
mod lists;
mod placed;
mod source;

pub(super) use arguments::{fetch, files_or_cluster, in_doubt};
pub(super) use encoding::{decoded, open_text};
pub(super) use lists::Unread;
pub(super) use placed::{Flow, Place, PlacedDocument, PlacedObject, is_record};
pub(super) use source::{
    Event, STANDARD_INPUT, Source, in_file, is_standard_input, name_of, read_text, sources,
    unreadable,
};
