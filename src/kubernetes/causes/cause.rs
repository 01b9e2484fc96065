//! One reason why a workload is held up, or why attempts of it ended.

use std::time::SystemTime;

use jiff::Timestamp;

use crate::text::abridged;

/// What a cause does to a workload. It goes with the cause, also once the workload has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[derive(serde::Deserialize, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Outlook {
    /// It holds the workload up, and usually needs a person.
    Stuck,
    /// It holds the workload up by design, or is slow and may still end.
    Waiting,
    /// It ended an attempt.
    Ended,
}

impl Outlook {
    pub(crate) const ALL: [Self; 3] = [Self::Stuck, Self::Waiting, Self::Ended];

    /// Its name in a rule file and in JSON, such as `stuck`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What one rule found in a workload's Pods or other objects, for one container and exit code.
///
/// It serialises as in `jobcond why -o json`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    #[serde(rename = "cause")]
    pub(super) name: String,
    pub(super) outlook: Outlook,
    pub(super) message: Option<String>,
    pub(super) count: usize,
    pub(super) pods: Vec<String>,
    pub(super) container: Option<String>,
    pub(super) exit_code: Option<i64>,
    pub(super) since: Option<Timestamp>,
    pub(super) limit: Option<String>,
    #[serde(rename = "hopeless")]
    pub(super) is_hopeless: bool,
    #[serde(skip)]
    pub(crate) is_fallback: bool,
    #[serde(skip)]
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
    /// A hold-up by design, that is in no Pod.
    pub(crate) fn waiting(name: &str, message: String) -> Self {
        Self {
            name: name.to_owned(),
            outlook: Outlook::Waiting,
            message: Some(message),
            count: 0,
            pods: Vec::new(),
            container: None,
            exit_code: None,
            since: None,
            limit: None,
            is_hopeless: false,
            is_fallback: false,
            failed_run: None,
        }
    }

    /// Keeps the names of its first Pods, and the start of its message. Its count stays.
    pub(crate) fn abridge(&mut self, pods: usize, characters: usize) {
        self.pods.truncate(pods);
        let message = self.message.as_deref();
        self.message = message.map(|it| abridged(it, characters).into_owned());
    }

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

    /// Whether it is given only for want of a better one, and so may give way although nothing has cleared.
    pub fn is_fallback(&self) -> bool {
        self.is_fallback
    }

    /// The words of Kubernetes or the container. If the Pods differ, those that most of them have.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// How many Pods share it. It is 0 for a cause that isn't in a Pod, such as a quota.
    pub fn count(&self) -> usize {
        self.count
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
