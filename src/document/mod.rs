//! Documents as bytes: JSON, YAML, streams of either, and the index sets written inside them.

pub(crate) mod index_set;
pub(crate) mod json;
pub mod stream;
#[cfg(feature = "yaml")]
pub(crate) mod yaml;
