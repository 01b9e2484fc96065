//! What the command that waits asks of a watch, and what it is told.

use std::collections::HashMap;

use jobcond::Error;
use jobcond::diagnosis::Handle;
use jobcond::track::Need;

use super::skip::Skip;
use super::target::{ObjectType, Target};

pub(crate) struct WatchRequest {
    pub(crate) targets: Vec<Target>,
    pub(crate) skips: Vec<Skip>,
    /// Of a type that isn't here, whole objects are needed.
    pub(crate) needs: HashMap<ObjectType, Need>,
    pub(crate) options: WatchOptions,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WatchOptions {
    /// Whether an outage of any length is sat out.
    pub(crate) is_patient: bool,
    pub(crate) absence: Absence,
    /// Whether the objects are those of manifests, so that `--skip` may be the way past an error.
    pub(crate) is_release: bool,
}

/// What it means if an object doesn't exist at the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Absence {
    #[default]
    Mistake,
    NotYetCreated,
    /// This is what is waited for, and holds for a whole type too.
    Gone,
}

/// News of the watched objects.
pub(crate) enum WorkloadEvent {
    /// The skips, with their types looked up, and the named objects and types that they leave out. It
    /// comes first. What a selector finds is passed on all the same.
    Skipping {
        skips: Vec<Skip>,
        left_out: Vec<String>,
    },
    /// The objects of this kind can have no status, so only their metadata is passed on.
    Statusless { group: String, kind: String },
    /// The checked JSON of an object, with its `apiVersion` and `kind`, and its place in the monitor.
    Seen {
        json: Vec<u8>,
        handle: Option<Handle>,
    },
    /// The last that was seen of an object that is gone, and how it went, as in "was deleted".
    Gone { json: Vec<u8>, fate: &'static str },
    /// An object, as in "Job train", is yet to be seen. The wait can't succeed without it.
    Expected(String),
    /// One that was expected has now been seen.
    Arrived(String),
    /// Every object that exists has been seen once.
    Listed,
    /// Something that the user should know, though the watch goes on.
    Warning(String),
    /// The watch has ended.
    Failed(Error),
}
