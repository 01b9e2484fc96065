//! What one look at a cluster gives.

use jobcond::Error;

#[derive(Default)]
pub(crate) struct Fetched {
    /// The checked JSON of each, with its `apiVersion` and `kind`, in the order of the targets.
    pub(crate) objects: Vec<Vec<u8>>,
    pub(crate) errors: Vec<FetchError>,
}

/// Why a target gave no objects. It hides those of no other target.
pub(crate) enum FetchError {
    NoSuchType(Error),
    NoSuchName(Error),
    /// There is no object at all, though some were asked for by their type or their labels.
    NoMatch(Error),
    /// The user may not list them.
    Forbidden(Error),
    Failed(Error),
}

impl FetchError {
    pub(crate) fn into_error(self) -> Error {
        match self {
            Self::NoSuchType(error)
            | Self::NoSuchName(error)
            | Self::NoMatch(error)
            | Self::Forbidden(error)
            | Self::Failed(error) => error,
        }
    }
}
