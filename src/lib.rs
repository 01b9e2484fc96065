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
//! - [`RuleSet::builtin`] has a rule for each of the [`kinds`].
//! - [`RuleSet::diagnose`] also says why a job is stuck or has failed, from its Pods and Events: see
//!   [`diagnosis`] and [`causes`].
//! - [`Program`] evaluates any expression.
//! - [`stream`] cuts text into documents, [`objects`] opens Lists and watch events, and [`track`]
//!   follows objects to their final verdicts.
//! - [`lint`] finds conditions that would never fire, and [`explain`] shows why one didn't.
//! - [`format()`], [`complete`], [`catalogue`] and [`editor`] serve an editor.
//! - [`export`] puts a condition into the language of Katib, Argo Workflows, Flux or Argo CD.
//! - [`text`] makes a document's words safe to show on a terminal or in a log.
//! - [`indexes`] reports on an Indexed Job, index by index.
//!
//! The features `cli` and `kube` are on by default, and `cli` includes `yaml`. With none of them
//! the library needs no async runtime, terminal or YAML crate.

mod compiler;
mod document;
mod error;
mod kubernetes;
mod options;
mod part;
mod sort;
mod syntax;
#[cfg(test)]
mod testing;
pub mod text;
mod tools;
#[doc(hidden)]
pub mod unstable;
mod vm;

// The model in `tests/model` names the crate as its users do.
#[cfg(test)]
extern crate self as jobcond;

pub use compiler::{PathStep, ReadPath};
pub use document::json::{Document, DocumentBuf};
pub use document::stream;
pub use error::{Error, ErrorKind};
pub use kubernetes::diagnosis::{Diagnosis, Overlay, Standing};
#[cfg(feature = "kube")]
pub use kubernetes::kube;
pub use kubernetes::verdict::{Condition, Rule, RuleBuilder, RuleSet, RuleSource, State, Verdict};
pub use kubernetes::{causes, diagnosis, indexes, kinds, objects, track};
pub use options::{Dialect, Limits, Options};
pub use part::Part;
pub use syntax::{catalogue, format};
pub use tools::export::translate;
pub use tools::{complete, editor, explain, export, lint};
pub use vm::program::{Program, Value};

/// Runs the Rust examples of the last release's manual, which `.ci/released-manual` unpacks.
#[cfg(all(doctest, released_manual))]
mod released_manual {
    include!(concat!(env!("JOBCOND_RELEASED"), "/pages.rs"));
}

/// Runs the Rust examples of the manual.
#[cfg(all(doctest, feature = "cli", feature = "kube"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/architecture.md")]
    struct Architecture;
    #[doc = include_str!("../docs/argo.md")]
    struct Argo;
    #[doc = include_str!("../docs/cluster.md")]
    struct Cluster;
    #[doc = include_str!("../docs/commands.md")]
    struct Commands;
    #[doc = include_str!("../docs/conventions.md")]
    struct Conventions;
    #[doc = include_str!("../docs/editor.md")]
    struct Editor;
    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;
    #[doc = include_str!("../docs/export.md")]
    struct Export;
    #[doc = include_str!("../docs/go.md")]
    struct Go;
    #[doc = include_str!("../docs/indexes.md")]
    struct Indexes;
    #[doc = include_str!("../docs/katib.md")]
    struct Katib;
    #[doc = include_str!("../docs/kinds.md")]
    struct Kinds;
    #[doc = include_str!("../docs/kube.md")]
    struct Kube;
    #[doc = include_str!("../docs/language.md")]
    struct Language;
    #[doc = include_str!("../docs/limits.md")]
    struct Limits;
    #[doc = include_str!("../docs/lint.md")]
    struct Lint;
    #[doc = include_str!("../docs/metrics.md")]
    struct Metrics;
    #[doc = include_str!("../docs/performance.md")]
    struct Performance;
    #[doc = include_str!("../docs/playground.md")]
    struct Playground;
    #[doc = include_str!("../docs/python.md")]
    struct Python;
    #[doc = include_str!("../docs/record.md")]
    struct Record;
    #[doc = include_str!("../docs/rules.md")]
    struct Rules;
    #[doc = include_str!("../docs/wait.md")]
    struct Wait;
    #[doc = include_str!("../docs/wasm.md")]
    struct Wasm;
    #[doc = include_str!("../docs/watch.md")]
    struct Watch;
    #[doc = include_str!("../docs/why.md")]
    struct Why;
}
