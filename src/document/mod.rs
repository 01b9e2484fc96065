//! Documents as bytes: JSON, YAML, streams of either, and the values inside them, index sets and quantities too.

pub(crate) mod budget;
mod compare;
pub(crate) mod decoded;
pub(crate) mod index_set;
pub(crate) mod json;
pub(crate) mod quantity;
pub mod stream;
#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, unused_imports, reason = "only packed files are read")
)]
pub(crate) mod yaml;
