//! Indexed Jobs, index by index.

pub use crate::index_set::IndexSet;
