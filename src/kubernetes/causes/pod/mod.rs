//! A Pod, its containers, their exits and its times, as both the causes and the index report see them.

mod container;
mod findings;
mod flaw;

use std::borrow::Cow;

use jiff::Timestamp;

use super::evidence::record::Record;
use crate::error::Error;
use crate::kubernetes::objects::fields::{first_value, text};
use container::Container;
pub(crate) use container::Exit;
pub(super) use container::TERMINATED;
pub(super) use findings::findings;
use flaw::FirstFlaw;

const TRACKING_FINALIZER: &str = "batch.kubernetes.io/job-tracking";
const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";
const FAILURE_COUNT: &str = "batch.kubernetes.io/job-index-failure-count";
const IGNORED_FAILURE_COUNT: &str = "batch.kubernetes.io/job-index-ignored-failure-count";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Pending,
    Running,
    /// Its node is silent.
    Unknown,
    Succeeded,
    Failed,
}

impl Phase {
    /// `None` if the object is no Pod, or states no phase.
    pub(super) fn of(record: &Record) -> Option<Self> {
        if !record.is_pod() {
            return None;
        }
        Self::named(&text(record.at(&["status", "phase"]))?)
    }

    fn named(name: &str) -> Option<Self> {
        match name {
            "Pending" => Some(Self::Pending),
            "Running" => Some(Self::Running),
            "Unknown" => Some(Self::Unknown),
            "Succeeded" => Some(Self::Succeeded),
            "Failed" => Some(Self::Failed),
            _ => None,
        }
    }
}

pub(super) fn has_failed(record: &Record) -> bool {
    Phase::of(record) == Some(Phase::Failed)
}

#[derive(Clone, Debug)]
pub(crate) struct PodCondition {
    type_: Box<str>,
    status: Box<str>,
    pub(crate) reason: Option<Box<str>>,
    pub(crate) since: Option<Timestamp>,
}

/// One version of a Pod. It is small, and can be kept without the Pod's text.
#[derive(Clone, Debug)]
pub(crate) struct Pod {
    pub(crate) phase: Phase,
    /// Why the kubelet ended it.
    pub(crate) reason: Option<Box<str>>,
    conditions: Vec<PodCondition>,
    /// The main containers and then the init containers, as a `podFailurePolicy` tries them.
    containers: Vec<Container>,
    /// When its deletion began.
    pub(crate) deletion: Option<Timestamp>,
    had_grace: bool,
    /// Whether a watch has seen it go.
    pub(crate) is_gone: bool,
    /// Whether the Job controller has yet to account for it.
    pub(crate) is_tracked: bool,
    pub(crate) index: Option<u32>,
    /// The counted failures of its index before it. Only a Job with a per-index limit records them.
    pub(crate) earlier_failures: u32,
    pub(crate) earlier_ignored_failures: u32,
    /// About the first malformed field. Such fields are taken as absent.
    pub(crate) flaw: Option<Box<Error>>,
    /// About what it takes in memory.
    pub(super) bytes: usize,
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
        let mut flaw = FirstFlaw::default();
        let metadata = flaw.object(&record.json, "metadata");
        let annotations = flaw.object(metadata, "annotations");
        let status = flaw.object(&record.json, "status");
        // The record has their values.
        flaw.time(metadata, "creationTimestamp");
        flaw.time(metadata, "deletionTimestamp");

        let mut containers = Vec::new();
        for (key, is_init) in [
            ("containerStatuses", false),
            ("initContainerStatuses", true),
        ] {
            for json in flaw.elements(status, key) {
                containers.push(Container::read(json, is_init, &mut flaw));
            }
        }
        let conditions = flaw.elements(status, "conditions");
        let conditions = conditions.map(|json| PodCondition {
            type_: flaw.text(json, "type").unwrap_or_default(),
            status: flaw.text(json, "status").unwrap_or_default(),
            reason: flaw.text(json, "reason"),
            since: flaw.time(json, "lastTransitionTime"),
        });
        let conditions = conditions.collect();
        let phase = flaw.member(status, "phase", "a phase", |it| Phase::named(&text(it)?));
        let grace: Option<u32> = flaw.number(metadata, "deletionGracePeriodSeconds");
        let mut finalizers = flaw.elements(metadata, "finalizers").filter_map(text);
        Self {
            phase: phase.unwrap_or(Phase::Pending),
            reason: flaw.text(status, "reason"),
            conditions,
            containers,
            deletion: record.deletion,
            had_grace: grace > Some(0),
            is_gone: record.is_gone,
            is_tracked: finalizers.any(|finalizer| finalizer == TRACKING_FINALIZER),
            index: flaw.numeral(annotations, COMPLETION_INDEX),
            earlier_failures: flaw.numeral(annotations, FAILURE_COUNT).unwrap_or(0),
            earlier_ignored_failures: flaw
                .numeral(annotations, IGNORED_FAILURE_COUNT)
                .unwrap_or(0),
            flaw: flaw.into_error().map(Box::new),
            bytes: size_of::<Self>() + first_value(status).len(),
        }
    }

    /// The first condition with this type and status.
    pub(crate) fn condition(&self, type_: &str, status: &str) -> Option<&PodCondition> {
        let mut all = self.conditions.iter();
        all.find(|it| *it.type_ == *type_ && *it.status == *status)
    }

    /// The condition that an eviction or a preemption leaves.
    pub(crate) fn disruption(&self) -> Option<&PodCondition> {
        self.condition("DisruptionTarget", "True")
    }

    pub(crate) fn earlier_attempts(&self) -> u32 {
        self.earlier_failures
            .saturating_add(self.earlier_ignored_failures)
    }

    /// The restarts of all its containers.
    pub(crate) fn restarts(&self) -> u32 {
        let counts = self.containers.iter().map(|container| container.restarts);
        counts.fold(0, u32::saturating_add)
    }

    /// Those of the containers that are not running again, or waiting to.
    fn exits(&self) -> impl Iterator<Item = &Exit> {
        self.containers.iter().filter_map(|it| it.exit.as_ref())
    }

    /// Those with a code other than 0.
    pub(crate) fn failed_exits(&self) -> impl Iterator<Item = &Exit> {
        self.exits().filter(|exit| exit.code != 0)
    }

    /// The failed exit that the others may have followed from.
    pub(crate) fn first_failed_exit(&self) -> Option<&Exit> {
        self.failed_exits().min_by_key(|exit| exit.blame_order())
    }

    pub(super) fn last_exit(&self) -> Option<Timestamp> {
        self.exits().filter_map(|exit| exit.finished).max()
    }

    /// The last exit, once all the main containers have exited.
    pub(crate) fn containers_finished_at(&self) -> Option<Timestamp> {
        let mut main = self.containers.iter().filter(|it| !it.is_init);
        let have_exited = main.all(|container| container.exit.is_some());
        self.last_exit().filter(|_| have_exited)
    }

    /// When it was deleted, if that happened before it had finished.
    pub(crate) fn interrupted_at(&self) -> Option<Timestamp> {
        let deletion = self.deletion?;
        let has_finished = matches!(self.phase, Phase::Succeeded | Phase::Failed);
        let mut dated = self.exits().filter(|exit| exit.finished.is_some());
        let was_cut_short = dated.any(|exit| exit.is_due_to(deletion));
        // Where the times don't tell, the grace period does, as a finished Pod gets none.
        let had_exited = self.last_exit().is_some_and(|exit| exit < deletion);
        let had_finished = has_finished && !was_cut_short && (had_exited || !self.had_grace);
        (!had_finished).then_some(deletion)
    }
}
