//! Causes: what each rule finds, whose evidence counts, and `jobcond why` on files.

mod clock;
#[cfg(feature = "cli")]
mod command;
mod endings;
mod fallbacks;
mod hold_ups;
#[cfg(feature = "cli")]
mod identity;
mod incremental;
mod infrastructure;
pub mod objects;
mod operators;
#[cfg(feature = "yaml")]
mod own_causes;
#[cfg(feature = "yaml")]
mod own_kinds;
mod relating;
mod robustness;
#[cfg(feature = "yaml")]
mod rule_files;
mod running;
mod scheduling;
mod starting;
#[cfg(feature = "cli")]
mod triage;
mod trimming;
