//! What a watch is asked for on the side, over the same connection, and what comes of that.

use jobcond::Error;

use super::log_request::LogRequest;
use super::target::Target;
use super::workloads::WorkloadEvent;

/// Takes requests for as long as the watch lasts.
pub(crate) type EvidenceRequester = Box<dyn Fn(EvidenceRequest) + Send>;

pub(crate) enum EvidenceRequest {
    /// Follow these objects too. Nothing that goes wrong with them ends the watch.
    Watch(Target),
    Log(LogRequest),
}

pub(crate) enum EvidenceEvent {
    /// News of a watched object, or of the watch on it.
    Watched(WorkloadEvent),
    /// It comes once for each target: every object has been seen, or there is no seeing them.
    Listed,
    /// The target's objects can't be listed.
    Unseen(Target, Error),
    /// Changes to the target's objects will be missed from now on.
    Ended(Target, Error),
    Log(LogRequest, Result<String, Error>),
}
