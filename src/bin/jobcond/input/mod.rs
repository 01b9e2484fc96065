//! Reads files and standard input: any encoding, JSON or YAML, one document or a stream.

pub(super) mod encoding;
mod placed;
mod source;

pub(super) use placed::{Flow, Place, PlacedDocument, PlacedObject};
pub(super) use source::{Event, STANDARD_INPUT, Source, into_text, read_text, sources, unreadable};

#[deprecated(note = "use `PlacedObject`")]
pub(super) type Object<'a> = PlacedObject<'a>;

pub(super) mod near_miss {
    #[deprecated(note = "use `jobcond::unstable::input::near_miss`")]
    pub(in crate::cli) fn recognise(line: &[u8]) -> Option<jobcond::Error> {
        jobcond::unstable::input::near_miss(line)
    }
}
