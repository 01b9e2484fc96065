//! Names what people bring along when they paste an object from an issue, a chat or a terminal.
//!
//! Nothing is repaired. Most of it makes the text malformed, and `cause` then says why. The rest
//! is valid YAML that means something else: `scalars` finds it in a document, and `marker` between two.

pub(super) mod cause;
pub(super) mod marker;
mod marks;
#[cfg(feature = "yaml")]
pub(super) mod scalars;
#[cfg(feature = "yaml")]
pub(crate) mod yaml_cause;

pub(crate) use marks::is_ellipsis;
