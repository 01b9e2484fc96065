//! Verdicts: is the job running, did it succeed or fail, and why?

mod condition;
mod rule;
#[cfg(feature = "yaml")]
pub(crate) mod rule_file;
mod rule_set;

use std::borrow::Cow;

pub use super::state::State;
pub use condition::Condition;
pub(crate) use rule::Part;
pub use rule::{Rule, RuleBuilder};
pub use rule_set::RuleSet;
pub(crate) use rule_set::{api_group, qualified_kind};

/// A job's state, with the reason and message of a final one.
///
/// The texts borrow from the document unless they hold escapes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Verdict<'d> {
    state: State,
    reason: Option<Cow<'d, str>>,
    message: Option<Cow<'d, str>>,
}

impl Verdict<'_> {
    /// Running, Succeeded or Failed.
    pub fn state(&self) -> State {
        self.state
    }

    /// Whether the state is Succeeded or Failed.
    pub fn is_finished(&self) -> bool {
        self.state != State::Running
    }

    /// The job's short name for its outcome. Never empty, and `None` while it is running.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The job's sentence about its outcome. Never empty, and `None` while it is running.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// The same verdict, no longer borrowing the document.
    pub fn into_owned(self) -> Verdict<'static> {
        self.map_texts(|text| Cow::Owned(text.into_owned()))
    }
}

impl<'d> Verdict<'d> {
    fn map_texts<'t>(self, map: impl Fn(Cow<'d, str>) -> Cow<'t, str>) -> Verdict<'t> {
        Verdict {
            state: self.state,
            reason: self.reason.map(&map),
            message: self.message.map(&map),
        }
    }
}
