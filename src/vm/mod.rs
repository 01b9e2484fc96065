//! Runs bytecode over a document's bytes.
//!
//! Values are offsets into the document, so nothing is copied until an expression builds an array,
//! an object or a string. The VM doesn't recurse into the document, and charges all work to a budget.

mod arithmetic;
mod build;
mod check;
mod compare;
#[cfg(test)]
pub(crate) mod differential;
mod drift;
mod functions;
mod loops;
mod modifiers;
mod navigate;
pub(crate) mod program;
pub(crate) mod project;
mod run;
mod search;
mod selector_text;
mod truth;
mod value;

use std::borrow::Cow;
use std::hint::cold_path;

use smallvec::SmallVec;

use crate::compiler::Chunk;
use crate::document::budget::Budget;
use crate::document::index_set::IndexSet;
use crate::document::json::{self, Document, JsonType, Key, Landmarks, Outline, Scanner, string};
use crate::error::Result;
use drift::Drift;
use loops::Loop;
use search::NotedTexts;
pub(crate) use value::StackValue;
use value::{Buffer, JsonRef};

/// As many as the usual rules have. Setting up more would show in their time.
const FEW_SLOTS: usize = 8;

/// The state of one evaluation. A chunk's entries may be run in turn, and share what they looked up.
pub(crate) struct Vm<'c, 'd> {
    chunk: &'c Chunk,
    document: Document<'d>,
    outline: Option<&'c Outline<'c>>,
    scanner: Scanner,
    root: StackValue,
    /// Whether the root already is the array of all the input's documents.
    root_is_lines: bool,
    current: StackValue,
    stack: SmallVec<[StackValue; 16]>,
    loops: SmallVec<[Loop; 4]>,
    slots: &'c mut [Option<StackValue>],
    /// The JSON that the evaluation has built.
    built: Vec<u8>,
    index_sets: Vec<IndexSet>,
    noted: Option<NotedTexts>,
    budget: Budget,
    /// The clock's reading, in nanoseconds.
    now: Option<i128>,
    drifts: Vec<Drift>,
}

