//! The linter, through the library and through the command.

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "yaml")]
mod expressions;
#[cfg(feature = "yaml")]
mod files;
mod limits;
mod near_misses;
mod pairs;
#[path = "../../src/testing.rs"]
mod testing;
