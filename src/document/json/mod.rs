//! Checks JSON text and steps through it without decoding it.
//!
//! Offsets count bytes from the start of the text. On malformed text the scanners give
//! unspecified offsets, but they stay in bounds, always advance, and take linear time.

mod backward;
mod blocks;
mod document;
mod elements;
mod forward;
mod grammar;
mod json_type;
mod key;
mod landmarks;
mod members;
mod number;
mod outline;
mod quoted;
mod scanner;
mod simd;
mod space;
pub(crate) mod string;
#[cfg(test)]
mod tests;
mod validate;

pub use document::{Document, DocumentBuf};
pub(crate) use elements::Element;
pub(crate) use forward::Resumable;
pub(crate) use grammar::is_number;
#[cfg(feature = "yaml")]
pub(crate) use grammar::too_deep;
pub(crate) use grammar::{check_value, not_utf8};
pub(crate) use json_type::JsonType;
pub(crate) use key::Key;
pub(crate) use landmarks::Landmarks;
pub(crate) use number::Number;
pub(crate) use outline::Outline;
pub(crate) use quoted::Written;
pub(crate) use scanner::{Item, Items, Scanner, compact, next_item, value_at};
pub(crate) use space::{skip_space, trimmed};
