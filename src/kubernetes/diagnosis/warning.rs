//! Reasons to doubt a verdict, or that its causes are all there are.

use std::fmt;

use serde::{Serialize, Serializer};

use super::secrets::withhold_secrets;
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::{Rule, RuleSet, State, Verdict};
use crate::part::Part;
use crate::text::{abridged, printable};

/// A reason to doubt a verdict, or that its causes are all there are.
///
/// `Display` says it, without naming the object, and JSON has that text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A slip, such as a boolean `status`, decides the verdict on JSON, where it may be the kind's own way.
    Slip(String),
    /// Your conditions take the place of the built-in ones, by which the workload has ended otherwise.
    HiddenOutcome {
        /// The verdict of the built-in rule.
        hidden: Verdict<'static>,
        /// The state that yours gave.
        given: State,
    },
    /// One of [`Provenance::doubts`](super::Provenance::doubts).
    Doubt(String),
    /// The first error in looking for causes, such as a time that is none. The other causes were still found.
    CauseFailed(String),
    /// Why some of the evidence is missing, such as a List that was cut off.
    MissingEvidence(String),
}

impl Warning {
    /// Whether it says that a cause may be missed, and nothing of the verdict.
    pub fn is_about_causes(&self) -> bool {
        matches!(self, Self::CauseFailed(_) | Self::MissingEvidence(_))
    }

    /// If `rule`, which gave the state `given`, hides an ending that the built-in rule sees.
    pub(super) fn of_hidden_outcome(
        object: &Object<'_>,
        rule: &Rule,
        given: State,
    ) -> Option<Self> {
        // Failing a job that the built-in rule lets pass hides nothing.
        if given == State::Failed {
            return None;
        }
        let builtin = RuleSet::builtin();
        let builtin = builtin.get(object.group()?, object.kind()?)?;
        let keeps = |part| {
            let is_kept = |source| rule.sources(part).any(|kept| kept == source);
            builtin.sources(part).all(is_kept)
        };
        if keeps(Part::Success) && keeps(Part::Failure) {
            return None;
        }
        let hidden = builtin.verdict(object.document()).ok()?;
        (hidden.is_finished() && hidden.state() != given).then(|| Self::HiddenOutcome {
            hidden: hidden.without_secrets().into_owned(),
            given,
        })
    }

    fn text(&self) -> String {
        match self {
            Self::Slip(message) | Self::Doubt(message) => message.clone(),
            Self::CauseFailed(reason) | Self::MissingEvidence(reason) => causes_missed(reason),
            Self::HiddenOutcome { hidden, given } => {
                let state = hidden.state();
                let reason = hidden.reason().map(|reason| format!(" ({reason})"));
                let reason = reason.unwrap_or_default();
                format!("it has {state}{reason} by the built-in rule, but is {given} here")
            }
        }
    }
}

/// The same words in a diagnosis and in an index report.
pub(crate) fn causes_missed(reason: &str) -> String {
    let reason = withhold_secrets(reason);
    format!("a cause may be missed: {}", abridged(&reason, 500))
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.text()))
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}
