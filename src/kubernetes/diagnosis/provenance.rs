//! Where an object came from.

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
