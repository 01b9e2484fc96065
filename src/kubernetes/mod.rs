//! What is particular to Kubernetes: its objects, its kinds, and the verdicts on them.

pub mod indexes;
pub mod kinds;
#[cfg(feature = "kube")]
pub mod kube;
pub mod objects;
mod state;
pub(crate) mod times;
pub mod track;
pub(crate) mod verdict;
