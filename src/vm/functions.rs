//! The functions that take values. Each treats null as it treats missing.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::arithmetic::{calculate, number};
use super::budget::INSTRUCTION;
use super::value::View;
use super::{Value, Vm};
use crate::compiler::wrong_type;
use crate::document::index_set::IndexSet;
use crate::document::json::{JsonType, Key, Number, string};
use crate::error::{Error, Result};
use crate::syntax::ast::Arithmetic;
use crate::syntax::functions::{Function, Types};
use crate::syntax::literals::{Regex, time};

fn mismatch(function: Function, found: &View<'_>) -> Error {
    wrong_type(
        function.name(),
        function.signature().parameters[0],
        found.types(),
    )
}

fn preferred(function: Function) -> Option<Ordering> {
    Some(if matches!(function, Function::Max | Function::MaxBy) {
        Ordering::Greater
    } else {
        Ordering::Less
    })
}

impl Vm<'_, '_> {
    pub(super) fn call(&mut self, function: Function) -> Result<Value> {
        if function == Function::Now {
            let now = self.now();
            return self.number_value(time::seconds(now));
        }
        let last = self.pop();
        match function {
            Function::Exists => Ok(Value::from_bool(!last.is_missing())),
            Function::Len => self.len(last).map(Value::Int),
            Function::Sum | Function::Min | Function::Max => self.reduce(function, last),
            Function::Entries => self.entries(last),
            Function::Indexes => self.indexes(last),
            Function::Contains | Function::StartsWith | Function::EndsWith => {
                let whole = self.pop();
                self.has_part(function, whole, last).map(Value::from_bool)
            }
            Function::Condition => {
                let (status, kind) = (self.pop(), self.pop());
                self.condition(kind, status, last)
            }
            Function::Number if matches!(self.view(last)?, View::Number(_)) => Ok(last),
            _ => self.convert(function, last),
        }
    }

    fn now(&mut self) -> i128 {
        *self
            .now
            .get_or_insert_with(|| time::since_epoch(self.chunk.options.now()))
    }

