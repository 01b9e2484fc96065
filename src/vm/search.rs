//! Finds first matches for several queries in one pass over an array.

use super::budget::INSTRUCTION;
use super::value::Text;
use super::{Value, Vm};
use crate::compiler::bytecode::{Alternative, Search};
use crate::error::Result;
use crate::json::Kind;

impl Vm<'_, '_> {
    /// Reads on from where the search last stopped, until alternative `wanted` has its match.
    pub(super) fn search(&mut self, array: Value, search: &Search, wanted: usize) -> Result<Value> {
        let wanted = &search.alternatives[wanted];
        let array = match self.container(array) {
            Some((array, Kind::Array)) => array,
            Some(_) if !wanted.stops_at_object => return Ok(Value::Missing),
            _ => return Ok(Value::Stopped),
        };
        let mut after = match self.slots[search.cursor_slot] {
            Some(Value::Int(after)) => after as usize,
            _ => array.start() + 1,
        };
        while self.slots[wanted.slot].is_none() {
            let Some(start) = self.item_after(array, after)? else { break };
            let (element, scanner) = (array.at(start), self.scanner);
            let (kind, mut fields) = (self.kind(element), [0; Search::MOST_KEYS]);
            after = match kind {
                Kind::Object => self.scan(array, |json, landmarks| {
                    scanner.read_members(json, start, &search.keys, &mut fields, landmarks)
                }),
                _ => self.end_of(element)?,
            };
            self.budget.work(after - start + INSTRUCTION * search.alternatives.len())?;
            for alternative in search.alternatives.iter().filter(|_| kind.is_container()) {
                if self.passes(alternative, array, &fields)? {
                    self.slots[alternative.slot].get_or_insert(Value::Json(element));
                }
            }
        }
        self.slots[search.cursor_slot] = Some(Value::Int(after as i64));
        Ok(self.slots[wanted.slot].unwrap_or(if wanted.stops_if_none {
            Value::Stopped
        } else {
            Value::Missing
        }))
    }

    #[inline(always)]
    fn passes(
        &self,
        alternative: &Alternative,
        array: Text,
        fields: &[usize; Search::MOST_KEYS],
    ) -> Result<bool> {
        for (field, check) in &alternative.checks {
            if !self.check(array.member_at(fields[*field]), check)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
