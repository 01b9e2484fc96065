//! A container, and how a run of it ended.

use jiff::Timestamp;
use serde::Deserialize;

use crate::kubernetes::typed::{self, or_default};

/// What a process exits with when it is sent SIGTERM, and SIGKILL.
pub(crate) const TERMINATED: i64 = 143;
const KILLED: i64 = 137;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ContainerStatus {
    pub(super) name: String,
    pub(super) restart_count: u32,
    #[serde(deserialize_with = "or_default")]
    pub(super) state: ContainerState,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct ContainerState {
    pub(super) terminated: Option<Exit>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Exit {
    #[serde(rename = "exitCode")]
    pub(crate) code: i32,
    pub(crate) reason: Option<String>,
    #[serde(rename = "finishedAt", deserialize_with = "typed::time")]
    pub(super) finished: Option<Timestamp>,
}

/// Of the endings in one Pod the least is to blame, as the other containers often follow the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlameOrder {
    /// An ending without a time comes last.
    pub(super) time: Timestamp,
    /// Within one second, a container that was stopped, as a sidecar is, came after what it waited for.
    pub(super) was_stopped: bool,
    /// Then the more particular ending is likelier to have set off the rest.
    pub(super) generality: usize,
}

impl Exit {
    /// Whether the deletion of its Pod caused it. Times are in whole seconds, and in a tie the code tells.
    pub(super) fn is_due_to(&self, deletion: Timestamp) -> bool {
        let was_terminated = i64::from(self.code) == TERMINATED;
        self.finished
            .is_none_or(|finished| finished > deletion || (finished == deletion && was_terminated))
    }

    /// Whether it is what stopping a container gives.
    pub(super) fn looks_stopped(&self) -> bool {
        matches!(self.code.into(), TERMINATED | KILLED) && !self.is_out_of_memory()
    }

    pub(super) fn blame_order(&self) -> BlameOrder {
        BlameOrder {
            time: self.finished.unwrap_or(Timestamp::MAX),
            was_stopped: self.looks_stopped(),
            generality: usize::from(!self.is_out_of_memory()),
        }
    }

    fn is_out_of_memory(&self) -> bool {
        self.reason.as_deref() == Some("OOMKilled")
    }
}
