//! What the command's `lint`, and the warnings of `check` and `wait`, need.

pub use crate::tools::lint::overlay::Overlay;
