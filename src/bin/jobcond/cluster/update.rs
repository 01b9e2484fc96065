//! What a watch tells the command that waits.

use jobcond::Error;

/// News of the watched objects.
pub(crate) enum Update {
    /// The checked JSON of an object, with its `apiVersion` and `kind`.
    Seen(Vec<u8>),
    /// The last that was seen of an object that is gone.
    Gone { json: Vec<u8>, had_selector: bool },
    /// Every object has been seen once.
    Listed,
    /// The server can't be reached, for this reason. The watch goes on trying.
    Lost(String),
    /// A watch that was lost works again.
    Restored,
    /// The watch has ended.
    Failed(Error),
}
