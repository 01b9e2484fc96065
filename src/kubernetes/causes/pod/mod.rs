//! A Pod, its containers, their exits and its times, as both the causes and the index report see them.

mod container;
mod findings;

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Deserialize;

use super::evidence::record::Record;
use crate::error::Error;
use crate::kubernetes::typed::{self, Conditions, StatusCondition, or_default};
use container::ContainerStatus;
pub(crate) use container::Exit;
pub(super) use container::TERMINATED;
pub(super) use findings::findings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
pub(crate) enum Phase {
    #[default]
    Pending,
    Running,
    /// Its node is silent.
    Unknown,
    Succeeded,
    Failed,
}

impl Phase {
    /// `None` if the object is no Pod, or states no phase.
    pub(crate) fn of(record: &Record) -> Option<Self> {
        *record.memo.phase.get_or_init(|| {
            let phase = record.is_pod().then(|| record.at(&["status", "phase"]))?;
            Self::deserialize(&mut serde_json::Deserializer::from_slice(phase)).ok()
        })
    }
}

pub(super) fn has_failed(record: &Record) -> bool {
    Phase::of(record) == Some(Phase::Failed)
}

/// By its latest version, which for a deleted Pod may be later than the record's text.
pub(super) fn has_ended(record: &Record) -> bool {
    let latest = record.latest.as_ref().map(|pod| pod.status.phase);
    matches!(
        latest.or_else(|| Phase::of(record)),
        Some(Phase::Succeeded | Phase::Failed)
    )
}

/// One version of a Pod. It is small, and can be kept without the Pod's text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Pod {
    #[serde(deserialize_with = "or_default")]
    metadata: PodMetadata,
    #[serde(deserialize_with = "or_default")]
    pub(crate) status: PodStatus,
    /// When its deletion began.
    #[serde(skip)]
    pub(crate) deletion: Option<Timestamp>,
    /// Whether a watch has seen it go.
    #[serde(skip)]
    pub(crate) is_gone: bool,
    /// If a field is malformed, none is read. Causes are still found in its text, but it can't be counted.
    #[serde(skip)]
    pub(crate) flaw: Option<Error>,
    /// The most that it takes in memory, roughly.
    #[serde(skip)]
    pub(super) bytes: usize,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodMetadata {
    /// The record has the times. They are here to be checked.
    #[serde(deserialize_with = "typed::time")]
    creation_timestamp: Option<Timestamp>,
    #[serde(deserialize_with = "typed::time")]
    deletion_timestamp: Option<Timestamp>,
    deletion_grace_period_seconds: Option<u32>,
    finalizers: Option<Vec<String>>,
    #[serde(deserialize_with = "or_default")]
    annotations: IndexAnnotations,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct IndexAnnotations {
    #[serde(rename = "batch.kubernetes.io/job-completion-index")]
    #[serde(deserialize_with = "typed::parsed")]
    index: Option<u32>,
    #[serde(rename = "batch.kubernetes.io/job-index-failure-count")]
    #[serde(deserialize_with = "typed::parsed")]
    failures: Option<u32>,
    #[serde(rename = "batch.kubernetes.io/job-index-ignored-failure-count")]
    #[serde(deserialize_with = "typed::parsed")]
    ignored_failures: Option<u32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PodStatus {
    #[serde(deserialize_with = "or_default")]
    pub(crate) phase: Phase,
    /// Why the kubelet ended it.
    pub(crate) reason: Option<String>,
    pub(crate) conditions: Conditions,
    #[serde(deserialize_with = "or_default")]
    container_statuses: Vec<ContainerStatus>,
    #[serde(deserialize_with = "or_default")]
    init_container_statuses: Vec<ContainerStatus>,
}

impl Pod {
    /// The latest version that the evidence has seen.
    pub(crate) fn latest(record: &Record) -> Cow<'_, Self> {
        match &record.latest {
            Some(pod) => Cow::Borrowed(pod),
            None => Cow::Owned(Self::read(record)),
        }
    }

    /// The version that the record's text is of.
    pub(super) fn read(record: &Record) -> Self {
        let pod = typed::read(&record.json, "Pod").unwrap_or_else(|error| Self {
            flaw: Some(error),
            ..Self::default()
        });
        Self {
            deletion: record.deletion,
            is_gone: record.is_gone,
            bytes: record.json.len(),
            ..pod
        }
    }

    pub(crate) fn index(&self) -> Option<u32> {
        self.metadata.annotations.index
    }

    /// The counted failures of its index before it. Only a Job with a per-index limit records them.
    pub(crate) fn earlier_failures(&self) -> u32 {
        self.metadata.annotations.failures.unwrap_or(0)
    }

    pub(crate) fn earlier_ignored_failures(&self) -> u32 {
        self.metadata.annotations.ignored_failures.unwrap_or(0)
    }

    pub(crate) fn earlier_attempts(&self) -> u32 {
        self.earlier_failures()
            .saturating_add(self.earlier_ignored_failures())
    }

    /// Whether the Job controller has yet to account for it.
    pub(crate) fn is_tracked(&self) -> bool {
        let mut finalizers = self.metadata.finalizers.iter().flatten();
        finalizers.any(|it| it == "batch.kubernetes.io/job-tracking")
    }

    /// The condition that an eviction or a preemption leaves.
    pub(crate) fn disruption(&self) -> Option<&StatusCondition> {
        self.status.conditions.find("DisruptionTarget", "True")
    }

    /// In the order that a `podFailurePolicy` tries them.
    fn containers(&self) -> impl Iterator<Item = &ContainerStatus> {
        let main = self.status.container_statuses.iter();
        main.chain(&self.status.init_container_statuses)
    }

    /// The restarts of all its containers.
    pub(crate) fn restarts(&self) -> u32 {
        let counts = self.containers().map(|container| container.restart_count);
        counts.fold(0, u32::saturating_add)
    }

    /// Those of the containers' current runs, each with its container's name.
    pub(crate) fn exits(&self) -> impl Iterator<Item = (&str, &Exit)> {
        self.containers()
            .filter_map(|it| Some((&*it.name, it.state.terminated.as_ref()?)))
    }

    /// The exit with an error that the others may have followed from.
    pub(crate) fn first_failed_exit(&self) -> Option<(&str, &Exit)> {
        let failed = self.exits().filter(|(_, exit)| exit.code != 0);
        failed.min_by_key(|(_, exit)| exit.blame_order())
    }

    pub(super) fn last_exit(&self) -> Option<Timestamp> {
        self.exits().filter_map(|(_, exit)| exit.finished).max()
    }

    /// The last exit, once all the main containers have exited.
    pub(crate) fn containers_finished_at(&self) -> Option<Timestamp> {
        let mut main = self.status.container_statuses.iter();
        let have_exited = main.all(|container| container.state.terminated.is_some());
        self.last_exit().filter(|_| have_exited)
    }

    /// When it was deleted, if that happened before it had finished.
    pub(crate) fn interrupted_at(&self) -> Option<Timestamp> {
        let deletion = self.deletion?;
        let has_finished = matches!(self.status.phase, Phase::Succeeded | Phase::Failed);
        let was_cut_short = self
            .exits()
            .any(|(_, exit)| exit.finished.is_some() && exit.is_due_to(deletion));
        // Where the times don't tell, the grace period does, as a finished Pod gets none.
        let had_grace = self.metadata.deletion_grace_period_seconds > Some(0);
        let had_exited = self.last_exit().is_some_and(|exit| exit < deletion);
        let had_finished = has_finished && !was_cut_short && (had_exited || !had_grace);
        (!had_finished).then_some(deletion)
    }
}
