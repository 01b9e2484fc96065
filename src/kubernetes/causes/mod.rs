//! Why a workload is stuck or has failed, from what it owns and their Events.
//!
//! ```
//! use jobcond::causes::{CauseRules, Evidence, Outlook};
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
//! let verdict = RuleSet::builtin().verdict(job.document())?;
//! let causes = CauseRules::builtin().causes(&job, &verdict, &evidence)?;
//! assert_eq!((causes[0].name(), causes[0].outlook()), ("OutOfMemory", Outlook::Ended));
//! assert_eq!((causes[0].container(), causes[0].exit_code()), (Some("main"), Some(137)));
//! # Ok::<(), jobcond::Error>(())
//! ```
//!
//! What counts as a cause is said by rules in the language. The code here relates objects to a
//! workload, drops stale evidence, and groups and orders what the rules find.

pub(crate) mod cause;
pub(crate) mod evidence;
pub(crate) mod family;
mod finding;
mod ordering;
pub(crate) mod pod;
pub(crate) mod rules;
mod scope;
mod selection;
mod subject;

pub use cause::{Cause, FailedRun, Outlook};
pub use evidence::{Evidence, ObjectId};
pub use rules::CauseRules;
pub use scope::{Listing, Scope};
