//! Checks JSON text and steps through it without decoding it.
//!
//! Offsets count bytes from the start of the text. On malformed text the scanners give
//! unspecified offsets, but they stay in bounds, always advance, and take linear time.

mod backward;
mod blocks;
mod document;
mod forward;
mod grammar;
mod key;
mod landmarks;
mod number;
mod scanner;
mod simd;
pub(crate) mod string;
#[cfg(test)]
mod tests;
mod validate;
mod written;

pub use document::Document;
pub(crate) use document::check_size;
#[cfg(feature = "cli")]
pub(crate) use forward::Resumable;
pub(crate) use forward::Until;
pub(crate) use grammar::check_value;
#[cfg(feature = "cli")]
pub(crate) use grammar::not_utf8;
#[cfg(feature = "yaml")]
pub(crate) use grammar::{is_number, too_deep};
pub(crate) use key::Key;
pub(crate) use landmarks::Landmarks;
pub(crate) use number::Number;
pub(crate) use scanner::{Item, JsonType, Scanner, compact, next_item, skip_space, trimmed};
pub(crate) use written::Written;
