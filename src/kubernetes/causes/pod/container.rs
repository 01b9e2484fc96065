//! A container, and how a run of it ended.

use jiff::Timestamp;

use super::flaw::FirstFlaw;

/// What a process exits with when it is sent SIGTERM, and SIGKILL.
pub(crate) const TERMINATED: i64 = 143;
const KILLED: i64 = 137;

#[derive(Clone, Debug)]
pub(super) struct Container {
    pub(super) is_init: bool,
    pub(super) restarts: u32,
    /// Of its current run.
    pub(super) exit: Option<Exit>,
}

impl Container {
    pub(super) fn read(status: &[u8], is_init: bool, flaw: &mut FirstFlaw) -> Self {
        Self {
            is_init,
            restarts: flaw.number(status, "restartCount").unwrap_or(0),
            exit: Exit::read(status, "state", flaw).map(|(exit, _)| exit),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Exit {
    pub(crate) container: Box<str>,
    pub(crate) code: i32,
    pub(crate) reason: Option<Box<str>>,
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
    /// The exit in a container's `state` or `lastState`, and its text.
    pub(super) fn read<'j>(
        status: &'j [u8],
        state: &str,
        flaw: &mut FirstFlaw,
    ) -> Option<(Self, &'j [u8])> {
        let state = flaw.object(status, state);
        let json = flaw.object(state, "terminated");
        if json.is_empty() {
            return None;
        }
        let exit = Self {
            container: flaw.text(status, "name").unwrap_or_default(),
            code: flaw.number(json, "exitCode").unwrap_or(0),
            reason: flaw.text(json, "reason"),
            finished: flaw.time(json, "finishedAt"),
        };
        Some((exit, json))
    }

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
