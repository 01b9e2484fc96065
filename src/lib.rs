//! Is a Kubernetes job still running, did it succeed, or did it fail, and why?
//!
//! Compile a [`Rule`] once, then ask it about each object's raw JSON:
//!
//! ```
//! use jobcond::{Document, Rule, State};
//!
//! let rule = Rule::new(r#"condition("Complete")"#, r#"condition("Failed")"#)?;
//! let job = br#"{"status": {"conditions": [
//!     {"type": "Failed", "status": "True", "reason": "DeadlineExceeded"}
//! ]}}"#;
//! let verdict = rule.verdict(&Document::parse(job)?)?;
//! assert_eq!((verdict.state(), verdict.reason()), (State::Failed, Some("DeadlineExceeded")));
//! # Ok::<(), jobcond::Error>(())
//! ```
//!
//! - [`RuleSet::builtin`] has the rules for 34 kinds of workload.
//! - [`Program`] evaluates any expression.
//! - [`lint`] finds conditions that would never fire, and [`translate()`] turns one into plain gjson.
//! - [`indexes`] reports on an Indexed Job, index by index.
//!
//! The features `cli` and `kube` are on by default, and `cli` includes `yaml`. With none of them
//! the library needs no async runtime, terminal or YAML crate.

// Some helpers serve only the command line. The default build still finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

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

/// Runs the Rust examples of the manual.
#[cfg(all(doctest, feature = "cli", feature = "kube"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/architecture.md")]
    struct Architecture;
    #[doc = include_str!("../docs/commands.md")]
    struct Commands;
    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;
    #[doc = include_str!("../docs/indexes.md")]
    struct Indexes;
    #[doc = include_str!("../docs/katib.md")]
    struct Katib;
    #[doc = include_str!("../docs/kube.md")]
    struct Kube;
    #[doc = include_str!("../docs/language.md")]
    struct Language;
    #[doc = include_str!("../docs/limits.md")]
    struct Limits;
    #[doc = include_str!("../docs/lint.md")]
    struct Lint;
    #[doc = include_str!("../docs/performance.md")]
    struct Performance;
    #[doc = include_str!("../docs/rules.md")]
    struct Rules;
    #[doc = include_str!("../docs/wait.md")]
    struct Wait;
}