impl<'d> Vm<'_, 'd> {
    /// Runs `evaluate` on a fresh VM. The VM is large, and this way it is never moved.
    #[inline(always)]
    pub(crate) fn with<T>(
        chunk: &Chunk,
        document: &Document<'d>,
        evaluate: impl FnOnce(&mut Vm<'_, 'd>) -> Result<T>,
    ) -> Result<T> {
        Self::start(chunk, document, None, evaluate)
    }

    /// The same, on a document that many chunks read.
    #[inline(always)]
    pub(crate) fn with_outline<T>(
        chunk: &Chunk,
        outline: &Outline<'d>,
        evaluate: impl FnOnce(&mut Vm<'_, 'd>) -> Result<T>,
    ) -> Result<T> {
        Self::start(chunk, &outline.document(), Some(outline), evaluate)
    }

    #[inline(always)]
    fn start<T>(
        chunk: &Chunk,
        document: &Document<'d>,
        outline: Option<&Outline<'d>>,
        evaluate: impl FnOnce(&mut Vm<'_, 'd>) -> Result<T>,
    ) -> Result<T> {
        chunk
            .options
            .limits
            .check_document_size(document.json.len())?;
        let span = json::trimmed(document.json);
        let root = if span.is_empty() {
            StackValue::Missing
        } else {
            StackValue::Json(JsonRef::new(Buffer::Document, span))
        };
        let (mut few_slots, mut many_slots);
        let slots: &mut [_] = if chunk.slots <= FEW_SLOTS {
            few_slots = [None; FEW_SLOTS];
            &mut few_slots
        } else {
            many_slots = SmallVec::<[_; 4 * FEW_SLOTS]>::from_elem(None, chunk.slots);
            &mut many_slots
        };
        let mut vm = Vm {
            chunk,
            document: *document,
            outline,
            scanner: Scanner::new(),
            root,
            root_is_lines: false,
            current: root,
            stack: SmallVec::new(),
            loops: SmallVec::new(),
            slots,
            built: Vec::new(),
            index_sets: Vec::new(),
            noted: None,
            budget: Budget::new(document.json.len(), &chunk.options.limits),
            now: None,
            drifts: Vec::new(),
        };
        evaluate(&mut vm)
    }

    pub(crate) fn treat_root_as_lines(&mut self) {
        self.root_is_lines = true;
    }

    /// Makes a copy of `json` the current value.
    pub(crate) fn set_current(&mut self, json: &[u8]) -> Result<()> {
        self.current = self.store(json)?;
        Ok(())
    }

    /// The value's JSON, borrowed if it is part of the document.
    #[inline(always)]
    pub(crate) fn json(&mut self, value: StackValue) -> Result<Option<Cow<'d, str>>> {
        match value {
            StackValue::Json(text) if text.buffer() == Buffer::Document => {
                let json = &self.document.json[self.range(text)?];
                Ok(Some(string::as_str(json)))
            }
            _ => self.computed_json(value),
        }
    }

    fn computed_json(&mut self, value: StackValue) -> Result<Option<Cow<'d, str>>> {
        match value {
            StackValue::True => return Ok(Some(Cow::Borrowed("true"))),
            StackValue::False => return Ok(Some(Cow::Borrowed("false"))),
            _ => {}
        }
        let Some(text) = self.text(value)? else {
            return Ok(None);
        };
        let range = self.range(text)?;
        let json = self.buffer(text)[range].trim_ascii_end().to_vec();
        Ok(Some(string::into_str(json.into())))
    }

    /// The content of a string, borrowed if it is part of the document and has no escapes.
    #[inline(always)]
    pub(crate) fn string(&self, value: StackValue) -> Option<Cow<'d, str>> {
        let text = self.of_type(value, JsonType::String)?;
        if text.buffer() != Buffer::Document {
            return Some(self.computed_string(text).into());
        }
        let content = self.scanner.string(self.document.json, text.start());
        Some(string::into_str(content))
    }

    #[inline(never)]
    fn computed_string(&self, text: JsonRef) -> String {
        string::into_str(self.scanner.string(self.buffer(text), text.start())).into_owned()
    }

    pub(crate) fn is_null_or_missing(&self, value: StackValue) -> bool {
        match value {
            StackValue::Json(text) => self.json_type(text) == JsonType::Null,
            _ => matches!(
                value,
                StackValue::Missing | StackValue::Stopped | StackValue::Null
            ),
        }
    }

    /// The members of `object` that have these keys, found in one pass. All are missing for a non-object.
    #[inline]
    pub(crate) fn members<const N: usize>(
        &mut self,
        object: StackValue,
        keys: &[Key; N],
    ) -> [StackValue; N] {
        let Some(text) = self.of_type(object, JsonType::Object) else {
            return [StackValue::Missing; N];
        };
        let scanner = self.scanner;
        let found = self.scan(text, |json, landmarks| {
            scanner.find_members(json, text.start(), keys, landmarks)
        });
        found.starts.map(|start| text.member_at(start))
    }

    /// All the bytes of the buffer that `text` is in.
    #[inline(always)]
    fn buffer(&self, text: JsonRef) -> &[u8] {
        if text.buffer() == Buffer::Document {
            return self.document.json;
        }
        self.own_buffer(text)
    }

    /// Apart, so that the document's case is a test and two loads.
    #[cold]
    #[inline(never)]
    fn own_buffer(&self, text: JsonRef) -> &[u8] {
        if text.buffer() == Buffer::Constants {
            self.chunk.json.as_bytes()
        } else {
            &self.built
        }
    }

    /// Runs a scanner on the buffer that `text` is in. Only the document's landmarks are kept.
    #[inline(always)]
    fn scan<T>(&mut self, text: JsonRef, scanner: impl FnOnce(&[u8], &mut Landmarks) -> T) -> T {
        let (json, landmarks) = match text.buffer() {
            Buffer::Document => (self.document.json, &mut self.document.landmarks),
            _ => {
                cold_path();
                (self.buffer(text), &mut Landmarks::default())
            }
        };
        scanner(json, landmarks)
    }

    #[inline(always)]
    fn json_type(&self, text: JsonRef) -> JsonType {
        JsonType::at(self.buffer(text), text.start())
    }

    #[inline(always)]
    fn of_type(&self, value: StackValue, kind: JsonType) -> Option<JsonRef> {
        match value {
            StackValue::Json(text) if self.json_type(text) == kind => Some(text),
            _ => None,
        }
    }

    #[inline(always)]
    fn container(&self, value: StackValue) -> Option<(JsonRef, JsonType)> {
        let StackValue::Json(text) = value else {
            return None;
        };
        match self.buffer(text).get(text.start())? {
            b'{' => Some((text, JsonType::Object)),
            b'[' => Some((text, JsonType::Array)),
            _ => None,
        }
    }
}
