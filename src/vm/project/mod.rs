//! Writes just the parts of an object that a program reads, as JSON for the VM.

mod serializer;
pub(crate) mod text;

use serde::Serialize;
use serde_json::Value;
use smallvec::SmallVec;

use crate::compiler::{Demand, Needs};
use crate::document::json::string;
use crate::error::{Error, ErrorKind, Result};

/// Room on the stack for the conditions of a usual status.
pub(crate) type ProjectedJson = SmallVec<[u8; 2048]>;

pub(crate) fn serialize<T: Serialize + ?Sized>(
    object: &T,
    demand: &Demand,
) -> Result<ProjectedJson> {
    let mut json = ProjectedJson::new();
    let part = serializer::NeededPart {
        value: object,
        demand,
        needs: &demand.root(),
    };
    serde_json::to_writer(&mut json, &part).map_err(unserialisable)?;
    Ok(json)
}

fn unserialisable(error: serde_json::Error) -> Error {
    Error::new(
        ErrorKind::Document,
        format!("the object can't be written as JSON: {error}"),
    )
}

/// The needed parts of a `serde_json::Value`, with a way back from their strings to the value's own.
pub(crate) struct Projection<'v> {
    json: ProjectedJson,
    /// Each string that has no escapes, by the offset of its content.
    strings: SmallVec<[(usize, &'v str); 48]>,
}

impl<'v> Projection<'v> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            json: ProjectedJson::new(),
            strings: SmallVec::new(),
        }
    }

    pub(crate) fn fill(&mut self, value: &'v Value, demand: &Demand) -> Result<()> {
        self.write(value, demand, &demand.root())
    }

    pub(crate) fn json(&self) -> &[u8] {
        &self.json
    }

    /// The value's own string, given a slice of [`Self::json`] that is a copy of it.
    pub(crate) fn original(&self, copy: &str) -> Option<&'v str> {
        let offset = (copy.as_ptr() as usize).checked_sub(self.json.as_ptr() as usize)?;
        self.strings
            .iter()
            .find(|&&(start, _)| start == offset)
            .map(|&(_, original)| original)
    }

    fn write(&mut self, value: &'v Value, demand: &Demand, needs: &Needs) -> Result<()> {
        match value {
            Value::String(text) => {
                if self.write_plain(text) {
                    self.strings.push((self.json.len() - 1 - text.len(), text));
                }
            }
            Value::Object(members) if !demand.is_whole(needs) => {
                self.json.push(b'{');
                let may_be_needed = demand.name_filter(needs);
                let candidates = members.iter().filter(|it| may_be_needed(it.0.as_bytes()));
                for (name, member) in candidates {
                    let Some(needs) = demand.of_member(needs, name.as_bytes()) else {
                        continue;
                    };
                    self.write_plain(name);
                    self.json.push(b':');
                    self.write(member, demand, &needs)?;
                    self.json.push(b',');
                }
                self.close(b'}');
            }
            // The demand is of bounded depth, so this is too: below it only an array's type is read.
            Value::Array(_) if needs.is_nothing() => self.json.extend_from_slice(b"[]"),
            Value::Array(elements) if !demand.is_whole(needs) => {
                let needs = demand.of_elements(needs);
                self.json.push(b'[');
                for element in elements {
                    self.write(element, demand, &needs)?;
                    self.json.push(b',');
                }
                self.close(b']');
            }
            whole => serde_json::to_writer(&mut self.json, whole).map_err(unserialisable)?,
        }
        Ok(())
    }

    /// Writes a string, and tells whether it needed no escapes.
    fn write_plain(&mut self, text: &str) -> bool {
        let is_plain = !string::needs_escapes(text.as_bytes());
        if is_plain {
            self.json.push(b'"');
            self.json.extend_from_slice(text.as_bytes());
            self.json.push(b'"');
        } else {
            self.json.extend_from_slice(string::quoted(text).as_bytes());
        }
        is_plain
    }

    fn close(&mut self, closer: u8) {
        match self.json.last_mut() {
            Some(comma @ b',') => *comma = closer,
            _ => self.json.push(closer),
        }
    }
}
