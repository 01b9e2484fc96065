//! Finds conditions that can never hold, or that hold too early, before they are deployed.
//!
//! ```
//! use jobcond::lint::{Linter, Severity};
//!
//! let linter = Linter::new().kind("", "Pod");
//! let findings = linter.conditions(Some(r#"status.phase == "Succeeded""#), Some(r#"status.phase == "FAILED""#));
//! assert_eq!((findings[0].rule(), findings[0].severity()), ("unknown-state", Severity::Error));
//! assert!(findings[0].help().contains("`Failed`"));
//! ```

// Each group of modules uses only its own and those above it.
mod calls;
mod finding;
mod halves;
mod kind_name;
mod problem;
mod raw_text;
mod step;
#[cfg(feature = "yaml")]
pub(crate) mod stored_templates;
mod target;
mod wording;

mod kind_choice;
mod knowledge;
pub(crate) mod schema;
pub(crate) mod setting;
mod subject;

mod walk;

mod life_cycle;
mod selector_advice;

pub(crate) mod known;

mod rewriting;
mod rule;
mod rules;

pub(crate) mod analysis;
mod catalogue;
pub(crate) mod memory;

mod argo;
#[cfg(feature = "yaml")]
pub(crate) mod file;
mod katib;

mod linter;

mod misreading;
mod overlay;
pub(crate) mod trial;

pub use catalogue::{rule, rules};
#[cfg(feature = "yaml")]
pub use file::{looks_like_rule_file, manifest_rules, mentions_conditions, mentions_config_map};
pub use finding::{Finding, Severity};
pub use kind_choice::{kind_meant, resolve_kind, sole_kind};
pub use linter::Linter;
pub use misreading::Misreadings;
pub use problem::Edit;
pub use rule::LintRule;
pub use schema::Schema;
pub use target::Target;
pub use trial::{Fit, StageTrial};
