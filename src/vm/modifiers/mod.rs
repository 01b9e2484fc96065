//! gjson's modifiers, which map JSON text to JSON text.

mod pretty;
mod reshape;

use super::value::View;
use super::{Value, Vm};
use crate::document::json::{self, Document, JsonType, string};
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::literals::Modifier;

impl Vm<'_, '_> {
    pub(super) fn modify(&mut self, value: Value, modifier: &Modifier) -> Result<Value> {
        let text = self.text(value)?;
        let range = text.map_or(Ok(0..0), |text| self.range(text))?;
        let (json, kind) = (
            text.map_or(&[][..], |text| &self.buffer(text)[range]),
            text.map(|text| self.kind(text)),
        );
        self.budget.work(4 * json.len())?;
        let mut out = Vec::new();
        match (modifier, kind) {
            (Modifier::Custom { index, argument }, _) => {
                out = self.custom(*index, json, argument)?
            }
            (Modifier::ToStr, _) => string::write_quoted(json, &mut out),
            (Modifier::Keys | Modifier::Values, None) => out.extend(b"[]"),
            (_, None) | (Modifier::FromStr, Some(JsonType::Null)) => return Ok(Value::Missing),
            (Modifier::Ugly, _) => json::compact(json, &mut out),
            (Modifier::Pretty(style), _) => self.pretty(json, style, &mut out)?,
            (Modifier::FromStr, Some(JsonType::String)) => match self.view_json(json)? {
                View::String(inner) => {
                    match Document::parse_with(&inner, &self.chunk.options.limits) {
                        Ok(_) => out = inner.into_owned(),
                        Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                        Err(_) => return Ok(Value::Missing),
                    }
                }
                _ => return Ok(Value::Missing),
            },
            (Modifier::Keys, Some(JsonType::Array | JsonType::Object)) => {
                self.keys(json, &mut out)?
            }
            (Modifier::Keys, _) => out.extend(b"[null]"),
            (Modifier::Values, Some(JsonType::Object)) => self.values(json, &mut out)?,
            (Modifier::Values, Some(kind)) if kind != JsonType::Array => {
                out = [b"[", json.trim_ascii_end(), b"]"].concat()
            }
            (Modifier::Reverse, Some(JsonType::Array | JsonType::Object)) => {
                self.reverse(json, &mut out)?
            }
            (Modifier::Flatten { deep }, Some(JsonType::Array)) => {
                self.flatten(json, *deep, &mut out)?
            }
            (Modifier::Join { preserve }, Some(JsonType::Array)) => {
                self.join(json, *preserve, &mut out)?
            }
            (Modifier::Group, Some(JsonType::Object)) => self.group(json, &mut out)?,
            (Modifier::Group, _) => return Ok(Value::Missing),
            _ => return Ok(text.map_or(Value::Missing, |text| Value::Json(text.barren_if(false)))),
        }
        self.store(&out)
    }

    fn custom(&self, index: usize, json: &[u8], argument: &str) -> Result<Vec<u8>> {
        let (name, modifier) = &self.chunk.options.modifiers[index];
        let Some(result) = modifier(&String::from_utf8_lossy(json), argument) else {
            return Ok(Vec::new());
        };
        match Document::parse_with(result.as_bytes(), &self.chunk.options.limits) {
            Ok(_) => Ok(result.into_bytes()),
            Err(error) => Err(Error::new(
                ErrorKind::Value,
                format!("the modifier `@{name}` didn't return JSON: {error}"),
            )),
        }
    }
}
