//! Finds first matches for several queries in one pass over an array.

use std::ops::ControlFlow;

use super::value::{Buffer, JsonRef};
use super::{StackValue, Vm};
use crate::compiler::bytecode::{Alternative, Search};
use crate::document::budget::INSTRUCTION;
use crate::document::json::{Element, JsonType, Key};
use crate::error::Result;
use crate::syntax::dialect::ReasonSource;

/// Where a search saw the reason and message of its latest match; 0 for one that is absent.
#[derive(Clone, Copy)]
pub(super) struct NotedTexts {
    object: StackValue,
    source: ReasonSource,
    starts: [usize; 2],
}

impl Vm<'_, '_> {
    /// As [`Self::members`], for `keys` that are those of `source`.
    #[inline(always)]
    pub(crate) fn reason_and_message(
        &mut self,
        object: StackValue,
        source: ReasonSource,
        keys: &[Key; 2],
    ) -> [StackValue; 2] {
        match (self.noted, object) {
            (Some(noted), StackValue::Json(text))
                if noted.object == object && noted.source == source =>
            {
                noted.starts.map(|start| text.member_at(start))
            }
            _ => self.members(object, keys),
        }
    }

    #[inline(never)]
    pub(super) fn search(
        &mut self,
        array: StackValue,
        search: &Search,
        wanted: usize,
    ) -> Result<StackValue> {
        let wanted = &search.alternatives[wanted];
        if let Some(known) = self.slots[wanted.slot] {
            return Ok(known);
        }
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
    #[inline(always)]
    fn read_on<const N: usize>(
        &mut self,
        array: JsonRef,
        search: &Search,
        keys: &[Key; N],
        wanted: usize,
    ) -> Result<()> {
        // A search starts from the root, by keys alone.
        debug_assert_eq!(array.buffer(), Buffer::Document);
        let json = self.document.json;
        let mut cursor = match self.slots[search.cursor_slot] {
            Some(StackValue::Int(cursor)) => cursor as usize,
            _ => array.start() + 1,
        };
        let mut paid_to = cursor;
        let flow = self.scanner.visit_elements(
            json,
            cursor,
            keys,
            #[inline(always)]
            |element| {
                let read = element.reached - std::mem::replace(&mut paid_to, element.reached);
                if let Err(error) = self.try_element(search, array, element, read) {
                    return ControlFlow::Break(Err(error));
                }
                match self.slots[wanted] {
                    Some(_) => ControlFlow::Break(Ok(element.start)),
                    None => ControlFlow::Continue(()),
                }
            },
        );
        cursor = match flow {
            // The next search starts with this element again, as its end isn't known.
            ControlFlow::Break(start) => start?,
            ControlFlow::Continue(close) => {
                self.budget.work(close - paid_to)?;
                close
            }
        };
        self.slots[search.cursor_slot] = Some(StackValue::Int(cursor as i64));
        Ok(())
    }

    /// Makes `element` the match of each alternative that it is the first to pass. Getting to it
    /// took `read` bytes.
    #[inline(always)]
    fn try_element<const N: usize>(
        &mut self,
        search: &Search,
        array: JsonRef,
        element: &Element<N>,
        read: usize,
    ) -> Result<()> {
        self.budget
            .work(read + INSTRUCTION * search.alternatives.len())?;
        for alternative in &search.alternatives {
            if self.passes(alternative, array, &element.members)? {
                let found = StackValue::Json(array.at(element.start));
                self.slots[alternative.slot].get_or_insert(found);
                if let (Some(source), Some(&starts)) = (search.noted, element.members.last_chunk())
                {
                    self.noted = Some(NotedTexts {
                        object: found,
                        source,
                        starts,
                    });
                }
            }
        }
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
