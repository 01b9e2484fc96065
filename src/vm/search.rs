//! Finds first matches for several queries in one pass over an array.

use super::budget::INSTRUCTION;
use super::value::JsonRef;
use super::{StackValue, Vm};
use crate::compiler::bytecode::{Alternative, Search};
use crate::document::json::{JsonType, Key, Until};
use crate::error::Result;

impl Vm<'_, '_> {
    pub(super) fn search(
        &mut self,
        array: StackValue,
        search: &Search,
        wanted: usize,
    ) -> Result<StackValue> {
        let wanted = &search.alternatives[wanted];
        let array = match self.container(array) {
            Some((array, JsonType::Array)) => array,
            Some(_) if !wanted.stops_at_object => return Ok(StackValue::Missing),
            _ => return Ok(StackValue::Stopped),
        };
        // With the number of keys known, the scanner's loop over them unrolls.
        const _: () = assert!(Search::MOST_KEYS == 4);
        if let Some(keys) = search.keys.as_array::<1>() {
            self.read_on(array, search, keys, wanted.slot)?;
        } else if let Some(keys) = search.keys.as_array::<2>() {
            self.read_on(array, search, keys, wanted.slot)?;
        } else if let Some(keys) = search.keys.as_array::<3>() {
            self.read_on(array, search, keys, wanted.slot)?;
        } else if let Some(keys) = search.keys.as_array::<4>() {
            self.read_on(array, search, keys, wanted.slot)?;
        }
        Ok(self.slots[wanted.slot].unwrap_or(if wanted.stops_if_none {
            StackValue::Stopped
        } else {
            StackValue::Missing
        }))
    }

    /// Reads on from where the search last stopped, until the slot `wanted` has its match.
    #[inline(never)]
    fn read_on<const N: usize>(
        &mut self,
        array: JsonRef,
        search: &Search,
        keys: &[Key; N],
        wanted: usize,
    ) -> Result<()> {
        let mut after = match self.slots[search.cursor_slot] {
            Some(StackValue::Int(after)) => after as usize,
            _ => array.start() + 1,
        };
        while self.slots[wanted].is_none() {
            let Some(start) = self.item_after(array, after)? else {
                break;
            };
            let element = array.at(start);
            let scanner = self.scanner;
            let kind = self.json_type(element);
            let (fields, end) = match kind {
                JsonType::Object => {
                    let found = self.scan(array, |json, landmarks| {
                        scanner.find_members(json, start, keys, Until::End, landmarks)
                    });
                    (found.starts, found.stop)
                }
                _ => ([0; N], self.end_of(element)?),
            };
            after = end;
            self.budget
                .work(end - start + INSTRUCTION * search.alternatives.len())?;
            if !kind.is_container() {
                continue;
            }
            for alternative in &search.alternatives {
                if self.passes(alternative, array, &fields)? {
                    self.slots[alternative.slot].get_or_insert(StackValue::Json(element));
                }
            }
        }
        self.slots[search.cursor_slot] = Some(StackValue::Int(after as i64));
        Ok(())
    }

    #[inline(always)]
    fn passes(&self, alternative: &Alternative, array: JsonRef, fields: &[usize]) -> Result<bool> {
        for (field, check) in &alternative.checks {
            if !self.check(array.member_at(fields[*field]), check)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
