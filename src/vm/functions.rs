//! The functions that take values. Each treats null as it treats missing.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::arithmetic::{calculate, number};
use super::budget::INSTRUCTION;
use super::value::Decoded;
use super::{StackValue, Vm};
use crate::compiler::wrong_type;
use crate::document::index_set::IndexSet;
use crate::document::json::{JsonType, Key, Number, string};
use crate::error::{Error, Result};
use crate::syntax::ast::Arithmetic;
use crate::syntax::functions::Function;
use crate::syntax::literals::{Regex, time};
use crate::syntax::types::Types;

fn mismatch(function: Function, found: &Decoded<'_>) -> Error {
    wrong_type(
        function.name(),
        function.signature().parameters[0],
        found.types(),
    )
}

/// How a number compares with the best so far, if it is to take its place.
fn preferred_order(function: Function) -> Ordering {
    if matches!(function, Function::Max | Function::MaxBy) {
        Ordering::Greater
    } else {
        Ordering::Less
    }
}

impl Vm<'_, '_> {
    /// Takes the function's arguments off the stack.
    #[inline(never)]
    pub(super) fn call(&mut self, function: Function) -> Result<StackValue> {
        match function {
            Function::Age => {
                let now = self.now();
                self.text_to_number(function, |text| {
                    Ok(time::seconds(now - time::timestamp(text)?))
                })
            }
            Function::Condition | Function::ConditionOf => {
                let conditions = self.pop();
                let status = self.pop();
                let condition_type = self.pop();
                self.condition(function, condition_type, status, conditions)
            }
            Function::Contains => self.has_part(function, |whole, part| {
                memchr::memmem::find(whole, part).is_some()
            }),
            Function::Duration => {
                self.text_to_number(function, |text| time::duration(text).map(time::seconds))
            }
            Function::EndsWith => self.has_part(function, <[u8]>::ends_with),
            Function::Entries => {
                let object = self.pop();
                self.entries(object)
            }
            Function::Exists => Ok(StackValue::from_bool(!self.pop().is_missing())),
            Function::Indexes => {
                let text = self.pop();
                self.indexes(text)
            }
            Function::Len => {
                let value = self.pop();
                self.len(value).map(StackValue::Int)
            }
            Function::Lower => {
                let text = self.pop();
                self.lower(text)
            }
            Function::Max | Function::Min | Function::Sum => {
                let numbers = self.pop();
                self.reduce(function, numbers)
            }
            Function::Now => {
                let now = self.now();
                self.number_value(time::seconds(now))
            }
            Function::Number if matches!(self.decode(self.top())?, Decoded::Number(_)) => {
                Ok(self.pop())
            }
            Function::Number => {
                self.text_to_number(function, |text| Number::convert(text.as_bytes()))
            }
            Function::StartsWith => self.has_part(function, <[u8]>::starts_with),
            Function::Time => {
                self.text_to_number(function, |text| time::timestamp(text).map(time::seconds))
            }
            Function::All
            | Function::Any
            | Function::Count
            | Function::If
            | Function::Matches
            | Function::MaxBy
            | Function::MinBy => {
                unreachable!("`{}` compiles to other instructions", function.name())
            }
        }
    }

    fn now(&mut self) -> i128 {
        *self
            .now
            .get_or_insert_with(|| time::since_epoch(self.chunk.options.now()))
    }

