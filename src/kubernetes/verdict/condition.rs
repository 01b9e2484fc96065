//! A verdict as the condition that Kueue or Katib would record for it.

use super::{State, Verdict};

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
        let message = match self.message().unwrap_or_default() {
            long if long.len() > LONGEST_MESSAGE => [
                &long[..long.floor_char_boundary(LONGEST_MESSAGE - CUT.len())],
                CUT,
            ]
            .concat(),
            short => short.to_owned(),
        };
        self.is_finished().then(|| Condition {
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
            _ => self.katib_condition(),
        }
    }

    fn trial(&self, type_: &'static str, reason: &str, message: &str) -> Condition {
        let extend = |base: &str, label, job: Option<&str>| {
            job.map_or_else(
                || base.to_owned(),
                |job| format!("{base}. Job {label}: {job}"),
            )
        };
        let (reason, message) = (
            extend(reason, "reason", self.reason()),
            extend(message, "message", self.message()),
        );
        Condition {
            type_,
            status: "True",
            reason,
            message,
        }
    }
}
