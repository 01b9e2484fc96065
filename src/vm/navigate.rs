//! Steps into containers: members, elements and lengths.

use super::budget::INSTRUCTION;
use super::value::{Buffer, Text, View};
use super::{Value, Vm};
use crate::compiler::bytecode::Field;
use crate::document::json::{JsonType, Key, Until, next_item};
use crate::error::Result;

impl Vm<'_, '_> {
    #[inline]
    pub(super) fn load(&mut self, place: u32) -> Result<Value> {
        let place = &self.chunk.places[place as usize];
        if let Some(known) = self.slots[place.slot] {
            return Ok(known);
        }
        let parent = place
            .parent
            .map_or(Ok(self.root), |parent| self.load(parent))?;
        let value = self.field(parent, &place.field)?;
        self.slots[place.slot] = Some(value);
        Ok(value)
    }

    #[inline]
    pub(super) fn field(&mut self, container: Value, field: &Field) -> Result<Value> {
        match (self.container(container), field.index) {
            (Some((object, JsonType::Object)), _) => self.member(object, &field.key),
            (Some((array, _)), Some(index)) => self.element(array, index),
            (Some(_), None) => Ok(Value::Missing),
            (None, _) => Ok(Value::Stopped),
        }
    }

    #[inline]
    pub(super) fn member(&mut self, object: Text, key: &Key) -> Result<Value> {
        let (scanner, open) = (self.scanner, object.start());
        let either_end = self.document.unique_keys && object.buffer() == Buffer::Document;
        let (start, read) = self.scan(object, |json, landmarks| {
            match object.end().filter(|_| either_end) {
                Some(end) => scanner.find_unique_member(json, open..end, key, landmarks),
                None => {
                    let found = scanner.find_members(
                        json,
                        open,
                        std::array::from_ref(key),
                        Until::AllFound,
                        landmarks,
                    );
                    (Some(found.starts[0]), found.read)
                }
            }
        });
        self.budget.work(read)?;
        Ok(object.member_at(start.unwrap_or(0)))
    }

    fn element(&mut self, array: Text, index: usize) -> Result<Value> {
        let mut item = self.first_item(array)?;
        for _ in 0..index {
            let Some(start) = item else { break };
            self.budget.work(INSTRUCTION)?;
            let end = self.end_of(array.at(start))?;
            item = self.item_after(array, end)?;
        }
        Ok(array.member_at(item.unwrap_or(0)))
    }

    #[inline]
    pub(super) fn first_item(&self, container: Text) -> Result<Option<usize>> {
        self.item_after(container, container.start() + 1)
    }

    /// Where the item after the offset `after` starts. The white space on the way is charged.
    #[inline]
    pub(super) fn item_after(&self, container: Text, after: usize) -> Result<Option<usize>> {
        let json = self.buffer(container);
        let item = next_item(json, after);
        self.budget
            .work(item.unwrap_or_else(|| crate::document::json::skip_space(json, after)) - after)?;
        Ok(item)
    }

    /// The offset past a value.
    #[inline]
    pub(super) fn end_of(&mut self, text: Text) -> Result<usize> {
        if let Some(end) = text.end() {
            return Ok(end);
        }
        let scanner = self.scanner;
        let (end, read) = self.scan(text, |json, landmarks| {
            scanner.skip_value(json, text.start(), landmarks)
        });
        self.budget.work(read)?;
        Ok(end)
    }

    pub(super) fn length(&self, array: Value) -> Result<Value> {
        if self.container(array).is_none() {
            return Ok(Value::Stopped);
        }
        match self.view(array)? {
            View::Array(json) => self.count_items(json).map(Value::Int),
            _ => Ok(Value::Missing),
        }
    }

    pub(super) fn count_items(&self, json: &[u8]) -> Result<i64> {
        self.items(json)
            .try_fold(0, |count, item| item.map(|_| count + 1))
    }
}
