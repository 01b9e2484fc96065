//! The error for all that goes wrong on the way to a cluster's objects.

use jobcond::{Error, ErrorKind};

pub(super) fn cluster_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Cluster, message)
}
