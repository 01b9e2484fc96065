//! Indexed Jobs, index by index: which failed, why, and whether the Job can still succeed.
//!
//! Time and memory follow the text of the Job and its Pods, never the number of completions.
//!
//! ```
//! use jobcond::Document;
//! use jobcond::indexes::{IndexState, Report};
//!
//! let job = br#"{
//!     "spec": {"completionMode": "Indexed", "completions": 8, "backoffLimitPerIndex": 1},
//!     "status": {"completedIndexes": "0-2,5", "failedIndexes": "3"}
//! }"#;
//! let report = Report::new(&Document::parse(job)?, None)?;
//! assert_eq!(report.state_of(3), Some(IndexState::Failed));
//! assert_eq!(report.bound_to_fail.as_deref(), Some("FailedIndexes"));
//! # Ok::<(), jobcond::Error>(())
//! ```

mod attempts;
mod cause;
mod grouping;
mod index;
mod job;
mod notes;
mod pods;
mod policy;
mod report;

pub use crate::document::index_set::IndexSet;
pub use cause::{Effect, IndexCause};
pub use index::{Action, Index, IndexState, MatchedRule, PodFailure};
pub use pods::PodListing;
pub use report::Report;
