//! Tools that work on an expression's syntax tree.

pub mod complete;
pub mod explain;
pub mod export;
pub mod lint;
