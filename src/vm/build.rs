//! Builds new JSON. Every byte is charged before it is written.

use std::ops::Range;

use super::value::{Buffer, JsonRef};
use super::{StackValue, Vm};
use crate::document::json::{JsonType, Number, string};
use crate::error::Result;

impl Vm<'_, '_> {
    /// Copies a JSON value in. It may end in white space.
    pub(super) fn store(&mut self, json: &[u8]) -> Result<StackValue> {
        let start = self.built.len();
        let json = json.trim_ascii_start();
        self.append(json)?;
        Ok(if json.is_empty() {
            StackValue::Missing
        } else {
            StackValue::Json(self.built_since(start))
        })
    }

    #[inline(always)]
    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.budget.build(bytes.len())?;
        self.built.extend_from_slice(bytes);
        Ok(())
    }

    fn built_since(&self, start: usize) -> JsonRef {
        JsonRef::new(Buffer::Built, start..self.built.len())
    }

    /// The value as JSON text, written out if it was computed, unless it is missing.
    pub(super) fn text(&mut self, value: StackValue) -> Result<Option<JsonRef>> {
        let json = match value {
            StackValue::Missing | StackValue::Stopped => return Ok(None),
            StackValue::Json(text) => return Ok(Some(text)),
            StackValue::Null => "null".to_owned(),
            StackValue::False => "false".to_owned(),
            StackValue::True => "true".to_owned(),
            StackValue::Int(value) => value.to_string(),
            StackValue::Float(bits) => Number::Float(f64::from_bits(bits)).to_string(),
            StackValue::Drifting(index) => self.sample(index).to_string(),
            StackValue::Indexes(index) => {
                string::quoted(&self.index_sets[index as usize].to_string())
            }
        };
        let start = self.built.len();
        self.append(json.as_bytes())?;
        Ok(Some(self.built_since(start)))
    }

    /// The bytes that a text takes in its buffer.
    #[inline(always)]
    pub(super) fn range(&mut self, text: JsonRef) -> Result<Range<usize>> {
        Ok(text.start()..self.end_of(text)?)
    }

    /// Replaces the top `len` values of the stack with an array of them.
    #[inline(never)]
    pub(super) fn make_array(&mut self, len: usize) -> Result<StackValue> {
        self.make_container(len, None).map(StackValue::Json)
    }

    /// The same for a multipath, which is an object if it has `keys`, and may have found nothing.
    #[inline(never)]
    pub(super) fn make_multipath(
        &mut self,
        len: usize,
        keys: Option<&[String]>,
    ) -> Result<StackValue> {
        let mut found_nothing = true;
        for &member in &self.stack[self.stack.len() - len..] {
            found_nothing &= match member {
                StackValue::Json(text) => {
                    text.found_nothing()
                        || (self.json_type(text) == JsonType::Array
                            && self.first_item(text)?.is_none())
                }
                other => other.is_missing(),
            };
        }
        Ok(StackValue::Json(
            self.make_container(len, keys)?
                .with_found_nothing(found_nothing),
        ))
    }

    fn make_container(&mut self, len: usize, keys: Option<&[String]>) -> Result<JsonRef> {
        let bottom = self.stack.len() - len;
        // Computed scalars are written out first, or they would land inside the container.
        for index in bottom..self.stack.len() {
            let value = self.stack[index];
            if !matches!(value, StackValue::Json(_)) {
                let text = self.text(value)?;
                self.stack[index] = text.map_or(StackValue::Missing, StackValue::Json);
            }
        }
        let start = self.built.len();
        self.append(if keys.is_some() { b"{" } else { b"[" })?;
        for index in 0..len {
            let StackValue::Json(member) = self.stack[bottom + index] else {
                continue;
            };
            if self.built.len() > start + 1 {
                self.append(b",")?;
            }
            if let Some(keys) = keys {
                self.append(keys[index].as_bytes())?;
                self.append(b":")?;
            }
            let range = self.range(member)?;
            self.budget.build(range.len())?;
            match member.buffer() {
                Buffer::Built => self.built.extend_from_within(range),
                Buffer::Document => self.built.extend_from_slice(&self.document.json[range]),
                Buffer::Constants => self
                    .built
                    .extend_from_slice(&self.chunk.json.as_bytes()[range]),
            }
        }
        self.append(if keys.is_some() { b"}" } else { b"]" })?;
        self.stack.truncate(bottom);
        Ok(self.built_since(start))
    }
}
