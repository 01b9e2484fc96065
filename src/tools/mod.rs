//! Tools that work on an expression's syntax tree.

pub mod complete;
pub mod editor;
pub mod explain;
pub mod export;
pub mod lint;
