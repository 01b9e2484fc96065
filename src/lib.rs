//! Is a Kubernetes job still running, did it succeed, or did it fail, and why?

mod error;
mod json;
mod options;
mod syntax;
#[cfg(test)]
mod testing;
mod text;

pub use error::{Error, ErrorKind};
pub use json::Document;
pub use options::{Dialect, Limits, Options};
