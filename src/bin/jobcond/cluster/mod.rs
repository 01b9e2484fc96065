//! Reaches a cluster with kubectl's habits. The commands see only blocking calls and raw JSON.
#![cfg_attr(
    not(feature = "kube"),
    allow(dead_code, reason = "the commands keep their arguments")
)]

mod args;
pub(super) mod clock;
mod error;
mod fetched;
#[cfg(feature = "kube")]
mod live;
mod log_request;
mod origin;
mod skip;
mod target;
#[cfg(not(feature = "kube"))]
mod unavailable;
#[cfg(feature = "kube")]
mod workloads;

pub(super) use args::{ClusterArgs, SelectionArgs};
pub(super) use fetched::FetchError;
#[cfg(feature = "kube")]
pub(super) use live::{Fetcher, Lookup, Mirror, NamedObject, Round};
pub(super) use log_request::LogRequest;
pub(super) use origin::{Origin, is_file, is_known_type, may_name_objects};
pub(super) use skip::Skip;
pub(super) use target::{Namespace, ObjectSelection, ObjectType, Target, misuse};
#[cfg(not(feature = "kube"))]
pub(super) use unavailable::{Fetcher, refusal};
#[cfg(feature = "kube")]
pub(super) use workloads::{Absence, WatchOptions, WatchRequest, WorkloadEvent};

/// Stands where a file's name would in a message about an object.
pub(super) const SOURCE: &str = "cluster";
