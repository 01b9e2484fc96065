//! `jobcond watch`, and the mirror of the cluster that it shares with `wait`.
#![cfg(all(feature = "cli", feature = "kube"))]

mod record;
pub mod watching;
