//! What a watch is asked for on the side, over the same connection, and what comes of that.

use jobcond::Error;
use jobcond::causes::Listing;

use super::fetched::FetchError;
use super::log_request::LogRequest;
use super::workloads::WorkloadEvent;

/// Takes requests for as long as the watch lasts.
pub(crate) type EvidenceRequester = Box<dyn Fn(EvidenceRequest) + Send>;

pub(crate) enum EvidenceRequest {
    /// Follow these objects too. Nothing that goes wrong with them ends the watch.
    Watch(Listing),
    Log(LogRequest),
}

pub(crate) enum EvidenceEvent {
    /// News of a watched object, or of the watch on it.
    Watched(WorkloadEvent),
    /// It comes once for each listing: every object has been seen, or there is no seeing them.
    Listed,
    /// Its objects can't be listed.
    Unseen(Listing, FetchError),
    /// Its objects were unseen, and have now been listed.
    Recovered(Listing),
    /// Changes to its objects will be missed from now on.
    Ended(Listing, Error),
    Log(LogRequest, Result<String, Error>),
}
