//! A state, with Running told apart by what holds it up.

use crate::kubernetes::causes::{Cause, Outlook};
use crate::kubernetes::verdict::State;

/// Where a workload stands. The most pressing sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[derive(serde::Deserialize, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    /// Its verdict is Failed.
    Failed,
    /// Running, and held up by something that usually needs a person.
    Stuck,
    /// Running, and held up by design or by a step that is slow.
    Waiting,
    /// Running, with no hold-up found. One [may have been missed](super::Diagnosis::may_lack_causes).
    Running,
    /// Its verdict is Succeeded.
    Succeeded,
}

impl Standing {
    /// `causes` start with the most telling.
    pub(super) fn of(state: State, causes: &[Cause]) -> Self {
        match (state, causes.first().map(Cause::outlook)) {
            (State::Failed, _) => Self::Failed,
            (State::Succeeded, _) => Self::Succeeded,
            (State::Running, Some(Outlook::Stuck)) => Self::Stuck,
            (State::Running, Some(Outlook::Waiting)) => Self::Waiting,
            (State::Running, Some(Outlook::Ended) | None) => Self::Running,
        }
    }

    /// Its name in JSON, such as `stuck`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