    fn text_argument(&self, function: Function, value: Value) -> Result<Option<Cow<'_, [u8]>>> {
        match self.view(value)? {
            View::String(text) => Ok(Some(text)),
            View::Missing | View::Null => Ok(None),
            other if function == Function::Number => Err(mismatch(function, &other)),
            other => Err(wrong_type(function.name(), Types::STRING, other.types())),
        }
    }

    /// The functions from a string to a string or a number.
    fn convert(&mut self, function: Function, value: Value) -> Result<Value> {
        let now = if function == Function::Age {
            self.now()
        } else {
            0
        };
        let Some(text) = self.text_argument(function, value)?.map(string::into_str) else {
            return Ok(Value::Missing);
        };
        self.budget.work(4 * text.len())?;
        let number = match function {
            Function::Time => time::seconds(time::timestamp(&text)?),
            Function::Age => time::seconds(now - time::timestamp(&text)?),
            Function::Duration => time::seconds(time::duration(&text)?),
            Function::Number => Number::convert(text.as_bytes())?,
            _ => {
                let lower = string::quoted(&text.to_lowercase());
                return self.store(lower.as_bytes());
            }
        };
        self.number_value(number)
    }

    fn len(&self, value: Value) -> Result<i64> {
        match self.view(value)? {
            View::Missing | View::Null => Ok(0),
            View::Array(json) | View::Object(json) => self.count_items(json),
            View::String(text) => Ok(string::into_str(text).chars().count() as i64),
            View::Indexes(set) => Ok(set.len() as i64),
            other => Err(mismatch(Function::Len, &other)),
        }
    }

    fn reduce(&mut self, function: Function, numbers: Value) -> Result<Value> {
        let json = match self.view(numbers)? {
            View::Missing | View::Null => return Ok(Value::Missing),
            View::Array(json) | View::Object(json) => json,
            other => return Err(mismatch(function, &other)),
        };
        let mut result = (function == Function::Sum).then_some(Number::Int(0));
        for item in self.items(json) {
            let Some(next) = number(&self.view_json(item?.value)?, function.name())? else {
                continue;
            };
            result = Some(match result {
                Some(sum) if function == Function::Sum => calculate(sum, Arithmetic::Add, next)?,
                Some(best) if next.partial_cmp(&best) != preferred(function) => best,
                _ => next,
            });
        }
        result.map_or(Ok(Value::Missing), |result| self.number_value(result))
    }

    pub(super) fn prefer(&mut self, function: Function) -> Result<()> {
        let [key, item, best_key, best] = [(); 4].map(|()| self.pop());
        let [new, old] = [key, best_key].map(|key| number(&self.view(key)?, function.name()));
        let is_better = match (new?, old?) {
            (Some(new), Some(old)) => new.partial_cmp(&old) == preferred(function),
            (new, _) => new.is_some(),
        };
        self.stack.extend(if is_better {
            [item, key]
        } else {
            [best, best_key]
        });
        Ok(())
    }

    fn entries(&mut self, object: Value) -> Result<Value> {
        let json = match self.view(object)? {
            View::Missing | View::Null => return Ok(Value::Missing),
            View::Object(json) => json,
            other => return Err(mismatch(Function::Entries, &other)),
        };
        let mut out = b"[".to_vec();
        for item in self.items(json) {
            let (item, comma) = (item?, &b","[..usize::from(out.len() > 1)]);
            out.extend(
                [
                    comma,
                    br#"{"key":"#,
                    item.key,
                    br#","value":"#,
                    item.value,
                    b"}",
                ]
                .concat(),
            );
        }
        out.push(b']');
        self.store(&out)
    }

    fn indexes(&mut self, text: Value) -> Result<Value> {
        let text = self
            .text_argument(Function::Indexes, text)?
            .map(string::into_str)
            .unwrap_or_default();
        self.budget.build(size_of::<IndexSet>() + 4 * text.len())?;
        self.budget.work(INSTRUCTION * text.len())?;
        let set = text.parse()?;
        self.index_sets.push(set);
        Ok(Value::Indexes(self.index_sets.len() as u64 - 1))
    }

    fn has_part(&self, function: Function, whole: Value, part: Value) -> Result<bool> {
        let whole = match self.view(whole)? {
            View::Missing | View::Null => return Ok(false),
            View::String(text) => text,
            whole @ (View::Array(_) | View::Indexes(_)) if function == Function::Contains => {
                return Ok(!part.is_missing()
                    && self.is_member(&self.view(part)?, &whole, function.name())?);
            }
            other => return Err(mismatch(function, &other)),
        };
        Ok(self
            .text_argument(function, part)?
            .is_some_and(|part| match function {
                Function::StartsWith => whole.starts_with(&part),
                Function::EndsWith => whole.ends_with(&part),
                _ => memchr::memmem::find(&whole, &part).is_some(),
            }))
    }

    pub(super) fn matches(&self, text: Value, regex: &Regex) -> Result<bool> {
        let Some(text) = self.text_argument(Function::Matches, text)? else {
            return Ok(false);
        };
        self.budget.work(regex.cost(text.len()))?;
        Ok(regex.matches(&text))
    }

    /// `condition` with arguments that are only known now.
    fn condition(&mut self, kind: Value, status: Value, conditions: Value) -> Result<Value> {
        let [kind, status] = [kind, status].map(|text| {
            self.text_argument(Function::Condition, text)
                .map(|text| text.map(Cow::into_owned))
        });
        let (Some(kind), Some(status), Some(array)) =
            (kind?, status?, self.of_kind(conditions, JsonType::Array))
        else {
            return Ok(Value::Missing);
        };
        let keys = ["type", "status"].map(Key::new);
        let mut item = self.first_item(array)?;
        while let Some(entry) = item.map(|start| array.at(start)) {
            let [entry_kind, entry_status] = self
                .members(Value::Json(entry), &keys)
                .map(|field| self.string(field));
            let is = |field: Option<Cow<'_, str>>, wanted: &[u8]| {
                field.is_some_and(|field| field.as_bytes() == wanted)
            };
            let end = self.end_of(entry)?;
            self.budget.work(end - entry.start() + 4 * INSTRUCTION)?;
            if is(entry_kind, &kind) && is(entry_status, &status) {
                return Ok(Value::Json(entry));
            }
            item = self.item_after(array, end)?;
        }
        Ok(Value::Missing)
    }
}
