//! Builds new JSON. Every byte is charged before it is written.

use std::ops::Range;

use super::value::{Buffer, Text};
use super::{Value, Vm};
use crate::document::json::{JsonType, Number, string};
use crate::error::Result;

impl Vm<'_, '_> {
    /// Copies a JSON value in. It may end in white space.
    pub(super) fn store(&mut self, json: &[u8]) -> Result<Value> {
        let (start, json) = (self.built.len(), json.trim_ascii_start());
        self.append(json)?;
        Ok(if json.is_empty() {
            Value::Missing
        } else {
            Value::Json(self.built_since(start))
        })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.budget.build(bytes.len())?;
        self.built.extend_from_slice(bytes);
        Ok(())
    }

    fn built_since(&self, start: usize) -> Text {
        Text::new(Buffer::Built, start..self.built.len())
    }

    /// The value as JSON text, written out if it was computed, unless it is missing.
    pub(super) fn text(&mut self, value: Value) -> Result<Option<Text>> {
        let json = match value {
            Value::Missing | Value::Stopped => return Ok(None),
            Value::Json(text) => return Ok(Some(text)),
            Value::Null => "null".to_owned(),
            Value::False => "false".to_owned(),
            Value::True => "true".to_owned(),
            Value::Int(value) => value.to_string(),
            Value::Float(bits) => Number::Float(f64::from_bits(bits)).to_string(),
            Value::Indexes(index) => string::quoted(&self.index_sets[index as usize].to_string()),
        };
        let start = self.built.len();
        self.append(json.as_bytes())?;
        Ok(Some(self.built_since(start)))
    }

    /// The bytes that a text takes in its buffer.
    #[inline]
    pub(super) fn range(&mut self, text: Text) -> Result<Range<usize>> {
        Ok(text.start()..self.end_of(text)?)
    }

    /// Replaces the top `len` values of the stack with an array of them.
    pub(super) fn make_array(&mut self, len: usize) -> Result<Value> {
        self.make_container(len, None).map(Value::Json)
    }

    /// The same for a multipath, which is an object if it has `keys`, and may have found nothing.
    pub(super) fn make_multipath(&mut self, len: usize, keys: Option<&[String]>) -> Result<Value> {
        let mut is_barren = true;
        for &member in &self.stack[self.stack.len() - len..] {
            is_barren &= match member {
                Value::Json(text) => {
                    text.is_barren()
                        || (self.kind(text) == JsonType::Array && self.first_item(text)?.is_none())
                }
                other => other.is_missing(),
            };
        }
        Ok(Value::Json(
            self.make_container(len, keys)?.barren_if(is_barren),
        ))
    }

    fn make_container(&mut self, len: usize, keys: Option<&[String]>) -> Result<Text> {
        let bottom = self.stack.len() - len;
        // Computed scalars are written out first, or they would land inside the container.
        for index in bottom..self.stack.len() {
            self.stack[index] = self
                .text(self.stack[index])?
                .map_or(Value::Missing, Value::Json);
        }
        let start = self.built.len();
        self.append(if keys.is_some() { b"{" } else { b"[" })?;
        for index in 0..len {
            let Value::Json(member) = self.stack[bottom + index] else {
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
