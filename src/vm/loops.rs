//! Loops over elements, members and descendants.

use super::value::{Text, View};
use super::{Value, Vm};
use crate::compiler::bytecode::Source;
use crate::document::json::{JsonType, skip_space};
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::functions::Types;
use crate::syntax::literals::Pattern;

#[derive(Clone, Copy, Debug)]
pub(super) struct Loop {
    cursor: Cursor,
    /// The current value outside the loop.
    outer: Value,
    /// The stack's height when it began.
    height: usize,
    count: u32,
}

#[derive(Clone, Copy, Debug)]
enum Cursor {
    /// This value, unless it is missing, and no more.
    Only(Value),
    /// `last` is the item that is current and `key` where its key starts; both are 0 at first.
    Items {
        container: Text,
        is_object: bool,
        last: usize,
        key: usize,
    },
    /// `depth` counts the containers that are open before `last`.
    Descendants {
        root: Text,
        last: Option<usize>,
        depth: usize,
    },
}

impl Vm<'_, '_> {
    /// Starts a loop, or gives the step's result if the source doesn't apply to `value`.
    #[inline]
    pub(super) fn begin(&mut self, value: Value, source: Source) -> Result<Option<Value>> {
        let items = |container, kind| Cursor::Items {
            container,
            is_object: kind == JsonType::Object,
            last: 0,
            key: 0,
        };
        let cursor = match (source, self.container(value)) {
            (Source::Items, None) if self.is_null_or_missing(value) => Cursor::Only(Value::Missing),
            (Source::Items, None) => return Err(not_iterable(self.view(value)?.types())),
            _ if value == Value::Stopped => return Ok(Some(value)),
            (Source::Alone, _) | (Source::Values | Source::Descendants, None) => {
                Cursor::Only(value)
            }
            (Source::Descendants, Some((root, _))) => Cursor::Descendants {
                root,
                last: None,
                depth: 0,
            },
            (
                Source::Elements | Source::OnlyElements,
                Some((container, kind @ JsonType::Array)),
            )
            | (Source::Members, Some((container, kind @ JsonType::Object)))
            | (Source::Values | Source::Items, Some((container, kind))) => items(container, kind),
            (Source::Elements | Source::Members, Some(_)) => return Ok(Some(Value::Missing)),
            _ => return Ok(Some(Value::Stopped)),
        };
        self.loops.push(Loop {
            cursor,
            outer: self.current,
            height: self.stack.len(),
            count: 0,
        });
        Ok(None)
    }

    /// Makes the next item current, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        let innermost = self.loops.len() - 1;
        self.current = match &mut self.loops[innermost].cursor {
            Cursor::Only(value) => match std::mem::replace(value, Value::Missing) {
                // As it would be if it had gone through an array.
                Value::Json(text) => Value::Json(text.barren_if(false)),
                value => value,
            },
            &mut Cursor::Items {
                container,
                is_object,
                last,
                ..
            } => {
                let after = if last == 0 {
                    container.start() + 1
                } else {
                    self.end_of(container.at(last))?
                };
                let Some(key) = self.item_after(container, after)? else {
                    return Ok(false);
                };
                let last = if is_object {
                    self.scanner.member_value(self.buffer(container), key)
                } else {
                    key
                };
                self.budget.work(last - key)?;
                self.loops[innermost].cursor = Cursor::Items {
                    container,
                    is_object,
                    last,
                    key,
                };
                Value::Json(container.at(last))
            }
            &mut Cursor::Descendants {
                root,
                last,
                mut depth,
            } => {
                let next = last.map_or(Ok(Some(root.start())), |last| {
                    self.next_descendant(root.at(last), &mut depth)
                })?;
                let Some(next) = next else { return Ok(false) };
                self.loops[innermost].cursor = Cursor::Descendants {
                    root,
                    last: Some(next),
                    depth,
                };
                Value::Json(root.at(next))
            }
        };
        Ok(!self.current.is_missing())
    }

    /// The value that is written next after the start of `last`, unless that is outside the loop's root.
    fn next_descendant(&self, last: Text, depth: &mut usize) -> Result<Option<usize>> {
        let (json, is_container) = (self.buffer(last), self.kind(last).is_container());
        let mut at = if is_container {
            last.start() + 1
        } else {
            self.scanner.value_end(json, last.start())
        };
        *depth += usize::from(is_container);
        let next = loop {
            at = skip_space(json, at);
            match json.get(at) {
                None => break None,
                Some(b'}' | b']') if *depth <= 1 => break None,
                Some(b'}' | b']') => *depth -= 1,
                Some(b',') => {}
                Some(b'"') => {
                    let after = skip_space(json, self.scanner.string_end(json, at).0);
                    if json.get(after) != Some(&b':') {
                        break Some(at);
                    }
                    at = after;
                }
                Some(_) => break Some(at),
            }
            at += 1;
        };
        self.budget.work(2 * (at - last.start()))?;
        Ok(next)
    }

    pub(super) fn key_is_like(&self, pattern: &Pattern) -> Result<bool> {
        let Some(Cursor::Items { container, key, .. }) =
            self.loops.last().map(|innermost| innermost.cursor)
        else {
            return Ok(false);
        };
        match self.view(Value::Json(container.at(key)))? {
            View::String(key) => self.is_like(&key, pattern),
            _ => Ok(false),
        }
    }

    #[inline]
    pub(super) fn count(&mut self) {
        self.loops
            .last_mut()
            .into_iter()
            .for_each(|innermost| innermost.count += 1);
    }

    /// Ends the innermost loop. Gives its count, and how many values it left on the stack.
    #[inline]
    pub(super) fn end(&mut self) -> (u32, usize) {
        self.loops.pop().map_or((0, 0), |ended| {
            self.current = ended.outer;
            (ended.count, self.stack.len() - ended.height)
        })
    }
}

fn not_iterable(found: Types) -> Error {
    Error::new(
        ErrorKind::Type,
        format!("this function runs over an array or an object, not {found}"),
    )
}
