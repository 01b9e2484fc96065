//! Which log is wanted.

/// The last lines of one run of a container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LogRequest {
    pub(crate) namespace: String,
    pub(crate) pod: String,
    pub(crate) container: String,
    pub(crate) is_previous: bool,
    /// It tells the runs of a container apart.
    pub(crate) restarts: u32,
    pub(crate) lines: u16,
}
