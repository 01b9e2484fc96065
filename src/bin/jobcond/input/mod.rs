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

#[deprecated(note = "use `jobcond::objects`")]
pub(super) fn member<'a>(json: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let value = crate::kubernetes::objects::fields::member(json, name);
    (!value.is_empty()).then_some(value)
}

#[deprecated(note = "use `jobcond::objects`")]
pub(super) fn text_member<'a>(json: &'a [u8], name: &str) -> Option<std::borrow::Cow<'a, str>> {
    crate::kubernetes::objects::fields::text_member(json, name)
}
