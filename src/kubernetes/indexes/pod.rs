//! The parts of a Pod that bear on its index.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::Job;
use super::read::{self, or_default};
use crate::document::json::{self, Document, JsonType, Scanner};
use crate::error::Result;

const TRACKING_FINALIZER: &str = "batch.kubernetes.io/job-tracking";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Pod {
    #[serde(deserialize_with = "or_default")]
    pub(super) metadata: Metadata,
    #[serde(deserialize_with = "or_default")]
    pub(super) status: Status,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Metadata {
    #[serde(deserialize_with = "or_default")]
    pub(super) name: String,
    namespace: Option<String>,
    #[serde(deserialize_with = "read::time")]
    pub(super) creation_timestamp: Option<Timestamp>,
    #[serde(deserialize_with = "read::time")]
    deletion_timestamp: Option<Timestamp>,
    #[serde(deserialize_with = "or_default")]
    deletion_grace_period_seconds: i64,
    #[serde(deserialize_with = "or_default")]
    finalizers: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    owner_references: Vec<Owner>,
    #[serde(deserialize_with = "or_default")]
    labels: Labels,
    #[serde(deserialize_with = "or_default")]
    annotations: Annotations,
}

#[derive(Debug, Deserialize)]
struct Owner {
    kind: Option<String>,
    name: Option<String>,
    uid: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
struct Labels {
    #[serde(rename = "batch.kubernetes.io/controller-uid")]
    job_uid: Option<String>,
    #[serde(rename = "batch.kubernetes.io/job-name")]
    job_name: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Annotations {
    #[serde(
        rename = "batch.kubernetes.io/job-completion-index",
        deserialize_with = "read::numeral"
    )]
    index: Option<u32>,
    #[serde(
        rename = "batch.kubernetes.io/job-index-failure-count",
        deserialize_with = "read::numeral"
    )]
    failures: Option<u32>,
    #[serde(rename = "batch.kubernetes.io/job-index-ignored-failure-count")]
    #[serde(deserialize_with = "read::numeral")]
    ignored_failures: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Status {
    #[serde(deserialize_with = "or_default")]
    pub(super) phase: Phase,
    pub(super) reason: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub(super) conditions: Vec<read::Condition>,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    init_container_statuses: Vec<Container>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum Phase {
    #[default]
    Pending,
    /// The controller counts a Pod on a silent node as active too.
    #[serde(alias = "Unknown")]
    Running,
    Succeeded,
    Failed,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Container {
    pub(super) name: String,
    pub(super) restart_count: u32,
    #[serde(deserialize_with = "or_default")]
    state: ContainerState,
}

#[derive(Debug, Default, Deserialize)]
struct ContainerState {
    terminated: Option<Termination>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Termination {
    pub(super) exit_code: i32,
    pub(super) reason: Option<String>,
    #[serde(deserialize_with = "read::time")]
    finished_at: Option<Timestamp>,
}

impl Pod {
    pub(crate) fn read(document: &Document<'_>) -> Result<Self> {
        read::object(document.json, "Pod")
    }

    /// Reads a List of Pods, an array of them, or one.
    pub(super) fn read_all(document: &Document<'_>) -> Result<Vec<Self>> {
        let json = &document.json[json::trimmed(document.json)];
        let items = match JsonType::at(json, 0) {
            JsonType::Array => Some(json),
            JsonType::Object => Scanner::new()
                .items(json)
                .find(|m| *m.name() == *b"items")
                .map(|m| m.value),
            _ => None,
        };
        match items.map(|items| (JsonType::at(items, 0), items)) {
            Some((JsonType::Array, items)) => Scanner::new()
                .items(items)
                .map(|item| read::object(item.value, "Pod"))
                .collect(),
            Some((JsonType::Null, _)) => Ok(Vec::new()),
            Some(_) => Err(read::bad_input(
                "the `items` of the Pod list are not an array",
            )),
            None => Ok(vec![Self::read(document)?]),
        }
    }

    /// The uid decides where both have one, as a name may be reused by a later Job.
    pub(super) fn belongs_to(&self, job: &Job) -> bool {
        let Metadata {
            owner_references,
            labels,
            namespace,
            ..
        } = &self.metadata;
        let (uid, name) = match owner_references
            .iter()
            .find(|owner| owner.kind.as_deref() == Some("Job"))
        {
            Some(owner) => (&owner.uid, &owner.name),
            None => (&labels.job_uid, &labels.job_name),
        };
        let agree =
            |ours: &Option<String>, its: &Option<String>| Some(ours.as_ref()? == its.as_ref()?);
        agree(uid, &job.metadata.uid).unwrap_or_else(|| {
            agree(name, &job.metadata.name) == Some(true)
                && agree(namespace, &job.metadata.namespace) != Some(false)
        })
    }

    pub(super) fn index(&self) -> Option<u32> {
        self.metadata.annotations.index
    }

    /// The counted failures of its index before it. Only a Job with a per-index limit records them.
    pub(super) fn earlier_failures(&self) -> u32 {
        self.metadata.annotations.failures.unwrap_or(0)
    }

    pub(super) fn earlier_ignored_failures(&self) -> u32 {
        self.metadata.annotations.ignored_failures.unwrap_or(0)
    }

    pub(super) fn earlier_attempts(&self) -> u32 {
        self.earlier_failures()
            .saturating_add(self.earlier_ignored_failures())
    }

    /// Whether the controller has yet to account for it.
    pub(super) fn is_tracked(&self) -> bool {
        self.metadata
            .finalizers
            .iter()
            .any(|finalizer| finalizer == TRACKING_FINALIZER)
    }

    /// When its deletion was asked for. The timestamp itself is the end of the grace period.
    fn deleted_at(&self) -> Option<Timestamp> {
        let grace = SignedDuration::from_secs(self.metadata.deletion_grace_period_seconds);
        self.metadata
            .deletion_timestamp
            .map(|deadline| deadline.checked_sub(grace).unwrap_or(deadline))
    }

    /// When it was deleted, if that happened before it had finished.
    pub(super) fn interrupted_at(&self) -> Option<Timestamp> {
        let deleted_at = self.deleted_at()?;
        // Times are in whole seconds. In a tie the grace period tells, as a finished Pod gets none.
        let had_grace = self.metadata.deletion_grace_period_seconds > 0;
        let had_finished = matches!(self.status.phase, Phase::Succeeded | Phase::Failed)
            && match self.containers_finished_at() {
                Some(finished_at) if finished_at != deleted_at => finished_at < deleted_at,
                _ => !had_grace,
            };
        (!had_finished).then_some(deleted_at)
    }

    /// The time that the controller measures a retry delay from.
    pub(super) fn finished_at(&self) -> Option<Timestamp> {
        let unready =
            || read::condition(&self.status.conditions, "Ready", "False")?.last_transition_time;
        self.containers_finished_at()
            .or_else(unready)
            .or_else(|| self.deleted_at())
            .or(self.metadata.creation_timestamp)
    }

    fn containers_finished_at(&self) -> Option<Timestamp> {
        let have_ended = self
            .status
            .container_statuses
            .iter()
            .all(|main| main.state.terminated.is_some());
        let ends = self
            .containers()
            .filter_map(|container| container.state.terminated.as_ref()?.finished_at);
        ends.max().filter(|_| have_ended)
    }

    pub(super) fn containers(&self) -> impl Iterator<Item = &Container> {
        self.status
            .container_statuses
            .iter()
            .chain(&self.status.init_container_statuses)
    }

    /// The containers that exited with a code other than 0, in the order that rules look at them.
    pub(super) fn errors(&self) -> impl Iterator<Item = (&Container, &Termination)> {
        self.containers()
            .filter_map(|container| Some((container, container.state.terminated.as_ref()?)))
            .filter(|(_, termination)| termination.exit_code != 0)
    }
}
