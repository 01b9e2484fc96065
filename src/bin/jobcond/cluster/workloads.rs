//! What the command that waits asks of a watch, and what it is told.

use jobcond::Error;

#[derive(Clone, Copy, Debug)]
pub(crate) struct WatchOptions {
    /// Whether an outage of any length is sat out.
    pub(crate) is_patient: bool,
    /// Whether objects that don't exist at the start are waited for.
    pub(crate) awaits_creation: bool,
}

/// News of the watched objects.
pub(crate) enum WorkloadEvent {
    /// The checked JSON of an object, with its `apiVersion` and `kind`.
    Seen(Vec<u8>),
    /// The last that was seen of an object that is gone, and how it went, as in "was deleted".
    Gone { json: Vec<u8>, fate: &'static str },
    /// An object, as in "Job train", is yet to be seen. The wait can't succeed without it.
    Expected(String),
    /// One that was expected has now been seen.
    Arrived(String),
    /// Every object that exists has been seen once.
    Listed,
    /// The server can't be reached, for this reason. The watch goes on trying.
    Lost(String),
    /// A watch that was lost works again.
    Restored,
    /// Something that the user should know, though the watch goes on.
    Warning(String),
    /// The watch has ended.
    Failed(Error),
}
