//! Reaches a cluster with kubectl's habits. The commands see only blocking calls and raw JSON.
#![cfg_attr(
    not(feature = "kube"),
    allow(dead_code, reason = "the commands keep their arguments")
)]

mod args;
mod error;
#[cfg(feature = "kube")]
mod live;
mod target;
#[cfg(not(feature = "kube"))]
mod unavailable;
mod update;

pub(super) use args::{ClusterArgs, is_file};
#[cfg(feature = "kube")]
pub(super) use live::{fetch_job, watch};
pub(super) use target::WatchTarget;
#[cfg(not(feature = "kube"))]
pub(super) use unavailable::{fetch_job, watch};
pub(super) use update::Update;

/// Stands where a file's name would in a message about an object.
pub(super) const SOURCE: &str = "cluster";
