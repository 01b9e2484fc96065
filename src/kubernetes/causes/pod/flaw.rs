//! Reads a Pod's fields, and remembers the first that is malformed.
//!
//! Causes are still found in the rest of such a Pod. The index report refuses it, as its counts would be wrong.

use std::str::FromStr;

use jiff::Timestamp;

use crate::document::json::Scanner;
use crate::error::{Error, ErrorKind};
use crate::kubernetes::objects::fields::{first_value, member, real_time, text};
use crate::text::abridged;

#[derive(Default)]
pub(super) struct FirstFlaw(Option<Error>);

impl FirstFlaw {
    /// `None` if the member is absent or null, or if `read` finds that it is not `noun`.
    pub(super) fn member<'j, T>(
        &mut self,
        json: &'j [u8],
        key: &str,
        noun: &str,
        read: impl FnOnce(&'j [u8]) -> Option<T>,
    ) -> Option<T> {
        let value = member(json, key);
        if matches!(value, [] | [b'n', ..]) {
            return None;
        }
        let found = read(value);
        if found.is_none() && self.0.is_none() {
            let written = String::from_utf8_lossy(first_value(value));
            let written = abridged(&written, 40);
            let message = format!("can't read `{key}` of the Pod: {written} is not {noun}");
            self.0 = Some(Error::new(ErrorKind::Document, message));
        }
        found
    }

    /// It is empty if there is none.
    pub(super) fn object<'j>(&mut self, json: &'j [u8], key: &str) -> &'j [u8] {
        let read = |value: &'j [u8]| value.starts_with(b"{").then_some(value);
        self.member(json, key, "an object", read).unwrap_or(&[])
    }

    pub(super) fn elements<'j>(
        &mut self,
        json: &'j [u8],
        key: &str,
    ) -> impl Iterator<Item = &'j [u8]> + use<'j> {
        let read = |value: &'j [u8]| value.starts_with(b"[").then_some(value);
        let array = self.member(json, key, "an array", read).unwrap_or(&[]);
        Scanner::new().items(array).map(|item| item.value)
    }

    pub(super) fn text(&mut self, json: &[u8], key: &str) -> Option<Box<str>> {
        self.member(json, key, "a string", text).map(Box::from)
    }

    pub(super) fn number<T: FromStr>(&mut self, json: &[u8], key: &str) -> Option<T> {
        let read = |value| str::from_utf8(first_value(value)).ok()?.parse().ok();
        self.member(json, key, "a whole number", read)
    }

    /// A number that an annotation holds as text.
    pub(super) fn numeral(&mut self, json: &[u8], key: &str) -> Option<u32> {
        let read = |value| text(value)?.parse().ok();
        self.member(json, key, "a whole number in quotes", read)
    }

    pub(super) fn time(&mut self, json: &[u8], key: &str) -> Option<Timestamp> {
        let read = |value| text(value)?.parse().ok();
        real_time(self.member(json, key, "a timestamp", read)?)
    }

    pub(super) fn into_error(self) -> Option<Error> {
        self.0
    }
}
