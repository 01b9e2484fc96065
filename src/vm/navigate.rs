//! Steps into containers: members, elements and lengths.

use super::value::{Buffer, JsonRef};
use super::{StackValue, Vm};
use crate::compiler::bytecode::FieldKey;
use crate::document::budget::INSTRUCTION;
use crate::document::decoded::Decoded;
use crate::document::json::{JsonType, Key, Scanner, next_item, skip_space};
use crate::error::Result;

impl Vm<'_, '_> {
    #[inline(always)]
    pub(super) fn load(&mut self, path: u32) -> Result<StackValue> {
        let path = &self.chunk.shared_paths[path as usize];
        if let Some(known) = self.slots[path.slot] {
            return Ok(known);
        }
        let parent = match path.parent {
            Some(parent) => self.load_parent(parent)?,
            None => self.root,
        };
        let value = self.field(parent, &path.field)?;
        self.slots[path.slot] = Some(value);
        Ok(value)
    }

    /// Keeps the recursion out of [`Self::load`], so that it can be inlined.
    #[inline(never)]
    fn load_parent(&mut self, path: u32) -> Result<StackValue> {
        self.load(path)
    }

    #[inline(always)]
    pub(super) fn field(&mut self, container: StackValue, field: &FieldKey) -> Result<StackValue> {
        match (self.container(container), field.index) {
            (Some((object, JsonType::Object)), _) => self.member(object, &field.key),
            (Some((array, _)), Some(index)) => self.element(array, index),
            (Some(_), None) => Ok(StackValue::Missing),
            (None, _) => Ok(StackValue::Stopped),
        }
    }

    #[inline(always)]
    pub(super) fn member(&mut self, object: JsonRef, key: &Key) -> Result<StackValue> {
        let Some(start) = Scanner::first_member(self.buffer(object), object.start(), key) else {
            return self.find_member(object, key);
        };
        self.budget.work(start - object.start())?;
        Ok(StackValue::Json(object.at(start)))
    }

    #[inline(never)]
    fn find_member(&mut self, object: JsonRef, key: &Key) -> Result<StackValue> {
        let open = object.start();
        if let Some(outline) = self.outline
            && object.buffer() == Buffer::Document
        {
            let (start, tried) = outline.member(open, key);
            self.budget.work(4 * tried)?;
            return Ok(object.member_at(start.unwrap_or(0)));
        }
        let scanner = self.scanner;
        let either_end = self.document.unique_keys && object.buffer() == Buffer::Document;
        let (start, read) = self.scan(object, |json, landmarks| match object.end() {
            Some(end) if either_end => scanner.find_unique_member(json, open..end, key, landmarks),
            _ => {
                let found = scanner.find_members(json, open, std::array::from_ref(key), landmarks);
                (Some(found.starts[0]), found.read)
            }
        });
        self.budget.work(read)?;
        Ok(object.member_at(start.unwrap_or(0)))
    }

    #[inline(never)]
    fn element(&mut self, array: JsonRef, index: usize) -> Result<StackValue> {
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
    pub(super) fn first_item(&self, container: JsonRef) -> Result<Option<usize>> {
        self.item_after(container, container.start() + 1)
    }

    /// Where the item after the offset `after` starts. The white space on the way is charged.
    #[inline(always)]
    pub(super) fn item_after(&self, container: JsonRef, after: usize) -> Result<Option<usize>> {
        let json = self.buffer(container);
        let item = next_item(json, after);
        let reached = item.unwrap_or_else(|| skip_space(json, after));
        self.budget.work(reached - after)?;
        Ok(item)
    }

    /// The offset past a value.
    #[inline(always)]
    pub(super) fn end_of(&mut self, text: JsonRef) -> Result<usize> {
        if let Some(end) = text.end() {
            return Ok(end);
        }
        let scanner = self.scanner;
        let (end, read) = self.scan(
            text,
            #[inline(always)]
            |json, landmarks| scanner.skip_value(json, text.start(), landmarks),
        );
        self.budget.work(read)?;
        Ok(end)
    }

    #[inline(never)]
    pub(super) fn length(&self, array: StackValue) -> Result<StackValue> {
        if self.container(array).is_none() {
            return Ok(StackValue::Stopped);
        }
        match self.decode(array)? {
            Decoded::Array(json) => self.decoder().count_items(json).map(StackValue::Int),
            _ => Ok(StackValue::Missing),
        }
    }
}
