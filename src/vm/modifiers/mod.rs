//! gjson's modifiers, which map JSON text to JSON text.

mod pretty;
mod reshape;

use super::{StackValue, Vm};
use crate::document::decoded::Decoded;
use crate::document::json::{self, Document, JsonType, string};
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::modifiers::Modifier;

impl Vm<'_, '_> {
    #[inline(never)]
    pub(super) fn modify(&mut self, value: StackValue, modifier: &Modifier) -> Result<StackValue> {
        let Some(text) = self.text(value)? else {
            let result = self.modified_missing(modifier)?;
            return self.store(&result);
        };
        let range = self.range(text)?;
        let json = &self.buffer(text)[range];
        self.budget.work(4 * json.len())?;
        match self.modified(json, self.json_type(text), modifier)? {
            Some(result) => self.store(&result),
            None => Ok(StackValue::Json(text.with_found_nothing(false))),
        }
    }

    /// What a modifier makes of a missing value. Empty JSON is missing.
    fn modified_missing(&self, modifier: &Modifier) -> Result<Vec<u8>> {
        Ok(match modifier {
            Modifier::Custom { index, argument } => self.custom(*index, b"", argument)?,
            Modifier::ToStr => br#""""#.to_vec(),
            Modifier::Dig | Modifier::Keys | Modifier::Values => b"[]".to_vec(),
            Modifier::This
            | Modifier::Valid
            | Modifier::Ugly
            | Modifier::Pretty(_)
            | Modifier::Reverse
            | Modifier::Flatten { .. }
            | Modifier::Join { .. }
            | Modifier::FromStr
            | Modifier::Group => Vec::new(),
        })
    }

    /// What a modifier makes of a value, or `None` if it passes it on. Empty JSON is missing.
    fn modified(
        &self,
        json: &[u8],
        found: JsonType,
        modifier: &Modifier,
    ) -> Result<Option<Vec<u8>>> {
        let mut out = Vec::new();
        match modifier {
            Modifier::This | Modifier::Valid => return Ok(None),
            Modifier::Custom { index, argument } => out = self.custom(*index, json, argument)?,
            Modifier::Dig => out.extend(b"[]"),
            Modifier::ToStr => string::write_quoted(json, &mut out),
            Modifier::Ugly => json::compact(json, &mut out),
            Modifier::Pretty(style) => self.pretty(json, style, &mut out)?,
            Modifier::FromStr => match found {
                JsonType::Null => {}
                JsonType::String => out = self.json_in_string(json)?,
                _ => return Ok(None),
            },
            Modifier::Keys if found.is_container() => self.keys(json, &mut out)?,
            Modifier::Keys => out.extend(b"[null]"),
            Modifier::Values => match found {
                JsonType::Object => self.values(json, &mut out)?,
                JsonType::Array => return Ok(None),
                _ => out = [b"[", json.trim_ascii_end(), b"]"].concat(),
            },
            Modifier::Reverse if found.is_container() => self.reverse(json, &mut out)?,
            Modifier::Flatten { deep } if found == JsonType::Array => {
                self.flatten(json, *deep, &mut out)?
            }
            Modifier::Join { preserve } if found == JsonType::Array => {
                self.join(json, *preserve, &mut out)?
            }
            Modifier::Reverse | Modifier::Flatten { .. } | Modifier::Join { .. } => {
                return Ok(None);
            }
            Modifier::Group if found == JsonType::Object => self.group(json, &mut out)?,
            Modifier::Group => {}
        }
        Ok(Some(out))
    }

    /// The content of a string if it is JSON, and else nothing.
    fn json_in_string(&self, string: &[u8]) -> Result<Vec<u8>> {
        let Decoded::String(content) = self.decoder().decode(string)? else {
            return Ok(Vec::new());
        };
        match Document::parse_with(&content, &self.chunk.options.limits) {
            Ok(_) => Ok(content.into_owned()),
            Err(error) if error.kind() == ErrorKind::Limit => Err(error),
            Err(_) => Ok(Vec::new()),
        }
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
