//! `jobcond watch`, and the mirror of the cluster that it shares with `wait`.
#![cfg(all(feature = "cli", feature = "kube"))]

mod changes;
mod churn;
mod history;
mod metrics;
mod objects;
mod old_evidence;
mod outages;
mod output;
mod pages;
mod record;
mod selection;
pub mod watching;
