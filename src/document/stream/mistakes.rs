//! The mistakes that people make in passing an object, from `mistakes.json`.
//!
//! Its `wording` has the message and the help of each, by name. Its `starts` has, for each place that
//! is examined, the starts of text that give a mistake away there. Subtler signs are found by code.

use std::borrow::Cow;

use crate::document::json::{Key, Landmarks, Scanner, string};
use crate::error::{Error, ErrorKind};

/// The error for the mistake of this name.
pub(crate) fn mistake(name: &str) -> Error {
    let text = |field| wording(name, field).unwrap_or_default();
    Error::new(ErrorKind::Document, text("message")).with_help(text("help"))
}

/// One of the texts about a mistake.
pub(crate) fn wording(name: &str, field: &str) -> Option<Cow<'static, str>> {
    let json = value_at(&["wording", name, field]);
    (!json.is_empty()).then(|| text_of(json))
}

/// The error for the mistake that the start of `text` gives away in this place.
pub(super) fn by_start(place: &str, text: &str) -> Option<Error> {
    let mut signs = Scanner::new().items(value_at(&["starts", place]));
    let sign = signs.find(|sign| text.as_bytes().starts_with(&sign.name()))?;
    Some(mistake(&text_of(sign.value)))
}

fn value_at(keys: &[&str]) -> &'static [u8] {
    keys.iter()
        .fold(include_bytes!("mistakes.json"), |json, key| {
            Scanner::new().members(json, &[Key::new(key)], &mut Landmarks::default())[0]
        })
}

fn text_of(json: &[u8]) -> Cow<'_, str> {
    string::into_str(Scanner::new().string(json, 0))
}
