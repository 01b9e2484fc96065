//! The instruction set, and the chunk that holds code, constants and source positions.
//!
//! Each instruction states its stack effect as `before -> after`, with the top on the right. Besides
//! the stack, the VM has the *current* value and a stack of loops. A *truth* is `false`, `true`, or
//! the object that made a condition hold.

use std::sync::Arc;

use super::demand::Demand;
use super::unit::Unit;
use crate::document::json::{Key, Written};
use crate::options::Options;
use crate::syntax::ast::{Arithmetic, Comparison, Span};
use crate::syntax::dialect::ReasonSource;
use crate::syntax::functions::Function;
use crate::syntax::literals::{Check, Pattern, Regex};
use crate::syntax::modifiers::Modifier;

/// The index of an instruction.
pub(crate) type Address = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// `-> constant`
    Push(u32),
    /// `value ->`
    Pop,
    /// `-> current`
    Current,
    /// `-> document`
    Root,
    /// `-> array`: all the input's documents.
    Lines,
    /// `-> value`: a path of keys from the root, looked up once in an evaluation.
    Load(u32),
    /// `-> value` and jumps if the slot is filled; else does nothing.
    Recall {
        slot: u16,
        done: Address,
    },
    /// `value -> value`: fills a slot.
    Remember(u16),
    /// `value ->`: ends the entry with its result.
    Return,

    /// `container -> value`: a member, or an element if the key is digits.
    Key(u32),
    /// `array -> number`
    Length,
    /// `value -> value`: stops the path at anything but an array.
    RequireArray,
    /// `value -> value`: lets a path go on from an inner one that stopped.
    Settle,
    /// `array -> element`: the first to pass one alternative of a search. The other alternatives are
    /// tried on the way, so each element is read once.
    Search {
        alternative: u8,
        search: u32,
    },
    /// `value -> value`
    Modify(u32),
    /// `value -> previous`: makes the value current.
    Enter,
    /// `previous result -> result`: restores the current value.
    Leave,
    /// `values... -> array`, without the missing ones.
    MakeArray(u32),
    /// `values... -> object`, with a shape's keys, without the missing ones.
    MakeObject(u32),

    /// `value ->`: starts a loop. If the source doesn't apply, `value -> nothing` and jumps.
    Begin {
        source: LoopSource,
        done: Address,
    },
    /// Makes the loop's next item current, or jumps if there is none.
    Next(Address),
    /// `-> bool`: whether the item's key matches a pattern.
    KeyLike(u32),
    /// Adds one to the loop's count.
    Count,
    /// `value -> value`, or `value ->` if it is missing.
    Keep,
    /// `value ->` and jumps if it is missing, counting it unless it stopped; else does nothing.
    Retry(Address),
    /// `best key item key -> best key`: keeps the pair that `min_by` or `max_by` prefers.
    Prefer(Function),
    /// Ends the loop and restores the current value.
    End,
    /// `kept... -> array`: ends the loop, and jumps if its count is zero.
    EndArray {
        if_none: Address,
    },
    /// `-> count`: ends the loop.
    EndCount,
    /// `-> nothing`: ends a wildcard's loop; the path has stopped if its count is zero.
    EndWildcard,

    /// `value -> truth`
    Judge(TruthRule),
    /// `truth -> bool`
    Boolean,
    /// `truth -> bool`
    Not,
    /// `left right -> truth`: the truth of `&&`, given that `left` holds.
    Both,
    /// `value -> bool`
    Test(u32),
    /// `-> false` and jumps unless the current value is a container.
    Guard(Address),
    /// `-> bool`: `Guard`, `Current`, `Key` and `Test` in one, as most queries begin.
    TestKey {
        field: u16,
        check: u32,
    },
    /// `left right -> bool`
    Compare(Comparison),
    /// `left -> bool`: `Push` and `Compare` in one, for equality with a string or membership of a list of strings.
    CompareTexts(Comparison, u32),
    /// `left right -> number`
    Arithmetic(Arithmetic),
    /// `string -> bool`
    Matches(u32),
    /// `arguments... -> value`, with the number of arguments.
    Call(Function, u32),

    Jump(Address),
    /// `truth ->`
    JumpIf(Address),
    /// `truth ->`
    JumpUnless(Address),
    /// `truth -> truth`: the short circuit of `&&`.
    JumpIfFalse(Address),
    /// `truth -> truth` when it jumps, `truth ->` when it falls through: the short circuit of `||`.
    JumpIfTrueOrPop(Address),
    /// `value -> value` when it jumps, `value ->` for null or missing: the short circuit of `??`.
    JumpIfPresentOrPop(Address),
    /// `value -> value`
    JumpIfStopped(Address),
}
const _: () = assert!(size_of::<Op>() <= 8);

