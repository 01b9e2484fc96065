//! Where an object came from.

use super::secrets::withhold_secrets;
use crate::error::Error;
use crate::kubernetes::objects::Object;
use crate::text::abridged;

/// What a host knows of where an object came from. The default suits an object from a cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// Starts each error about the object, as in `jobs.yaml:12`.
    pub place: Option<String>,
    /// People write YAML by hand, so a slip that changes its verdict is an error, and not a warning.
    pub is_yaml: bool,
    /// Reasons to think that this is only part of the object. Each becomes a warning.
    pub doubts: Vec<String>,
}

impl Provenance {
    /// The error with its place and the object's name before it, and its secrets withheld.
    #[cold]
    pub(crate) fn explain(&self, mut error: Error, object: &Object<'_>) -> Error {
        if let Some(name) = object.name() {
            let kind = abridged(object.kind().unwrap_or("object"), 60);
            error = error.with_context(&format!("{kind} {}", abridged(name, 253)));
        }
        if let Some(place) = &self.place {
            error = error.with_context(place);
        }
        error.map_message(|message| withhold_secrets(message).into_owned())
    }
}
