//! Is a Kubernetes job still running, did it succeed, or did it fail, and why?

#[cfg(feature = "cli")]
mod cli;
mod compiler;
#[cfg(test)]
mod differential;
mod error;
#[cfg(feature = "cli")]
mod explain;
mod index_set;
pub mod indexes;
mod json;
#[cfg(feature = "kube")]
pub mod kube;
pub mod lint;
mod options;
mod program;
mod project;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod translate;
mod verdict;
mod vm;
#[cfg(feature = "yaml")]
mod yaml;

/// The binary's entry point. Not part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;
// The model in `tests/model` names the crate as its users do.
#[cfg(test)]
extern crate self as jobcond;

pub use error::{Error, ErrorKind};
pub use json::Document;
pub use options::{Dialect, Limits, Options};
pub use program::{Program, Value};
pub use translate::translate;
pub use verdict::{Condition, Rule, RuleBuilder, RuleSet, State, Verdict};
