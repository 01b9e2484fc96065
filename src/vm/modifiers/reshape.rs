//! The modifiers that rearrange the items of a container.

use std::collections::HashMap;

use crate::document::budget::INSTRUCTION;
use crate::document::json::{Item, JsonType};
use crate::error::Result;
use crate::vm::Vm;

pub(super) fn closer_of(opener: u8) -> u8 {
    if opener == b'[' { b']' } else { b'}' }
}

/// Writes one container, with the commas between its items.
struct ContainerWriter<'o> {
    out: &'o mut Vec<u8>,
    closer: u8,
    is_empty: bool,
}

impl<'o> ContainerWriter<'o> {
    fn open(opener: u8, out: &'o mut Vec<u8>) -> Self {
        out.push(opener);
        Self {
            out,
            closer: closer_of(opener),
            is_empty: true,
        }
    }

    /// `key` is empty for an element.
    fn item(&mut self, key: &[u8], value: &[u8]) {
        if !self.is_empty {
            self.out.push(b',');
        }
        self.is_empty = false;
        if !key.is_empty() {
            self.out.extend_from_slice(key);
            self.out.push(b':');
        }
        self.out.extend_from_slice(value);
    }

    fn close(self) {
        self.out.push(self.closer);
    }
}

impl Vm<'_, '_> {
    pub(super) fn keys(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut keys = ContainerWriter::open(b'[', out);
        for item in self.decoder().items(json) {
            let key = item?.key;
            keys.item(b"", if key.is_empty() { b"null" } else { key });
        }
        keys.close();
        Ok(())
    }

    pub(super) fn values(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut values = ContainerWriter::open(b'[', out);
        for item in self.decoder().items(json) {
            values.item(b"", item?.value);
        }
        values.close();
        Ok(())
    }

    pub(super) fn reverse(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let items = self.decoder().items(json).collect::<Result<Vec<_>>>()?;
        let mut reversed = ContainerWriter::open(json[0], out);
        for item in items.iter().rev() {
            reversed.item(item.key, item.value);
        }
        reversed.close();
        Ok(())
    }

    pub(super) fn flatten(&self, json: &[u8], deep: bool, out: &mut Vec<u8>) -> Result<()> {
        let mut flat = ContainerWriter::open(b'[', out);
        let mut open = vec![self.decoder().items(json)];
        while let Some(innermost) = open.last_mut() {
            match innermost.next().transpose()? {
                None => {
                    open.pop();
                }
                Some(item) if item.kind() != JsonType::Array => flat.item(b"", item.value),
                Some(item) if deep => open.push(self.decoder().items(item.value)),
                // As in gjson, the white space between the inner elements stays.
                Some(item) => {
                    let inside = item.value.get(1..item.value.len() - 1).unwrap_or_default();
                    let elements = inside.trim_ascii();
                    if !elements.is_empty() {
                        flat.item(b"", elements);
                    }
                }
            }
        }
        flat.close();
        Ok(())
    }

    /// A repeated key keeps its first place and takes its last value, unless all are preserved.
    pub(super) fn join(&self, json: &[u8], preserve: bool, out: &mut Vec<u8>) -> Result<()> {
        let mut members: Vec<Item<'_>> = Vec::new();
        let mut places = HashMap::new();
        for object in self.decoder().items(json) {
            let object = object?;
            if object.kind() != JsonType::Object {
                continue;
            }
            for member in self.decoder().items(object.value) {
                let member = member?;
                self.budget.work(4 * INSTRUCTION)?;
                let place = if preserve {
                    members.len()
                } else {
                    *places.entry(member.name()).or_insert(members.len())
                };
                match members.get_mut(place) {
                    Some(earlier) => earlier.value = member.value,
                    None => members.push(member),
                }
            }
        }
        let mut joined = ContainerWriter::open(b'{', out);
        for member in members {
            joined.item(member.key, member.value);
        }
        joined.close();
        Ok(())
    }

    /// Turns an object of arrays into an array of objects.
    pub(super) fn group(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut columns = Vec::new();
        for member in self.decoder().items(json) {
            let member = member?;
            if member.kind() == JsonType::Array {
                columns.push((member.key, self.decoder().items(member.value)));
            }
        }
        let mut rows = ContainerWriter::open(b'[', out);
        loop {
            let mut text = Vec::new();
            let mut row = ContainerWriter::open(b'{', &mut text);
            let mut unfinished = Vec::with_capacity(columns.len());
            for (key, mut cells) in columns {
                if let Some(cell) = cells.next() {
                    row.item(key, cell?.value);
                    unfinished.push((key, cells));
                }
            }
            row.close();
            columns = unfinished;
            if columns.is_empty() {
                rows.close();
                return Ok(());
            }
            // Each row repeats the keys, so the result can be far larger than the input.
            self.budget.room_for(rows.out.len() + text.len())?;
            rows.item(b"", &text);
        }
    }
}
