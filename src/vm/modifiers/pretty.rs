//! `@pretty`, with gjson's layout: an array without objects goes on one line if it fits.

use super::reshape::closer_of;
use crate::document::json::{Item, JsonType};
use crate::error::Result;
use crate::sort;
use crate::syntax::modifiers::Pretty;
use crate::vm::Vm;

impl Vm<'_, '_> {
    pub(super) fn pretty(&self, json: &[u8], style: &Pretty, out: &mut Vec<u8>) -> Result<()> {
        // The items left to write in each open container, last first, and its closing bracket.
        let mut open: Vec<(Vec<Item<'_>>, u8)> = Vec::new();
        let mut line_start = 0;
        out.extend(style.prefix.bytes());
        let mut value = json.trim_ascii_end();
        loop {
            let room = style.width.saturating_sub(out.len() - line_start);
            let mut is_first = false;
            if !JsonType::at(value, 0).is_container() {
                out.extend_from_slice(value);
            } else if !self.write_on_one_line(value, room, out)? {
                let mut items = self.decoder().items(value).collect::<Result<Vec<_>>>()?;
                if style.sort_keys {
                    sort::by_key(&mut items, Item::name);
                }
                items.reverse();
                out.push(value[0]);
                open.push((items, closer_of(value[0])));
                is_first = true;
            }

            let item = loop {
                let Some((items, closer)) = open.last_mut() else {
                    out.push(b'\n');
                    return Ok(());
                };
                let item = items.pop();
                let closer = *closer;
                if item.is_some() && !is_first {
                    out.push(b',');
                }
                if item.is_none() {
                    open.pop();
                }
                if item.is_some() || !is_first {
                    let margin = style.prefix.len() + open.len().saturating_mul(style.indent.len());
                    self.budget.room_for(out.len().saturating_add(margin))?;
                    line_start = out.len();
                    out.extend(
                        format!("\n{}{}", style.prefix, style.indent.repeat(open.len())).bytes(),
                    );
                }
                match item {
                    Some(item) => break item,
                    None => out.push(closer),
                }
                is_first = false;
            };
            if !item.key.is_empty() {
                out.extend([item.key, b": "].concat());
            }
            value = item.value;
        }
    }

    /// Writes an array in at most `room` bytes, unless it holds an object or doesn't fit.
    fn write_on_one_line(&self, array: &[u8], room: usize, out: &mut Vec<u8>) -> Result<bool> {
        let start = out.len();
        let mut at = 0;
        while let Some(&byte) = array.get(at)
            && byte != b'{'
            && out.len() - start <= room
        {
            let end = if byte == b'"' {
                self.scanner.string_end(array, at).0
            } else {
                at + 1
            };
            match byte {
                b',' => out.extend(b", "),
                _ if byte.is_ascii_whitespace() => {}
                _ => out.extend_from_slice(&array[at..end]),
            }
            at = end;
        }
        self.budget.work(at)?;
        let fits = at == array.len() && room > 3 && out.len() - start <= room;
        if !fits {
            out.truncate(start);
        }
        Ok(fits)
    }
}
