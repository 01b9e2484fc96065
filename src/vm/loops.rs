//! Loops over elements, members and descendants.

use super::value::JsonRef;
use super::{StackValue, Vm};
use crate::compiler::bytecode::LoopSource;
use crate::document::decoded::Decoded;
use crate::document::json::{JsonType, skip_space};
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::literals::Pattern;
use crate::syntax::types::Types;

#[derive(Clone, Copy, Debug)]
pub(super) struct Loop {
    cursor: Cursor,
    /// The current value outside the loop.
    outer: StackValue,
    /// The stack's height when it began.
    height: usize,
    count: u32,
}

pub(super) struct EndedLoop {
    pub(super) count: u32,
    /// How many values it left on the stack.
    pub(super) kept: usize,
}

#[derive(Clone, Copy, Debug)]
enum Cursor {
    /// This value, unless it is missing, and no more.
    Only(StackValue),
    /// `last` is the item that is current and `key` where its key starts; both are 0 at first.
    Items {
        container: JsonRef,
        is_object: bool,
        last: usize,
        key: usize,
    },
    /// `depth` counts the containers that are open before `last`.
    Descendants {
        root: JsonRef,
        last: Option<usize>,
        depth: usize,
    },
}

impl Vm<'_, '_> {
    /// Starts a loop, or gives the step's result if the source doesn't apply to `value`.
    #[inline]
    pub(super) fn begin(
        &mut self,
        value: StackValue,
        source: LoopSource,
    ) -> Result<Option<StackValue>> {
        let items = |container, kind| Cursor::Items {
            container,
            is_object: kind == JsonType::Object,
            last: 0,
            key: 0,
        };
        let cursor = match (source, self.container(value)) {
            (LoopSource::Items, None) if self.is_null_or_missing(value) => {
                Cursor::Only(StackValue::Missing)
            }
            (LoopSource::Items, None) => return Err(not_iterable(Types::of(&self.decode(value)?))),
            _ if value == StackValue::Stopped => return Ok(Some(value)),
            (LoopSource::Alone, _) | (LoopSource::Values | LoopSource::Descendants, None) => {
                Cursor::Only(value)
            }
            (LoopSource::Descendants, Some((root, _))) => Cursor::Descendants {
                root,
                last: None,
                depth: 0,
            },
            (
                LoopSource::Elements | LoopSource::OnlyElements,
                Some((container, kind @ JsonType::Array)),
            )
            | (LoopSource::Members, Some((container, kind @ JsonType::Object)))
            | (LoopSource::Values | LoopSource::Items, Some((container, kind))) => {
                items(container, kind)
            }
            (LoopSource::Elements | LoopSource::Members, Some(_)) => {
                return Ok(Some(StackValue::Missing));
            }
            _ => return Ok(Some(StackValue::Stopped)),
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
            Cursor::Only(value) => match std::mem::replace(value, StackValue::Missing) {
                // As it would be if it had gone through an array.
                StackValue::Json(text) => StackValue::Json(text.with_found_nothing(false)),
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
                StackValue::Json(container.at(last))
            }
            &mut Cursor::Descendants {
                root,
                last,
                mut depth,
            } => {
                let next = match last {
                    Some(last) => self.next_descendant(root.at(last), &mut depth)?,
                    None => Some(root.start()),
                };
                let Some(next) = next else { return Ok(false) };
                self.loops[innermost].cursor = Cursor::Descendants {
                    root,
                    last: Some(next),
                    depth,
                };
                StackValue::Json(root.at(next))
            }
        };
        Ok(!self.current.is_missing())
    }

    /// The value that is written next after the start of `last`, unless that is outside the loop's root.
    #[inline(never)]
    fn next_descendant(&self, last: JsonRef, depth: &mut usize) -> Result<Option<usize>> {
        let json = self.buffer(last);
        let mut at = if self.json_type(last).is_container() {
            *depth += 1;
            last.start() + 1
        } else {
            self.scanner.value_end(json, last.start())
        };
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

    #[inline(never)]
    pub(super) fn key_is_like(&self, pattern: &Pattern) -> Result<bool> {
        let Some(Cursor::Items { container, key, .. }) =
            self.loops.last().map(|innermost| innermost.cursor)
        else {
            return Ok(false);
        };
        match self.decode(StackValue::Json(container.at(key)))? {
            Decoded::String(key) => self.is_like(&key, pattern),
            _ => Ok(false),
        }
    }

    #[inline]
    pub(super) fn count(&mut self) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.count += 1;
        }
    }

    /// Ends the innermost loop.
    #[inline]
    pub(super) fn end(&mut self) -> EndedLoop {
        let Some(ended) = self.loops.pop() else {
            return EndedLoop { count: 0, kept: 0 };
        };
        self.current = ended.outer;
        EndedLoop {
            count: ended.count,
            kept: self.stack.len() - ended.height,
        }
    }
}

fn not_iterable(found: Types) -> Error {
    Error::new(
        ErrorKind::Type,
        format!("this function runs over an array or an object, not {found}"),
    )
}
