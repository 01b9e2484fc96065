//! What a watch tells the command that waits.

use jobcond::Error;

/// News of the watched objects.
pub(crate) enum Update {
    /// The checked JSON of an object, with its `apiVersion` and `kind`.
    Seen(Vec<u8>),
    /// The last that was seen of an object that is gone, and how it went, as in "was deleted".
    Gone { json: Vec<u8>, fate: &'static str },
    /// Every object has been seen once.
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
