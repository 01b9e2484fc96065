//! Causes: what each rule finds, whose evidence counts, and `jobcond why` on files.

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
mod endings;
mod hold_ups;
mod objects;
mod relating;
mod robustness;
#[cfg(feature = "yaml")]
mod rule_files;
