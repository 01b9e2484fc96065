//! Completion at a cursor: a document's own keys, functions and modifiers.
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
mod site;

pub use completer::Completer;
pub use completion::{Completion, CompletionKind, Completions};
