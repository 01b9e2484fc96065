//! The parts of a rule, by which errors, findings and explanations say what they are about.

use std::fmt;

/// One of the parts of a [`Rule`](crate::Rule).
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// Holds once the job has succeeded.
    Success,
    /// Holds once the job has failed.
    Failure,
    /// Gives a finished job's reason.
    Reason,
    /// Gives a finished job's message.
    Message,
}

impl Part {
    pub(crate) const ALL: [Self; 4] = [Self::Success, Self::Failure, Self::Reason, Self::Message];

    /// Its key in a rule file, such as `success`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Reason => "reason",
            Self::Message => "message",
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
