//! What one rule found in one container, Pod or object.

use jiff::Timestamp;

use super::cause::Outlook;
use super::rules::rule::CauseRule;

pub(super) struct Finding<'r> {
    pub(super) rule: &'r CauseRule,
    /// The rule's position in its set.
    pub(super) rank: usize,
    /// Whether it rests only on what is usual in a status, so that any other cause says more.
    pub(super) is_by_convention: bool,
    /// Whether its rule is for some kinds only.
    pub(super) is_of_kind: bool,
    pub(super) message: Option<String>,
    pub(super) since: Option<Timestamp>,
    pub(super) exit_code: Option<i64>,
    pub(super) limit: Option<String>,
    /// `None` if it is in the whole Pod or object.
    pub(super) container: Option<FoundIn>,
}

/// The container of a finding.
#[derive(Clone, Debug)]
pub(super) struct FoundIn {
    pub(super) name: String,
    pub(super) exit: Option<WhichRun>,
    /// Whether that exit is what stopping a container gives.
    pub(super) was_stopped: bool,
    pub(super) restarts: u32,
}

/// Which run of a container an exit is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WhichRun {
    Current,
    Previous,
}

impl Finding<'_> {
    pub(super) fn is_ending(&self) -> bool {
        self.rule.outlook == Outlook::Ended
    }

    pub(super) fn container_name(&self) -> Option<&str> {
        self.container.as_ref().map(|container| &*container.name)
    }
}
