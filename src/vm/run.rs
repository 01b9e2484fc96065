//! The dispatch loop.

use super::{StackValue, Vm};
use crate::compiler::bytecode::Op;
use crate::document::budget::INSTRUCTION;
use crate::document::json::JsonType;
use crate::error::Result;

impl Vm<'_, '_> {
    /// Runs one of the chunk's entries. An error points into that entry's text.
    #[inline(always)]
    pub(crate) fn run(&mut self, entry: usize) -> Result<StackValue> {
        let entry = &self.chunk.entries[entry];
        let mut next = entry.start;
        self.execute_entry(&mut next)
            .map_err(|error| entry.unit.locate(error.at(self.chunk.spans[next - 1])))
    }

    /// The commonest entries are a few instructions that each take the value of the last. They need
    /// neither the stack nor the dispatch loop, which would cost as much as they do.
    #[inline(always)]
    fn execute_entry(&mut self, next: &mut usize) -> Result<StackValue> {
        let chunk = self.chunk;
        match chunk.code[*next..] {
            [Op::Load(path), Op::Return, ..] => {
                *next += 1;
                self.load(path)
            }
            [
                Op::Load(path),
                Op::Search {
                    alternative,
                    search,
                },
                Op::Judge(rule),
                Op::Return,
                ..,
            ] => {
                *next += 1;
                let array = self.load(path)?;
                *next += 1;
                let search = &chunk.searches[search as usize];
                let found = self.search(array, search, usize::from(alternative))?;
                *next += 1;
                self.truth_of(found, rule)
            }
            _ => self.execute(next),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> StackValue {
        self.stack.pop().unwrap_or(StackValue::Missing)
    }

    #[inline]
    pub(super) fn top(&self) -> StackValue {
        self.stack.last().copied().unwrap_or(StackValue::Missing)
    }

    /// Runs the `Key` instructions that come next, if any, without the stack.
    #[inline(always)]
    fn follow_keys(&mut self, mut value: StackValue, next: &mut usize) -> Result<StackValue> {
        let chunk = self.chunk;
        while let Op::Key(field) = chunk.code[*next] {
            *next += 1;
            value = self.field(value, &chunk.fields[field as usize])?;
        }
        Ok(value)
    }

    #[inline(never)]
    fn execute(&mut self, next: &mut usize) -> Result<StackValue> {
        // A copy can stay in a register.
        let mut copy = *next;
        let result = self.dispatch(&mut copy);
        *next = copy;
        result
    }

    /// Arms that give a value push it. The others `continue`.
    #[inline(always)]
    fn dispatch(&mut self, next: &mut usize) -> Result<StackValue> {
        let chunk = self.chunk;
        loop {
            let op = chunk.code[*next];
            *next += 1;
            let value = match op {
                Op::Push(constant) => chunk.constants[constant as usize].into(),
                Op::Current => self.follow_keys(self.current, next)?,
                Op::Root => self.root,
                Op::Lines if self.root_is_lines => self.root,
                Op::Lines => {
                    self.stack.push(self.root);
                    self.make_array(1)?
                }
                Op::Load(path) => self.load(path)?,
                Op::Recall { slot, done } => match self.slots[usize::from(slot)] {
                    Some(value) => {
                        *next = done as usize;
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
                    self.of_type(value, JsonType::Array)
                        .map_or(StackValue::Stopped, StackValue::Json)
                }
                Op::Settle => match self.pop() {
                    StackValue::Stopped => StackValue::Missing,
                    value => value,
                },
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
                Op::MakeArray(len) => {
                    if !self.drifts.is_empty()
                        && let Some(extreme) = self.drifting_extreme(len as usize, *next)
                    {
                        *next += 2;
                        extreme
                    } else {
                        self.make_multipath(len as usize, None)?
                    }
                }
                Op::MakeObject(shape) => {
                    let keys = &chunk.shapes[shape as usize];
                    self.make_multipath(keys.len(), Some(keys))?
                }

                Op::Begin { source, done } => {
                    let value = self.pop();
                    let Some(result) = self.begin(value, source)? else {
                        continue;
                    };
                    *next = done as usize;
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
                    StackValue::from_bool(self.key_is_like(&chunk.patterns[pattern as usize])?)
                }
                Op::Count => {
                    self.count();
                    continue;
                }
                Op::Keep => {
                    if self.top().is_missing() {
                        self.pop();
                    }
                    continue;
                }
                Op::Retry(target) => match self.pop() {
                    nothing @ (StackValue::Missing | StackValue::Stopped) => {
                        if nothing == StackValue::Missing {
                            self.count();
                        }
                        *next = target as usize;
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
                    let ended = self.end();
                    let array = self.make_array(ended.kept)?;
                    if ended.count == 0 {
                        *next = if_none as usize;
                    }
                    array
                }
                Op::EndCount => StackValue::Int(self.end().count.into()),
                Op::EndWildcard => match self.end().count {
                    0 => StackValue::Stopped,
                    _ => StackValue::Missing,
                },

                Op::Judge(rule) => {
                    let value = self.pop();
                    self.truth_of(value, rule)?
                }
                Op::Boolean => StackValue::from_bool(self.pop().holds()),
                Op::Not => StackValue::from_bool(!self.pop().holds()),
                Op::Both => {
                    let right = self.pop();
                    let left = self.pop();
                    // The first operand that is an object stays the witness.
                    if right.holds() && matches!(left, StackValue::Json(_)) {
                        left
                    } else {
                        right
                    }
                }
                Op::Test(check) => {
                    let value = self.pop();
                    StackValue::from_bool(self.check(value, &chunk.checks[check as usize])?)
                }
                Op::Guard(target) => {
                    if self.container(self.current).is_some() {
                        continue;
                    }
                    *next = target as usize;
                    StackValue::False
                }
                Op::TestKey { field, check } => {
                    let value = self.field(self.current, &chunk.fields[usize::from(field)])?;
                    StackValue::from_bool(
                        value != StackValue::Stopped
                            && self.check(value, &chunk.checks[check as usize])?,
                    )
                }
                Op::Compare(comparison) => {
                    let right = self.pop();
                    let left = self.pop();
                    StackValue::from_bool(self.compare(left, comparison, right)?)
                }
                Op::CompareTexts(comparison, texts) => {
                    let (left, texts) = (self.pop(), &chunk.texts[texts as usize]);
                    StackValue::from_bool(self.compare_texts(left, comparison, texts)?)
                }
                Op::Arithmetic(operator) => {
                    let right = self.pop();
                    let left = self.pop();
                    self.arithmetic(left, operator, right)?
                }
                Op::Matches(regex) => {
                    let text = self.pop();
                    StackValue::from_bool(self.matches(text, &chunk.regexes[regex as usize])?)
                }
                Op::Call(function, count) => self.call(function, count as usize, *next)?,

                Op::JumpIfTrueOrPop(target) => {
                    let truth = self.pop();
                    if !truth.holds() {
                        continue;
                    }
                    *next = target as usize;
                    truth
                }
                Op::JumpIfPresentOrPop(target) => {
                    let value = self.pop();
                    if self.is_null_or_missing(value) {
                        continue;
                    }
                    *next = target as usize;
                    value
                }
                Op::Jump(target) => {
                    *next = target as usize;
                    continue;
                }
                Op::JumpIf(target) => {
                    if self.pop().holds() {
                        *next = target as usize;
                    }
                    continue;
                }
                Op::JumpUnless(target) => {
                    if !self.pop().holds() {
                        *next = target as usize;
                    }
                    continue;
                }
                Op::JumpIfFalse(target) => {
                    if !self.top().holds() {
                        *next = target as usize;
                    }
                    continue;
                }
                Op::JumpIfStopped(target) => {
                    if matches!(self.top(), StackValue::Stopped) {
                        *next = target as usize;
                    }
                    continue;
                }
            };
            self.stack.push(value);
        }
    }
}
