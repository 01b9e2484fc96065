//! A verdict as the condition that Kueue or Katib would record for it.

use super::outcome::Verdict;
use crate::kubernetes::state::State;

/// An entry for `status.conditions`. The caller adds the times and `observedGeneration`, which
/// belong to the object that it is recorded on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// Serialised as `type`.
    #[serde(rename = "type")]
    pub type_: &'static str,
    /// Always `"True"`.
    pub status: &'static str,
    /// The reason, in the recording project's words.
    pub reason: String,
    /// The message, which may be empty.
    pub message: String,
}

/// The API server refuses a longer message in a condition.
const LONGEST_MESSAGE: usize = 32 * 1024;

impl Verdict<'_> {
    /// The `Finished` condition of Kueue's Workload, or `None` while the job is running.
    ///
    /// A message of more than 32,768 bytes is cut to fit and ends in ` ...`.
    pub fn kueue_condition(&self) -> Option<Condition> {
        const CUT: &str = " ...";
        if !self.is_finished() {
            return None;
        }
        let mut message = self.message().unwrap_or_default().to_owned();
        if message.len() > LONGEST_MESSAGE {
            message.truncate(message.floor_char_boundary(LONGEST_MESSAGE - CUT.len()));
            message += CUT;
        }
        Some(Condition {
            type_: "Finished",
            status: "True",
            reason: self.state.to_string(),
            message,
        })
    }

    /// The condition of Katib's Trial, given that a job that succeeded has reported its metric.
    pub fn katib_condition(&self) -> Condition {
        match self.state {
            State::Running => self.trial("Running", "TrialRunning", "Trial is running"),
            State::Succeeded => self.trial("Succeeded", "TrialSucceeded", "Trial has succeeded"),
            State::Failed => self.trial("Failed", "TrialFailed", "Trial has failed"),
        }
    }

    /// The condition of Katib's Trial when the objective metric is not available.
    pub fn katib_condition_without_metrics(&self) -> Condition {
        match self.state {
            State::Succeeded => self.trial(
                "MetricsUnavailable",
                "MetricsUnavailable",
                "Metrics are not available",
            ),
            State::Running | State::Failed => self.katib_condition(),
        }
    }

    fn trial(&self, type_: &'static str, reason: &str, message: &str) -> Condition {
        let reason = match self.reason() {
            Some(of_job) => format!("{reason}. Job reason: {of_job}"),
            None => reason.to_owned(),
        };
        let message = match self.message().filter(|_| self.is_finished()) {
            Some(of_job) => format!("{message}. Job message: {of_job}"),
            None => message.to_owned(),
        };
        Condition {
            type_,
            status: "True",
            reason,
            message,
        }
    }
}
