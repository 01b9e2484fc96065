//! Completion at a cursor: the keys and values of a document or a kind, functions and modifiers.
//!
//! ```
//! use jobcond::Document;
//! use jobcond::complete::Completer;
//!
//! let job = Document::parse(br#"{"status": {"conditions": [{"type": "Failed", "reason": "Evicted"}]}}"#)?;
//! let mut text = r#"status.conditions.#(ty == "Failed")"#.to_owned();
//! let completions = Completer::new().document(job).complete(&text, 22);
//!
//! text.replace_range(completions.range(), completions.candidates()[0].text());
//! assert_eq!(text, r#"status.conditions.#(type == "Failed")"#);
//! # Ok::<(), jobcond::Error>(())
//! ```

mod builtins;
mod completer;
mod completion;
mod keys;
mod probe;
mod site;
mod values;

pub use crate::syntax::is_unfinished;
pub use completer::Completer;
#[cfg(feature = "yaml")]
pub(crate) use completer::complete;
pub use completion::{Completion, CompletionKind, Completions};
