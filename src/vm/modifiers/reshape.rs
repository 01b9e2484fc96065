//! The modifiers that rearrange the items of a container.

use std::collections::HashMap;

use crate::document::json::{Item, JsonType};
use crate::error::Result;
use crate::vm::Vm;
use crate::vm::budget::INSTRUCTION;

/// Writes one container, with the commas between its items.
struct Writer<'o> {
    out: &'o mut Vec<u8>,
    closer: u8,
    is_empty: bool,
}

impl<'o> Writer<'o> {
    fn open(opener: u8, out: &'o mut Vec<u8>) -> Self {
        out.push(opener);
        Self {
            out,
            closer: opener + 2,
            is_empty: true,
        }
    }

    /// `key` is empty for an element.
    fn item(&mut self, key: &[u8], value: &[u8]) {
        if !std::mem::take(&mut self.is_empty) {
            self.out.push(b',');
        }
        if !key.is_empty() {
            self.out.extend_from_slice(key);
            self.out.push(b':');
        }
        self.out.extend_from_slice(value);
    }

    fn close(self) -> Result<()> {
        self.out.push(self.closer);
        Ok(())
    }
}

impl Vm<'_, '_> {
    pub(super) fn keys(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut keys = Writer::open(b'[', out);
        for item in self.items(json) {
            keys.item(
                b"",
                Some(item?.key)
                    .filter(|key| !key.is_empty())
                    .unwrap_or(b"null"),
            );
        }
        keys.close()
    }

    pub(super) fn values(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut values = Writer::open(b'[', out);
        for item in self.items(json) {
            values.item(b"", item?.value);
        }
        values.close()
    }

    pub(super) fn reverse(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let items = self.items(json).collect::<Result<Vec<_>>>()?;
        let mut reversed = Writer::open(json[0], out);
        items
            .iter()
            .rev()
            .for_each(|item| reversed.item(item.key, item.value));
        reversed.close()
    }

    pub(super) fn flatten(&self, json: &[u8], deep: bool, out: &mut Vec<u8>) -> Result<()> {
        let mut flat = Writer::open(b'[', out);
        let mut open = vec![self.items(json)];
        while let Some(innermost) = open.last_mut() {
            match innermost.next().transpose()? {
                None => drop(open.pop()),
                Some(item) if item.kind() != JsonType::Array => flat.item(b"", item.value),
                Some(item) if deep => open.push(self.items(item.value)),
                // As in gjson, the white space between the inner elements stays.
                Some(item) => {
                    match item
                        .value
                        .get(1..item.value.len() - 1)
                        .unwrap_or_default()
                        .trim_ascii()
                    {
                        [] => {}
                        elements => flat.item(b"", elements),
                    }
                }
            }
        }
        flat.close()
    }

    /// A repeated key keeps its first place and takes its last value, unless all are preserved.
    pub(super) fn join(&self, json: &[u8], preserve: bool, out: &mut Vec<u8>) -> Result<()> {
        let mut members: Vec<Item<'_>> = Vec::new();
        let mut places = HashMap::new();
        for object in self.items(json) {
            let object = object?;
            for member in self
                .items(object.value)
                .take_while(|_| object.kind() == JsonType::Object)
            {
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
        let mut joined = Writer::open(b'{', out);
        members
            .iter()
            .for_each(|member| joined.item(member.key, member.value));
        joined.close()
    }

    /// Turns an object of arrays into an array of objects.
    pub(super) fn group(&self, json: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let mut columns = Vec::new();
        for member in self.items(json) {
            let member = member?;
            columns.extend(
                (member.kind() == JsonType::Array).then(|| (member.key, self.items(member.value))),
            );
        }
        let mut rows = Writer::open(b'[', out);
        loop {
            let (mut text, mut failure) = (Vec::new(), Ok(()));
            let mut row = Writer::open(b'{', &mut text);
            columns.retain_mut(|(key, cells)| {
                let cell = cells.next().transpose().unwrap_or_else(|error| {
                    failure = Err(error);
                    None
                });
                cell.inspect(|cell| row.item(key, cell.value)).is_some()
            });
            failure.and(row.close())?;
            if columns.is_empty() {
                return rows.close();
            }
            // Each row repeats the keys, so the result can be far larger than the input.
            self.budget.room_for(rows.out.len() + text.len())?;
            rows.item(b"", &text);
        }
    }
}
