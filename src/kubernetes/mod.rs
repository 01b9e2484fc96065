//! What is particular to Kubernetes: its objects, its kinds, the verdicts on them, and their causes.

pub(crate) mod amounts;
pub mod causes;
pub mod diagnosis;
pub mod indexes;
pub mod kinds;
#[cfg(feature = "kube")]
pub mod kube;
pub mod objects;
pub(crate) mod pack;
#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, reason = "only packed files are read")
)]
pub(crate) mod rule_file;
pub(crate) mod state;
pub(crate) mod times;
pub mod track;
pub(crate) mod trim;
mod typed;
pub(crate) mod verdict;
