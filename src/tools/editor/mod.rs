//! What an editor needs for a file that is being typed, and the colours of an expression.
//!
//! Completion of an expression by itself is in [`complete`](crate::complete). All places count bytes.

mod highlight;
#[cfg(feature = "yaml")]
mod hover;
#[cfg(feature = "yaml")]
mod names;
#[cfg(feature = "yaml")]
mod open_file;
#[cfg(feature = "yaml")]
mod rewrite;
#[cfg(feature = "yaml")]
mod workspace;

pub use highlight::{Highlight, TokenClass, highlight};
#[cfg(feature = "yaml")]
pub use {hover::Hover, open_file::OpenFile, rewrite::Rewrite, workspace::Workspace};
