//! YAML as Kubernetes reads it, with the place of every node.
//!
//! Nodes lie in one flat list, and an alias is just another reference to its node. So nothing here
//! recurses, and what aliases would expand to is known, and bounded, before anything is expanded.

#[cfg(feature = "yaml")]
mod cursor;
mod from_json;
#[cfg(feature = "yaml")]
mod load;
mod place;
mod scalar;
mod to_json;
mod tree;

#[cfg(feature = "yaml")]
pub(crate) use load::documents;
pub(crate) use scalar::{flow, scalar, scalar_of_lines};
pub(crate) use tree::{Node, Style, Tree};
