//! Calls: runs a function's own code, or does what needs the document or a loop.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{StackValue, Vm};
use crate::document::budget::INSTRUCTION;
use crate::document::json::{JsonType, Key};
use crate::error::Result;
use crate::syntax::functions::numbers::number;
use crate::syntax::functions::{Arguments, Function, Output, text_argument};
use crate::syntax::literals::{Regex, time};

impl Vm<'_, '_> {
    /// Takes `count` arguments off the stack. `next` is past the call.
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        function: Function,
        count: usize,
        next: usize,
    ) -> Result<StackValue> {
        let Some(code) = function.record().code else {
            return self.call_without_code(function);
        };
        let now = if function.reads_clock() {
            self.now()
        } else {
            0
        };
        let bottom = self.stack.len() - count;
        let output = code(&Arguments {
            function,
            count,
            decode: &|index| self.decode(self.stack[bottom + index]),
            decoder: self.decoder(),
            now,
        })?;
        let result = match output {
            Output::Missing => StackValue::Missing,
            Output::FirstArgument => self.stack[bottom],
            Output::Bool(value) => StackValue::from_bool(value),
            Output::Number(number) => self.number_value(number)?,
            Output::Json(json) => self.store(&json)?,
            Output::Indexes(set) => {
                self.index_sets.push(set);
                StackValue::Indexes(self.index_sets.len() as u64 - 1)
            }
        };
        self.stack.truncate(bottom);
        if function.reads_clock() {
            return Ok(self.reading_of_clock(result, next));
        }
        Ok(result)
    }

    fn call_without_code(&mut self, function: Function) -> Result<StackValue> {
        match function {
            Function::Condition | Function::ConditionOf => {
                let conditions = self.pop();
                let status = self.pop();
                let condition_type = self.pop();
                self.condition(function, condition_type, status, conditions)
            }
            Function::Exists => Ok(StackValue::from_bool(!self.pop().is_missing())),
            _ => unreachable!("`{}` compiles to other instructions", function.name()),
        }
    }

    fn now(&mut self) -> i128 {
        *self
            .now
            .get_or_insert_with(|| time::since_epoch(self.chunk.options.now()))
    }

    #[inline(never)]
    pub(super) fn prefer(&mut self, function: Function) -> Result<()> {
        let key = self.pop();
        let item = self.pop();
        let best_key = self.pop();
        let best = self.pop();
        let [new, old] = self.rivals(key, best_key);
        let new = number(&self.decode(new)?, function.name())?;
        let old = number(&self.decode(old)?, function.name())?;
        let better = if function == Function::MaxBy {
            Ordering::Greater
        } else {
            Ordering::Less
        };
        let is_better = match (new, old) {
            (Some(new), Some(old)) => new.partial_cmp(&old) == Some(better),
            (new, _) => new.is_some(),
        };
        self.stack.extend(if is_better {
            [item, key]
        } else {
            [best, best_key]
        });
        Ok(())
    }

    #[inline(never)]
    pub(super) fn matches(&self, text: StackValue, regex: &Regex) -> Result<bool> {
        let Some(text) = text_argument(Function::Matches, self.decode(text)?)? else {
            return Ok(false);
        };
        self.budget.work(regex.cost(text.len()))?;
        Ok(regex.matches(&text))
    }

    /// `condition` with arguments that are only known now.
    fn condition(
        &mut self,
        function: Function,
        condition_type: StackValue,
        status: StackValue,
        conditions: StackValue,
    ) -> Result<StackValue> {
        let wanted_type =
            text_argument(function, self.decode(condition_type)?)?.map(Cow::into_owned);
        let wanted_status = text_argument(function, self.decode(status)?)?.map(Cow::into_owned);
        let array = self.of_type(conditions, JsonType::Array);
        let (Some(wanted_type), Some(wanted_status), Some(array)) =
            (wanted_type, wanted_status, array)
        else {
            return Ok(StackValue::Missing);
        };
        let keys = [Key::new("type"), Key::new("status")];
        let mut next = self.first_item(array)?;
        while let Some(start) = next {
            let entry = array.at(start);
            let [its_type, its_status] = self.members(StackValue::Json(entry), &keys);
            let end = self.end_of(entry)?;
            self.budget.work(end - start + 4 * INSTRUCTION)?;
            if self.is_string(its_type, &wanted_type) && self.is_string(its_status, &wanted_status)
            {
                return Ok(StackValue::Json(entry));
            }
            next = self.item_after(array, end)?;
        }
        Ok(StackValue::Missing)
    }

    fn is_string(&self, value: StackValue, wanted: &[u8]) -> bool {
        self.string(value)
            .is_some_and(|text| text.as_bytes() == wanted)
    }
}
