//! The dispatch loop.

use super::budget::INSTRUCTION;
use super::value::View;
use super::{Value, Vm};
use crate::compiler::bytecode::{Judge, Op};
use crate::compiler::not_a_condition;
use crate::document::json::{JsonType, next_item};
use crate::error::Result;
use crate::syntax::functions::Types;

impl Vm<'_, '_> {
    /// Runs one of the chunk's entries. An error points into that entry's text.
    #[inline]
    pub(crate) fn run(&mut self, entry: usize) -> Result<Value> {
        let entry = &self.chunk.entries[entry];
        let mut next = entry.start;
        self.execute(&mut next)
            .map_err(|error| entry.unit.locate(error.at(self.chunk.spans[next - 1])))
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or(Value::Missing)
    }

    #[inline]
    fn top(&self) -> Value {
        self.stack.last().copied().unwrap_or(Value::Missing)
    }

    /// Arms that give a value push it. The others `continue`.
    fn execute(&mut self, next: &mut usize) -> Result<Value> {
        let chunk = self.chunk;
        loop {
            let op = chunk.code[*next];
            *next += 1;
            let mut jump_if = |condition: bool, target: u32| {
                if condition {
                    *next = target as usize;
                }
                condition
            };
            let value = match op {
                Op::Push(constant) => chunk.constants[constant as usize].into(),
                Op::Current => self.current,
                Op::Root => self.root,
                Op::Lines if self.root_is_lines => self.root,
                Op::Lines => {
                    self.stack.push(self.root);
                    self.make_array(1)?
                }
                Op::Load(place) => self.load(place)?,
                Op::Recall { slot, done } => match self.slots[usize::from(slot)] {
                    Some(value) => {
                        jump_if(true, done);
                        value
                    }
                    None => continue,
                },
                Op::Remember(slot) => {
                    self.slots[usize::from(slot)] = Some(self.top());
                    continue;
                }
                Op::Return => return Ok(self.pop()),
                Op::Pop => {
                    self.pop();
                    continue;
                }

                Op::Key(field) => {
                    let container = self.pop();
                    self.field(container, &chunk.fields[field as usize])?
                }
                Op::Length => {
                    let array = self.pop();
                    self.length(array)?
                }
                Op::RequireArray => {
                    let value = self.pop();
                    self.of_kind(value, JsonType::Array)
                        .map_or(Value::Stopped, Value::Json)
                }
                Op::Settle => Some(self.pop())
                    .filter(|value| !value.is_missing())
                    .unwrap_or(Value::Missing),
                Op::Search {
                    alternative,
                    search,
                } => {
                    let array = self.pop();
                    self.search(
                        array,
                        &chunk.searches[search as usize],
                        usize::from(alternative),
                    )?
                }
                Op::Modify(modifier) => {
                    let value = self.pop();
                    self.modify(value, &chunk.modifiers[modifier as usize])?
                }
                Op::Enter => {
                    let value = self.pop();
                    std::mem::replace(&mut self.current, value)
                }
                Op::Leave => {
                    let result = self.pop();
                    self.current = self.pop();
                    result
                }
                Op::MakeArray(len) => self.make_multipath(len as usize, None)?,
                Op::MakeObject(shape) => {
                    let keys = &chunk.shapes[shape as usize];
                    self.make_multipath(keys.len(), Some(keys))?
                }

                Op::Begin { source, done } => {
                    let value = self.pop();
                    let Some(result) = self.begin(value, source)? else {
                        continue;
                    };
                    jump_if(true, done);
                    result
                }
                Op::Next(exit) => {
                    // Only loops can run an instruction twice, so this is where instructions are paid for.
                    self.budget
                        .work((exit as usize - *next + 1) * INSTRUCTION)?;
                    if !self.advance()? {
                        *next = exit as usize;
                    }
                    continue;
                }
                Op::KeyLike(pattern) => {
                    Value::from_bool(self.key_is_like(&chunk.patterns[pattern as usize])?)
                }
                Op::Count => {
                    self.count();
                    continue;
                }
                Op::Keep => match self.pop() {
                    Value::Missing | Value::Stopped => continue,
                    value => value,
                },
                Op::Retry(target) => match self.pop() {
                    value if jump_if(value.is_missing(), target) => {
                        if value == Value::Missing {
                            self.count();
                        }
                        continue;
                    }
                    value => value,
                },
                Op::Prefer(function) => {
                    self.prefer(function)?;
                    continue;
                }
                Op::End => {
                    self.end();
                    continue;
                }
                Op::EndArray { if_none } => {
                    let (count, kept) = self.end();
                    let array = self.make_array(kept)?;
                    jump_if(count == 0, if_none);
                    array
                }
                Op::EndCount => Value::Int(self.end().0.into()),
                Op::EndWildcard => match self.end() {
                    (0, _) => Value::Stopped,
                    _ => Value::Missing,
                },

                Op::Judge(judge) => {
                    let value = self.pop();
                    self.judge(value, judge)?
                }
                Op::Boolean => Value::from_bool(self.pop().holds()),
                Op::Not => Value::from_bool(!self.pop().holds()),
                Op::Both => match (self.pop(), self.pop()) {
                    (right, witness @ Value::Json(_)) if right.holds() => witness,
                    (right, _) => right,
                },
                Op::Test(check) => {
                    let value = self.pop();
                    Value::from_bool(self.check(value, &chunk.checks[check as usize])?)
                }
                Op::Guard(target) if jump_if(self.container(self.current).is_none(), target) => {
                    Value::False
                }
                Op::Guard(_) => continue,
                Op::TestKey { field, check } => {
                    let value = self.field(self.current, &chunk.fields[usize::from(field)])?;
                    Value::from_bool(
                        value != Value::Stopped
                            && self.check(value, &chunk.checks[check as usize])?,
                    )
                }
                Op::Compare(comparison) => {
                    let (right, left) = (self.pop(), self.pop());
                    Value::from_bool(self.compare(left, comparison, right)?)
                }
                Op::Arithmetic(operator) => {
                    let (right, left) = (self.pop(), self.pop());
                    self.arithmetic(left, operator, right)?
                }
                Op::Matches(regex) => {
                    let text = self.pop();
                    Value::from_bool(self.matches(text, &chunk.regexes[regex as usize])?)
                }
                Op::Call(function) => self.call(function)?,

                Op::JumpIfTrueOrPop(target) | Op::JumpIfPresentOrPop(target) => {
                    let value = self.pop();
                    let decides = if op == Op::JumpIfTrueOrPop(target) {
                        value.holds()
                    } else {
                        !self.is_null_or_missing(value)
                    };
                    if !jump_if(decides, target) {
                        continue;
                    }
                    value
                }
                Op::Jump(target) => {
                    jump_if(true, target);
                    continue;
                }
                Op::JumpIf(target) => {
                    jump_if(self.pop().holds(), target);
                    continue;
                }
                Op::JumpUnless(target) => {
                    jump_if(!self.pop().holds(), target);
                    continue;
                }
                Op::JumpIfFalse(target) => {
                    jump_if(!self.top().holds(), target);
                    continue;
                }
                Op::JumpIfStopped(target) => {
                    jump_if(matches!(self.top(), Value::Stopped), target);
                    continue;
                }
            };
            self.stack.push(value);
        }
    }

