//! Objects that arrive together: a document of a stream, or a cluster's first answer.

/// The batch that is being taken in.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    pub(super) number: u64,
    /// How many objects it has shown, repeats included.
    pub(super) sightings: usize,
    pub(super) distinct_objects: usize,
    /// For a batch that will come again, how many objects were tracked before it.
    pub(super) undo_to: Option<usize>,
}
