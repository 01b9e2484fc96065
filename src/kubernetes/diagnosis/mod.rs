//! All that can be said of a workload, in one call: its verdict, times, standing and causes.
//!
//! ```
//! use std::time::SystemTime;
//!
//! use jobcond::causes::Evidence;
//! use jobcond::{Document, RuleSet, Standing, objects};
//!
//! let mut evidence = Evidence::new();
//! for line in std::fs::read_to_string("examples/oom-job.jsonl")?.lines() {
//!     for object in objects::open(&Document::parse(line.as_bytes())?) {
//!         evidence.add(&object?)?;
//!     }
//! }
//! let found = RuleSet::builtin().diagnose(&evidence, SystemTime::now());
//! assert!(found.errors.is_empty());
//! let job = &found.workloads[0];
//! assert_eq!((job.name.as_deref(), job.standing), (Some("shards"), Standing::Failed));
//! assert_eq!(job.causes[0].name(), "OutOfMemory");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Judge`] does the same with conditions of your own, or for objects that state no kind. A [`Monitor`] keeps
//! diagnoses up to date while the objects change.

mod candidates;
mod json;
mod judge;
mod monitor;
mod overlay;
mod provenance;
mod recording;
mod result;
mod runs;
mod secrets;
mod standing;
mod survey;
pub(crate) mod unruled;
pub(crate) mod warning;
mod workloads;

pub use super::causes::evidence::live::Handle;
pub use super::verdict::Basis;
pub use judge::{Judge, Judgement};
pub use monitor::{Interest, Monitor, Update};
pub use overlay::Overlay;
pub use provenance::Provenance;
pub use recording::{Later, Recorded, Recording};
pub use result::Diagnosis;
pub use secrets::withhold_secrets;
pub use standing::Standing;
pub use warning::Warning;
pub use workloads::{Diagnoses, Gap};
