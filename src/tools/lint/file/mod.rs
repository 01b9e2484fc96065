//! Lints whole files: Katib Experiments and Trials, Argo workflows and rule files, as YAML or JSON.

mod causes;
mod collector;
mod comments;
mod config_maps;
mod entry_lines;
mod expression_at;
mod fix;
mod laid_rule;
mod manifest_rules;
mod names;
mod objects;
mod own_stages;
mod recognise;
mod rule_file;
mod salvage;
mod scalar_edit;
mod scan;
mod swallowed;
mod whole_rule;

pub use config_maps::mentions_config_map;
pub(crate) use expression_at::{WrittenExpression, with_uses_at};
pub(super) use fix::fix;
pub use manifest_rules::manifest_rules;
pub use recognise::{looks_like_rule_file, mentions_conditions};
pub(super) use recognise::{may_have_conditions, require_manifest};
pub(crate) use salvage::Salvaged;
pub(super) use scan::check;
