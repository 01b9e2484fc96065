//! What a report says of one cause.

use serde::Serialize;

use crate::document::index_set::IndexSet;
use crate::kubernetes::causes::FailedRun;

/// What a cause has done to its indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Effect {
    /// It ended the last attempt of indexes that have failed.
    Failed,
    /// It ended an attempt of indexes that the Job's end has stopped. It may be why the Job ended.
    Stopped,
    /// It ended an attempt of indexes that are unfinished.
    Retrying,
    /// It keeps indexes from running now.
    HeldUp,
}

/// The indexes that share a [cause](crate::causes), an exit code and an effect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct IndexCause {
    /// Such as `OutOfMemory`. `None` if no rule explains the failure, or its Pod is gone.
    pub cause: Option<String>,
    /// What it has done.
    pub effect: Effect,
    /// What the container exited with.
    pub exit_code: Option<i64>,
    /// It is empty if the whole Job is held up, and only the Pods could tell which indexes wait.
    pub indexes: IndexSet,
    /// The words of Kubernetes or the container, for the first of the indexes.
    pub message: Option<String>,
    #[serde(skip)]
    pub(super) failed_run: Option<(FailedRun, String)>,
}

impl IndexCause {
    /// The run whose log may say more, and its container's name. It is that of the first index in which one exited.
    pub fn failed_run(&self) -> Option<(&FailedRun, &str)> {
        let (run, container) = self.failed_run.as_ref()?;
        Some((run, container))
    }
}
