//! Reads single fields from JSON text.
//!
//! A value is given as the text from its start on, since finding its end would take another scan.

use std::borrow::Cow;
use std::ops::ControlFlow;

use jiff::Timestamp;

use crate::document::json::{Document, Items, JsonType, Key, Landmarks, Scanner, string, value_at};

/// A member of the object that `json` starts with. It is empty if there is none.
pub(crate) fn member<'a>(json: &'a [u8], name: &str) -> &'a [u8] {
    let [value] = members(json, &[Key::new(name)]);
    value
}

/// The same for several, in one pass.
pub(crate) fn members<'a, const N: usize>(json: &'a [u8], keys: &[Key; N]) -> [&'a [u8]; N] {
    Scanner::new().members(json, keys, &mut Landmarks::default())
}

/// As [`members`], of a whole document, whose landmarks spare it a scan of what is nested.
pub(super) fn top_members<'a, const N: usize>(
    document: &Document<'a>,
    keys: &[Key; N],
) -> [&'a [u8]; N] {
    let mut landmarks = document.landmarks;
    Scanner::new().members(document.json, keys, &mut landmarks)
}

/// Whether `json` starts with an array, and the [`members`] of each container in it pass `test`.
#[inline]
pub(crate) fn all_entries<'a, const N: usize>(
    json: &'a [u8],
    keys: &[Key; N],
    mut test: impl FnMut([&'a [u8]; N]) -> bool,
) -> bool {
    if JsonType::at(json, 0) != JsonType::Array {
        return false;
    }
    let visited = Scanner::new().visit_elements(json, 1, keys, |entry| {
        if test(entry.members.map(|start| value_at(json, start))) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    visited.is_continue()
}

/// The content of the string that `json` starts with, if it does.
#[inline]
pub(crate) fn text(json: &[u8]) -> Option<Cow<'_, str>> {
    if JsonType::at(json, 0) != JsonType::String {
        return None;
    }
    Some(string::into_str(Scanner::new().string(json, 0)))
}

pub(crate) fn text_member<'a>(json: &'a [u8], name: &str) -> Option<Cow<'a, str>> {
    text(member(json, name))
}

/// A member that is a whole number which fits `T`.
pub(crate) fn number_member<T: std::str::FromStr>(json: &[u8], name: &str) -> Option<T> {
    number(member(json, name))
}

/// The whole number that `json` starts with, if it does and that fits `T`.
pub(crate) fn number<T: std::str::FromStr>(json: &[u8]) -> Option<T> {
    str::from_utf8(first_value(json)).ok()?.parse().ok()
}

/// A member that is an RFC 3339 time.
pub(crate) fn time_member(json: &[u8], name: &str) -> Option<Timestamp> {
    time(member(json, name))
}

/// The RFC 3339 time that `json` starts with, if it does.
pub(crate) fn time(json: &[u8]) -> Option<Timestamp> {
    real_time(text(json)?.parse().ok()?)
}

/// Go's zero time stands for none, as does the start of 1970 in a container that never ran.
pub(crate) fn real_time(time: Timestamp) -> Option<Timestamp> {
    (time > Timestamp::UNIX_EPOCH).then_some(time)
}

/// The elements of a member that is an array; none if it is anything else.
pub(crate) fn elements<'a>(json: &'a [u8], name: &str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    array_items(member(json, name)).map(|item| item.value)
}

/// Those of the array that `json` starts with; none if it starts with anything else.
pub(crate) fn array_items(json: &[u8]) -> Items<'_> {
    Scanner::new().items(if json.starts_with(b"[") { json } else { &[] })
}

/// Just the value that `json` starts with.
pub(crate) fn first_value(json: &[u8]) -> &[u8] {
    &json[..Scanner::new().value_end(json, 0)]
}

/// A value inside `whole` as a document, trusted as far as `whole` is.
pub(super) fn part_of<'a>(whole: &Document<'a>, value: &'a [u8]) -> Document<'a> {
    if whole.unique_keys {
        Document::trusted(value)
    } else {
        Document::known_valid(value)
    }
}
