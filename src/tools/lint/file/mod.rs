//! Lints whole files: Katib Experiments and Trials, and rule files, as YAML or JSON.

mod causes;
mod collector;
mod comments;
mod config_maps;
mod experiment_rules;
mod field;
mod fix;
mod objects;
mod recognise;
mod rule_file;
mod scalar_edit;
mod scan;
mod swallowed;

pub use config_maps::may_name_config_map;
pub use experiment_rules::experiment_rules;
pub(super) use fix::fix;
pub(super) use recognise::may_have_conditions;
pub use recognise::{mentions_conditions, require_manifest};
pub(super) use scan::check;
