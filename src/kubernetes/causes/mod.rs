//! Why a workload is stuck or has failed, from what it owns and their Events.
//!
//! ```
//! use jobcond::causes::{Evidence, Outlook};
//! use jobcond::objects::Object;
//! use jobcond::{Document, RuleSet};
//!
//! let job = br#"{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "etl", "uid": "1"},
//!     "status": {"conditions": [{"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}]}}"#;
//! let pod = br#"{"apiVersion": "v1", "kind": "Pod",
//!     "metadata": {"name": "etl-7xk2p", "ownerReferences": [{"kind": "Job", "name": "etl", "uid": "1"}]},
//!     "status": {"phase": "Failed", "containerStatuses": [
//!         {"name": "main", "state": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}]}}"#;
//!
//! let mut evidence = Evidence::new();
//! evidence.add(&Object::new(Document::parse(pod)?))?;
//!
//! let job = Object::new(Document::parse(job)?);
//! let rules = RuleSet::builtin();
//! let verdict = rules.verdict(job.document())?;
//! let causes = rules.causes_of(&job, &verdict, &evidence)?;
//! assert_eq!((causes[0].name(), causes[0].outlook()), ("OutOfMemory", Outlook::Ended));
//! assert_eq!((causes[0].container(), causes[0].exit_code()), (Some("main"), Some(137)));
//! # Ok::<(), jobcond::Error>(())
//! ```
//!
//! Rule files say what counts as a cause, and all that is particular to a kind. The code here knows
//! Pods, Events and owner references: it relates objects to a workload, drops stale evidence, and
//! groups and orders what the rules find.

mod awaited;
pub(crate) mod cause;
pub(crate) mod evidence;
mod fallback;
mod family;
mod finding;
pub(crate) mod footprint;
mod inquiry;
mod memo;
mod missing;
mod ordering;
pub(crate) mod pod;
mod relations;
pub(crate) mod rules;
mod scope;
mod search;
mod selection;
mod subject;
mod timeout;

pub use cause::{Cause, FailedRun, Outlook};
pub use evidence::{Evidence, ObjectId};
pub(crate) use inquiry::Inquiry;
pub use rules::CauseRules;
pub use scope::{Listing, Scope};
