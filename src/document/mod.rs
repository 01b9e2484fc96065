//! Documents as bytes: JSON, YAML, streams of either, and the index sets written inside them.

pub(crate) mod index_set;
pub(crate) mod json;
pub mod stream;
#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, unused_imports, reason = "only packed files are read")
)]
pub(crate) mod yaml;