    fn text_argument(
        &self,
        function: Function,
        value: StackValue,
    ) -> Result<Option<Cow<'_, [u8]>>> {
        match self.decode(value)? {
            Decoded::String(text) => Ok(Some(text)),
            Decoded::Missing | Decoded::Null => Ok(None),
            other if function == Function::Number => Err(mismatch(function, &other)),
            other => Err(wrong_type(function.name(), Types::STRING, other.types())),
        }
    }

    /// The same as text, and charged for being read through.
    fn text_to_convert(
        &self,
        function: Function,
        value: StackValue,
    ) -> Result<Option<Cow<'_, str>>> {
        let Some(bytes) = self.text_argument(function, value)? else {
            return Ok(None);
        };
        let text = string::into_str(bytes);
        self.budget.work(4 * text.len())?;
        Ok(Some(text))
    }

    /// Converts the string on top of the stack.
    fn text_to_number(
        &mut self,
        function: Function,
        convert: impl FnOnce(&str) -> Result<Number>,
    ) -> Result<StackValue> {
        let argument = self.pop();
        let Some(text) = self.text_to_convert(function, argument)? else {
            return Ok(StackValue::Missing);
        };
        let number = convert(&text)?;
        self.number_value(number)
    }

    fn lower(&mut self, argument: StackValue) -> Result<StackValue> {
        let Some(text) = self.text_to_convert(Function::Lower, argument)? else {
            return Ok(StackValue::Missing);
        };
        let json = string::quoted(&text.to_lowercase());
        self.store(json.as_bytes())
    }

    fn len(&self, value: StackValue) -> Result<i64> {
        match self.decode(value)? {
            Decoded::Missing | Decoded::Null => Ok(0),
            Decoded::Array(json) | Decoded::Object(json) => self.count_items(json),
            Decoded::String(text) => Ok(string::into_str(text).chars().count() as i64),
            Decoded::Indexes(set) => Ok(set.len() as i64),
            other => Err(mismatch(Function::Len, &other)),
        }
    }

    fn reduce(&mut self, function: Function, numbers: StackValue) -> Result<StackValue> {
        let json = match self.decode(numbers)? {
            Decoded::Missing | Decoded::Null => return Ok(StackValue::Missing),
            Decoded::Array(json) | Decoded::Object(json) => json,
            other => return Err(mismatch(function, &other)),
        };
        let mut result = if function == Function::Sum {
            Some(Number::Int(0))
        } else {
            None
        };
        for item in self.items(json) {
            let Some(next) = number(&self.decode_json(item?.value)?, function.name())? else {
                continue;
            };
            result = Some(match result {
                Some(sum) if function == Function::Sum => calculate(sum, Arithmetic::Add, next)?,
                Some(best) if next.partial_cmp(&best) != Some(preferred_order(function)) => best,
                _ => next,
            });
        }
        result.map_or(Ok(StackValue::Missing), |result| self.number_value(result))
    }

    #[inline(never)]
    pub(super) fn prefer(&mut self, function: Function) -> Result<()> {
        let key = self.pop();
        let item = self.pop();
        let best_key = self.pop();
        let best = self.pop();
        let new = number(&self.decode(key)?, function.name())?;
        let old = number(&self.decode(best_key)?, function.name())?;
        let is_better = match (new, old) {
            (Some(new), Some(old)) => new.partial_cmp(&old) == Some(preferred_order(function)),
            (new, _) => new.is_some(),
        };
        self.stack.extend(if is_better {
            [item, key]
        } else {
            [best, best_key]
        });
        Ok(())
    }

    fn entries(&mut self, object: StackValue) -> Result<StackValue> {
        let json = match self.decode(object)? {
            Decoded::Missing | Decoded::Null => return Ok(StackValue::Missing),
            Decoded::Object(json) => json,
            other => return Err(mismatch(Function::Entries, &other)),
        };
        let mut out = b"[".to_vec();
        for item in self.items(json) {
            let item = item?;
            if out.len() > 1 {
                out.push(b',');
            }
            out.extend(br#"{"key":"#);
            out.extend(item.key);
            out.extend(br#","value":"#);
            out.extend(item.value);
            out.push(b'}');
        }
        out.push(b']');
        self.store(&out)
    }

    fn indexes(&mut self, text: StackValue) -> Result<StackValue> {
        let text = self
            .text_argument(Function::Indexes, text)?
            .map(string::into_str)
            .unwrap_or_default();
        self.budget.build(size_of::<IndexSet>() + 4 * text.len())?;
        self.budget.work(INSTRUCTION * text.len())?;
        let set = text.parse()?;
        self.index_sets.push(set);
        Ok(StackValue::Indexes(self.index_sets.len() as u64 - 1))
    }

    /// Tests the two values on top of the stack, by `test` if they are strings.
    fn has_part(
        &mut self,
        function: Function,
        test: fn(&[u8], &[u8]) -> bool,
    ) -> Result<StackValue> {
        let part = self.pop();
        let whole = self.pop();
        let has_it = match self.decode(whole)? {
            Decoded::Missing | Decoded::Null => false,
            Decoded::String(whole) => self
                .text_argument(function, part)?
                .is_some_and(|part| test(&whole, &part)),
            whole @ (Decoded::Array(_) | Decoded::Indexes(_)) if function == Function::Contains => {
                !part.is_missing()
                    && self.is_member(&self.decode(part)?, &whole, function.name())?
            }
            other => return Err(mismatch(function, &other)),
        };
        Ok(StackValue::from_bool(has_it))
    }

    #[inline(never)]
    pub(super) fn matches(&self, text: StackValue, regex: &Regex) -> Result<bool> {
        let Some(text) = self.text_argument(Function::Matches, text)? else {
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
        let wanted_type = self
            .text_argument(function, condition_type)?
            .map(Cow::into_owned);
        let wanted_status = self.text_argument(function, status)?.map(Cow::into_owned);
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