    #[inline]
    fn judge(&self, value: Value, judge: Judge) -> Result<Value> {
        let witness = |found: Value| {
            self.of_kind(found, JsonType::Object)
                .map_or(Value::True, Value::Json)
        };
        if value.is_missing() {
            return Ok(Value::False);
        } else if judge == Judge::Match {
            return Ok(witness(value));
        }
        match self.container(value) {
            Some((text, _)) if text.is_barren() && judge == Judge::Jobcond => Ok(Value::False),
            Some((_, JsonType::Object)) => Ok(value),
            Some((array, _)) => match self.first_item(array)? {
                None => Ok(Value::False),
                Some(_) if judge == Judge::Jobcond && self.has_only_booleans(value)? => {
                    Err(not_a_condition(Types::ARRAY))
                }
                Some(first) => Ok(witness(Value::Json(array.at(first)))),
            },
            None if judge == Judge::Katib => Ok(Value::False),
            None => match self.view(value)? {
                View::Bool(value) => Ok(Value::from_bool(value)),
                View::Null => Ok(Value::False),
                other => Err(not_a_condition(other.types())),
            },
        }
    }

    fn has_only_booleans(&self, array: Value) -> Result<bool> {
        let View::Array(json) = self.view(array)? else {
            return Ok(false);
        };
        let is_boolean =
            |json: &[u8]| matches!(JsonType::at(json, 0), JsonType::True | JsonType::False);
        // The first element may be large, and its type alone nearly always settles it.
        if !next_item(json, 1).is_some_and(|first| is_boolean(&json[first..])) {
            return Ok(false);
        }
        for item in self.items(json) {
            if !is_boolean(item?.value) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
