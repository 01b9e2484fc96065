//! Builds new JSON. Every byte is charged before it is written.

use super::value::{Buffer, Text};
use super::{Value, Vm};
use crate::error::Result;
use crate::json::{Kind, Number, string};

impl Vm<'_, '_> {
    /// Copies a JSON value in. It may end in white space.
    pub(super) fn store(&mut self, json: &[u8]) -> Result<Value> {
        let (start, json) = (self.built.len(), json.trim_ascii_start());
        self.append(json)?;
        Ok(if json.is_empty() { Value::Missing } else { Value::Json(self.built_since(start)) })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.budget.build(bytes.len())?;
        self.built.extend_from_slice(bytes);
        Ok(())
    }

    fn built_since(&self, start: usize) -> Text {
        Text::new(Buffer::Built, start..self.built.len())
    }

    /// The value as JSON text whose end is known, unless it is missing.
    pub(super) fn text(&mut self, value: Value) -> Result<Option<Text>> {
        let json = match value {
            Value::Missing | Value::Stopped => return Ok(None),
            Value::Json(text) => return Ok(Some(Text::new(text.buffer, text.start()..self.end_of(text)?))),
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) => Number::Float(value).to_string(),
            Value::Indexes(index) => string::quoted(&self.index_sets[index as usize].to_string()),
        };
        let start = self.built.len();
        self.append(json.as_bytes())?;
        Ok(Some(self.built_since(start)))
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
                    text.is_barren || (self.kind(text) == Kind::Array && self.first_item(text)?.is_none())
                }
                other => other.is_missing(),
            };
        }
        let mut text = self.make_container(len, keys)?;
        text.is_barren = is_barren;
        Ok(Value::Json(text))
    }

    fn make_container(&mut self, len: usize, keys: Option<&[String]>) -> Result<Text> {
        let bottom = self.stack.len() - len;
        // Computed scalars are written out first, or they would land inside the container.
        for index in bottom..self.stack.len() {
            self.stack[index] = self.text(self.stack[index])?.map_or(Value::Missing, Value::Json);
        }
        let start = self.built.len();
        self.append(if keys.is_some() { b"{" } else { b"[" })?;
        for index in 0..len {
            let Value::Json(member) = self.stack[bottom + index] else { continue };
            if self.built.len() > start + 1 {
                self.append(b",")?;
            }
            if let Some(keys) = keys {
                self.append(keys[index].as_bytes())?;
                self.append(b":")?;
            }
            self.budget.build(member.range().len())?;
            match member.buffer {
                Buffer::Built => self.built.extend_from_within(member.range()),
                Buffer::Document => self.built.extend_from_slice(&self.document.json[member.range()]),
                Buffer::Constants => {
                    self.built.extend_from_slice(&self.chunk.json.as_bytes()[member.range()])
                }
            }
        }
        self.append(if keys.is_some() { b"}" } else { b"]" })?;
        self.stack.truncate(bottom);
        Ok(self.built_since(start))
    }
}
