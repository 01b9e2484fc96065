//! One reason why a workload is held up, or why attempts of it ended.

use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use jiff::Timestamp;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// What a cause does to a workload. It goes with the cause, also once the workload has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outlook {
    /// It holds the workload up, and usually needs a person.
    Stuck,
    /// It holds the workload up by design.
    Waiting,
    /// It ended an attempt.
    Ended,
}

impl Outlook {
    pub(crate) const ALL: [Self; 3] = [Self::Stuck, Self::Waiting, Self::Ended];

    /// Its name in a rule file and in JSON, such as `stuck`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::Waiting => "waiting",
            Self::Ended => "ended",
        }
    }
}

impl fmt::Display for Outlook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What one rule found in a workload's Pods or other objects, for one container and exit code.
///
/// It serialises as in `jobcond why -o json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub(super) name: Arc<str>,
    pub(super) outlook: Outlook,
    pub(super) is_hopeless: bool,
    pub(super) message: Option<String>,
    pub(super) pods: Vec<String>,
    pub(super) container: Option<String>,
    pub(super) exit_code: Option<i64>,
    pub(super) since: Option<Timestamp>,
    pub(super) limit: Option<String>,
    pub(super) failed_run: Option<FailedRun>,
}

/// The latest run of a container that exited for a cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FailedRun {
    /// The namespace of its Pod.
    pub namespace: String,
    /// The name of its Pod.
    pub pod: String,
    /// Whether the container has been restarted or waits for that, so that this is its previous run.
    pub is_previous: bool,
    /// How often the container has been restarted.
    pub restarts: u32,
}

impl Cause {
    /// The name of its rule, such as `OutOfMemory`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it holds the workload up, or ended an attempt.
    pub fn outlook(&self) -> Outlook {
        self.outlook
    }

    /// Whether no amount of waiting will clear it, as with a malformed image name.
    pub fn is_hopeless(&self) -> bool {
        self.is_hopeless
    }

    /// The words of Kubernetes or the container. If the Pods differ, those that most of them have.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// How many Pods share it. It is 0 for a cause that isn't in a Pod, such as a quota.
    pub fn count(&self) -> usize {
        self.pods.len()
    }

    /// The names of the Pods that share it, sorted.
    pub fn pods(&self) -> &[String] {
        &self.pods
    }

    /// The name of the container that it is in.
    pub fn container(&self) -> Option<&str> {
        self.container.as_deref()
    }

    /// What the container exited with.
    pub fn exit_code(&self) -> Option<i64> {
        self.exit_code
    }

    /// When it began, in the first Pod that had it.
    pub fn since(&self) -> Option<SystemTime> {
        self.since.and_then(|time| time.try_into().ok())
    }

    /// The limit that was hit, such as `256Mi` or `600s`.
    pub fn limit(&self) -> Option<&str> {
        self.limit.as_deref()
    }

    /// The run of its [container](Self::container) whose log may say more, if one exited.
    pub fn failed_run(&self) -> Option<&FailedRun> {
        self.failed_run.as_ref()
    }
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cause = serializer.serialize_struct("Cause", 10)?;
        cause.serialize_field("cause", self.name())?;
        cause.serialize_field("outlook", &self.outlook)?;
        cause.serialize_field("message", &self.message)?;
        cause.serialize_field("count", &self.count())?;
        cause.serialize_field("pods", &self.pods)?;
        cause.serialize_field("container", &self.container)?;
        cause.serialize_field("exitCode", &self.exit_code)?;
        cause.serialize_field("since", &self.since.map(|time| time.to_string()))?;
        cause.serialize_field("limit", &self.limit)?;
        cause.serialize_field("hopeless", &self.is_hopeless)?;
        cause.end()
    }
}
