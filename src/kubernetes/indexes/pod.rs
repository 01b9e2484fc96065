//! The parts of a Pod that bear on its index.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::read::{self, StatusCondition, or_default};
use crate::document::json::Document;
use crate::error::Result;
use crate::kubernetes::objects::fields::member;
use crate::kubernetes::objects::{self, Object};

const TRACKING_FINALIZER: &str = "batch.kubernetes.io/job-tracking";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Pod {
    #[serde(deserialize_with = "or_default")]
    pub(super) metadata: PodMetadata,
    #[serde(deserialize_with = "or_default")]
    pub(super) status: PodStatus,
    /// Where its whole text is kept, if it is.
    #[serde(skip)]
    pub(super) position_in_evidence: Option<crate::causes::ObjectId>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PodMetadata {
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
    owner_references: Vec<OwnerReference>,
    #[serde(deserialize_with = "or_default")]
    labels: JobLabels,
    #[serde(deserialize_with = "or_default")]
    annotations: IndexAnnotations,
}

#[derive(Debug, Deserialize)]
struct OwnerReference {
    kind: Option<String>,
    name: Option<String>,
    uid: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
struct JobLabels {
    #[serde(rename = "batch.kubernetes.io/controller-uid")]
    job_uid: Option<String>,
    #[serde(rename = "batch.kubernetes.io/job-name")]
    job_name: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct IndexAnnotations {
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
pub(super) struct PodStatus {
    #[serde(deserialize_with = "or_default")]
    pub(super) phase: PodPhase,
    pub(super) reason: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub(super) conditions: Vec<StatusCondition>,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
    #[serde(deserialize_with = "or_default")]
    init_container_statuses: Vec<ContainerStatus>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum PodPhase {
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
struct ContainerStatus {
    name: String,
    restart_count: u32,
    #[serde(deserialize_with = "or_default")]
    state: ContainerState,
}

#[derive(Debug, Default, Deserialize)]
struct ContainerState {
    terminated: Option<Termination>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Termination {
    exit_code: i32,
    reason: Option<String>,
    #[serde(deserialize_with = "read::time")]
    finished_at: Option<Timestamp>,
}

/// The Job that a Pod says it belongs to.
pub(super) struct OwningJob<'p> {
    pub(super) uid: Option<&'p str>,
    pub(super) name: Option<&'p str>,
    pub(super) namespace: Option<&'p str>,
}

/// A container that exited with a code other than 0.
#[derive(Clone, Copy)]
pub(super) struct FailedContainer<'p> {
    pub(super) name: &'p str,
    pub(super) exit_code: i32,
    pub(super) reason: Option<&'p str>,
}

/// Visits each of a List of Pods, an array of them, or one.
pub(super) fn each_in(
    document: &Document<'_>,
    mut visit: impl FnMut(&Object<'_>) -> Result<()>,
) -> Result<()> {
    for pod in objects::open(document) {
        let pod = pod?;
        // It would pass for a Pod with no fields.
        if !member(pod.document().as_bytes(), "items").is_empty() {
            return Err(read::bad_input(
                "the Pod list has no `kind`, or its `items` are not an array",
            ));
        }
        visit(&pod)?;
    }
    Ok(())
}

impl Pod {
    pub(super) fn read(document: &Document<'_>) -> Result<Self> {
        read::object(document.as_bytes(), "Pod")
    }

    /// By its owner reference or, if it was orphaned, by its labels.
    pub(super) fn owner(&self) -> OwningJob<'_> {
        let metadata = &self.metadata;
        let mut owners = metadata.owner_references.iter();
        let (uid, name) = match owners.find(|owner| owner.kind.as_deref() == Some("Job")) {
            Some(owner) => (&owner.uid, &owner.name),
            None => (&metadata.labels.job_uid, &metadata.labels.job_name),
        };
        OwningJob {
            uid: uid.as_deref(),
            name: name.as_deref(),
            namespace: metadata.namespace.as_deref(),
        }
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
        let had_finished = matches!(self.status.phase, PodPhase::Succeeded | PodPhase::Failed)
            && match self.containers_finished_at() {
                Some(finished_at) if finished_at != deleted_at => finished_at < deleted_at,
                _ => !had_grace,
            };
        if had_finished { None } else { Some(deleted_at) }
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

    /// When the last container ended, once all the main ones have.
    fn containers_finished_at(&self) -> Option<Timestamp> {
        let mut main_containers = self.status.container_statuses.iter();
        if main_containers.any(|container| container.state.terminated.is_none()) {
            return None;
        }
        self.containers()
            .filter_map(|container| container.state.terminated.as_ref()?.finished_at)
            .max()
    }

    fn containers(&self) -> impl Iterator<Item = &ContainerStatus> {
        self.status
            .container_statuses
            .iter()
            .chain(&self.status.init_container_statuses)
    }

    /// The restarts of all its containers.
    pub(super) fn restarts(&self) -> u32 {
        self.containers()
            .map(|container| container.restart_count)
            .fold(0, u32::saturating_add)
    }

    /// In the order that `podFailurePolicy` rules look at them.
    pub(super) fn failed_containers(&self) -> impl Iterator<Item = FailedContainer<'_>> {
        self.containers().filter_map(|container| {
            let termination = container.state.terminated.as_ref()?;
            (termination.exit_code != 0).then_some(FailedContainer {
                name: &container.name,
                exit_code: termination.exit_code,
                reason: termination.reason.as_deref(),
            })
        })
    }

    /// The condition that an eviction or a preemption leaves.
    pub(super) fn disruption(&self) -> Option<&StatusCondition> {
        read::condition(&self.status.conditions, "DisruptionTarget", "True")
    }
}