/// What a loop runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopSource {
    /// An array's elements. On an object the result is missing.
    Elements,
    /// The same, but an object stops the path.
    OnlyElements,
    /// An object's values, for a wildcard.
    Members,
    /// What `[@this]` would hold.
    Alone,
    /// What `@values` would hold.
    Values,
    /// The value and all that is inside it, parents first.
    Descendants,
    /// Elements or values, for a function. Other types are errors.
    Items,
}

/// The rule by which a value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TruthRule {
    Jobcond,
    Katib,
    /// The value is a query's first match, standing for the array of them all.
    Match,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Constant {
    Missing,
    Stopped,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A range of [`Chunk::json`].
    Json(u32, u32),
}

/// A literal string or list of strings.
#[derive(Debug)]
pub(crate) struct Texts {
    pub(crate) literal: Constant,
    pub(crate) written: Vec<Written>,
}

/// A key, which on an array is an index if it is digits.
#[derive(Debug)]
pub(crate) struct FieldKey {
    pub(crate) key: Key,
    pub(crate) index: Option<usize>,
}

impl FieldKey {
    pub(super) fn new(name: &str) -> Self {
        Self {
            key: Key::new(name),
            index: as_index(name),
        }
    }
}

pub(crate) fn as_index(key: &str) -> Option<usize> {
    // Rust reads `+1` as a number, and gjson doesn't.
    if key.starts_with('+') {
        None
    } else {
        key.parse().ok()
    }
}

/// A path of keys from the root, as its last key and the path before that.
#[derive(Debug)]
pub(crate) struct SharedPath {
    pub(crate) parent: Option<u32>,
    pub(crate) field: FieldKey,
    pub(crate) slot: usize,
}

/// Queries for a first match in one array, which test only the elements' own fields.
#[derive(Debug, Default)]
pub(crate) struct Search {
    pub(crate) keys: Vec<Key>,
    pub(crate) alternatives: Vec<Alternative>,
    /// Holds how far the array has been read.
    pub(crate) cursor_slot: usize,
    /// If set, `keys` ends in this source's two, so that a match needn't be read again for them.
    pub(crate) noted: Option<ReasonSource>,
}

impl Search {
    pub(crate) const MOST_KEYS: usize = 4;
    pub(super) const MOST_ALTERNATIVES: usize = 8;
}

#[derive(Debug)]
pub(crate) struct Alternative {
    /// All must pass, each on the field with that index in the search's keys.
    pub(crate) checks: Vec<(usize, Check)>,
    pub(crate) slot: usize,
    pub(crate) stops_at_object: bool,
    pub(crate) stops_if_none: bool,
}

#[derive(Debug)]
pub(crate) struct EntryPoint {
    pub(crate) start: usize,
    pub(crate) unit: Unit,
    /// What it reads by itself, if it [may be guarded](Unit::may_be_guarded).
    pub(crate) demand: Option<Demand>,
}

/// Compiled expressions. Immutable: all that changes in an evaluation is in the VM.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub(crate) code: Vec<Op>,
    /// For each instruction, its place in its entry's text.
    pub(crate) spans: Vec<Span>,
    pub(crate) entries: Vec<EntryPoint>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) json: String,
    pub(crate) fields: Vec<FieldKey>,
    pub(crate) shared_paths: Vec<SharedPath>,
    pub(crate) searches: Vec<Search>,
    pub(crate) checks: Vec<Check>,
    pub(crate) texts: Vec<Texts>,
    pub(crate) patterns: Vec<Pattern>,
    pub(crate) regexes: Vec<Arc<Regex>>,
    pub(crate) modifiers: Vec<Modifier>,
    /// The keys of each object multipath, as JSON.
    pub(crate) shapes: Vec<Vec<String>>,
    pub(crate) slots: usize,
    pub(crate) demand: Demand,
    pub(crate) options: Options,
}

impl Chunk {
    pub(super) fn new(options: Options) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    pub(crate) fn uses_clock(&self) -> bool {
        self.code
            .iter()
            .any(|op| matches!(op, Op::Call(function, _) if function.reads_clock()))
    }

    pub(super) fn new_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }
}

/// Appends to a pool and gives the index.
pub(super) fn intern<T>(pool: &mut Vec<T>, item: T) -> u32 {
    pool.push(item);
    pool.len() as u32 - 1
}
