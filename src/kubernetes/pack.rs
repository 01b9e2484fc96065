//! The files of `builtin` and the linter's tables, as `build.rs` packs them.
//!
//! Nothing is inflated or read until it is asked for.

use std::ops::Range;
use std::sync::OnceLock;

use serde_json::Value;

use crate::document::yaml::Tree;

include!(concat!(env!("OUT_DIR"), "/pack.rs"));

/// Why reading or compiling something packed can't fail.
pub(crate) const IS_TESTED: &str = "the built-in files are sound, as a test shows";

/// An item of some file's `rules`.
pub(crate) struct PackedRule {
    pub(crate) group: &'static str,
    pub(crate) kind: &'static str,
    pub(crate) has_conditions: bool,
    /// The text of its key `reports`.
    pub(crate) reports: Option<&'static str>,
    /// These two as they are written, so that all kinds' can be had without reading any. Those that
    /// run on other kinds can use no names.
    pub(crate) children: &'static [(&'static str, &'static str)],
    pub(crate) evidence_for: Option<&'static str>,
    entry: Packed,
    stages: Option<Packed>,
}

impl PackedRule {
    /// Whether it judges the kinds that no other rule does. Those inherit nothing from it.
    pub(crate) fn is_conventions(&self) -> bool {
        self.has_conditions && (self.group, self.kind) == ("*", "*")
    }

    /// The item without its stages, and with its file's `let` in its own.
    pub(crate) fn entry(&self) -> Tree<'static> {
        Tree::of_json(&self.entry.parse())
    }

    /// As JSON.
    pub(crate) fn stages(&self) -> Option<&'static str> {
        self.stages.as_ref().map(Packed::json)
    }
}

/// An item of some file's `causes`.
pub(crate) struct PackedCause {
    pub(crate) name: &'static str,
    /// `None` if it is for any kind.
    pub(crate) group: Option<&'static str>,
    pub(crate) kinds: &'static [&'static str],
    pub(crate) each: &'static str,
    entry: Packed,
}

impl PackedCause {
    /// The item, with its file's `let` in its own.
    pub(crate) fn entry(&self) -> Tree<'static> {
        Tree::of_json(&self.entry.parse())
    }
}

/// A whole YAML file.
pub(crate) struct Table {
    packed: Packed,
    value: OnceLock<Value>,
}

impl Table {
    pub(crate) fn read(&self) -> &Value {
        self.value.get_or_init(|| self.packed.parse())
    }
}

/// An array's items; none for any other value.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string of a table.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().expect(IS_TESTED)
}

/// A list of strings of a table.
pub(crate) fn texts(list: &Value) -> impl Iterator<Item = &str> {
    items(list).iter().map(text)
}

/// Where a JSON text stands.
struct Packed {
    block: usize,
    bytes: Range<usize>,
}

impl Packed {
    fn parse(&self) -> Value {
        serde_json::from_slice(self.json().as_bytes()).expect(IS_TESTED)
    }

    fn json(&self) -> &'static str {
        static INFLATED: [OnceLock<String>; BLOCKS.len()] =
            [const { OnceLock::new() }; BLOCKS.len()];
        let block = INFLATED[self.block].get_or_init(|| {
            let bytes = miniz_oxide::inflate::decompress_to_vec(BLOCKS[self.block]);
            String::from_utf8(bytes.expect(IS_TESTED)).expect(IS_TESTED)
        });
        &block[self.bytes.clone()]
    }
}
