//! The linter, through the library and through the command.

#[cfg(feature = "yaml")]
mod causes;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "yaml")]
mod experiments;
#[cfg(feature = "yaml")]
mod expressions;
#[cfg(feature = "yaml")]
mod files;
#[cfg(feature = "cli")]
mod folders;
mod life_cycle;
mod limits;
mod logic;
#[cfg(feature = "yaml")]
mod names;
mod near_misses;
mod pairs;
#[cfg(feature = "yaml")]
mod rule_files;
#[cfg(feature = "yaml")]
mod stages;
#[cfg(feature = "yaml")]
mod suggestions;
mod translations;
#[cfg(feature = "yaml")]
mod workflows;
