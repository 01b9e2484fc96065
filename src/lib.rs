//! Is a Kubernetes job still running, did it succeed, or did it fail, and why?

mod error;
mod json;
#[cfg(test)]
mod testing;
mod options;
mod text;

pub use error::{Error, ErrorKind};
pub use json::Document;
pub use options::{Dialect, Limits, Options};
