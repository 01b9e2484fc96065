//! The text that an Argo selector sees in a field, which is what Go gjson's `String` gives.

use std::borrow::Cow;

use super::{StackValue, Vm};
use crate::document::decoded::{Decoded, leading_number};
use crate::error::Result;

impl Vm<'_, '_> {
    /// `None` where no selector's value can equal it: for a missing field, a container or infinity.
    pub(super) fn selector_text(&self, value: StackValue) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(match self.decode(value)? {
            Decoded::Missing | Decoded::Array(_) | Decoded::Object(_) | Decoded::Indexes(_) => None,
            Decoded::Null => Some(Cow::Borrowed(b"")),
            Decoded::Bool(true) => Some(Cow::Borrowed(b"true")),
            Decoded::Bool(false) => Some(Cow::Borrowed(b"false")),
            Decoded::String(text) => Some(text),
            Decoded::Number(number) => match self.written_integer(value) {
                Some(digits) => Some(Cow::Borrowed(digits)),
                // Rust, like Go here, prints the fewest digits and no exponent.
                None => Some(number.as_f64())
                    .filter(|float| float.is_finite())
                    .map(|float| Cow::Owned(float.to_string().into_bytes())),
            },
        })
    }

    pub(super) fn selector_integer(&self, value: StackValue) -> Result<Option<i64>> {
        let text = self.selector_text(value)?;
        Ok(text.and_then(|text| std::str::from_utf8(&text).ok()?.parse().ok()))
    }

    /// The text of a number that has no fraction or exponent, however long it is.
    fn written_integer(&self, number: StackValue) -> Option<&[u8]> {
        let StackValue::Json(json) = number else {
            return None;
        };
        let text = leading_number(&self.buffer(json)[json.start()..]);
        let is_integer = !text.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'));
        is_integer.then_some(text)
    }
}
