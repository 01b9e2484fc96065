//! The record of a kind.
//!
//! Paths are written with dots, `#` for an array's element and `*` for any member of a map.

use std::fmt;

use super::sample::Sample;
use super::stage::Stage;
use super::state_field::StateField;
use super::upstream::Upstream;
use crate::syntax::types::Types;

/// Kubeflow's counters, which are left out while they are zero.
pub(crate) const REPLICA_COUNTERS: &[&str] = &[
    "status.replicaStatuses.*.active",
    "status.replicaStatuses.*.succeeded",
    "status.replicaStatuses.*.failed",
];

/// What a kind lacks if it reports through conditions alone.
pub(super) const PHASE_AND_STATE: &[&str] = &["status.phase", "status.state"];

/// What a kind lacks if it reports through counters and flags alone.
pub(super) const PHASE_STATE_AND_CONDITIONS: &[&str] =
    &["status.phase", "status.state", "status.conditions"];

/// A kind of workload that has a built-in rule.
pub struct Kind {
    pub(super) api_version: &'static str,
    pub(super) name: &'static str,
    pub(super) note: &'static str,
    pub(super) source: Upstream,
    pub(crate) rule: BuiltinRule,
    /// Whether it keeps running, so that its verdict is on its latest rollout and may change again.
    pub(crate) is_rollout: bool,
    /// Whether its name means it when no group is given, although other groups have the name too.
    pub(crate) owns_bare_name: bool,
    /// An expression for a running object. If it gives a text, that is why it may never finish.
    pub(crate) hold_up: Option<&'static str>,
    /// The counters that show how far it has got, each with the words that follow its number.
    pub(crate) progress: &'static [(&'static str, &'static str)],
    /// The fields that say where a job stands.
    pub(crate) states: &'static [StateField],
    /// The paths and types of other fields, beyond those that all objects have.
    pub(crate) fields: &'static [(&'static str, Types)],
    /// Fields of other kinds that this one is known not to have.
    pub(crate) lacks: &'static [&'static str],
    /// Counters that are left out while they are zero.
    pub(crate) omitted_when_zero: &'static [&'static str],
    /// The keys of `status.replicaStatuses`.
    pub(crate) replica_types: &'static [&'static str],
    pub(super) katib_defaults: Option<KatibDefaults>,
    pub(super) pods: Pods,
    /// The members of `spec` as JSON text, for the samples that have none of their own.
    pub(super) usual_spec: &'static str,
    pub(super) life_cycle: &'static [Sample],
}

impl Kind {
    /// What a record doesn't state.
    pub(super) const BLANK: Self = Self {
        api_version: "",
        name: "",
        note: "",
        source: Upstream::controller("", "", &[]),
        rule: BuiltinRule::new("", ""),
        is_rollout: false,
        owns_bare_name: false,
        hold_up: None,
        progress: &[],
        states: &[],
        fields: &[],
        lacks: &[],
        omitted_when_zero: &[],
        replica_types: &[],
        katib_defaults: None,
        pods: Pods::Owned,
        usual_spec: "",
        life_cycle: &[],
    };

    /// The API group, such as `batch`. The core group is `""`.
    pub fn group(&self) -> &'static str {
        match self.api_version.split_once('/') {
            Some((group, _)) => group,
            None => "",
        }
    }

    /// The `kind` of its objects, such as `Job`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The `apiVersion` that the record describes, such as `batch/v1`. The rule applies to any version.
    pub fn api_version(&self) -> &'static str {
        self.api_version
    }

    /// What is worth knowing about its rule, as a line of Markdown.
    pub fn note(&self) -> &'static str {
        self.note
    }

    /// The source code that the record was read from.
    pub fn source(&self) -> &Upstream {
        &self.source
    }

    /// How the Pods of an object are found.
    pub fn pods(&self) -> Pods {
        self.pods
    }

    /// Sample objects: a new one, then unfinished ones, then the ways of ending.
    ///
    /// They are written by a model from the [source](Self::source), not recorded on a cluster.
    /// Every outcome has its stages, but where a controller has many reasons for one, only some do.
    pub fn life_cycle(&self) -> Vec<Stage> {
        self.life_cycle
            .iter()
            .map(|sample| Stage {
                name: sample.name,
                json: self.fill_in(&self.json_of(sample)),
                state: sample.state,
                also_fair: sample.also_fair,
                reason: sample.reason.map(|text| self.fill_in(text)),
                message: sample.message.map(|text| self.fill_in(text)),
            })
            .collect()
    }

    fn json_of(&self, sample: &Sample) -> String {
        let mut metadata = r#""name": "example", "namespace": "default""#.to_owned();
        if self.is_rollout {
            metadata += &format!(r#", "generation": {}"#, sample.generation);
        }
        let mut members = vec![
            format!(r#""apiVersion": "{}""#, self.api_version),
            format!(r#""kind": "{}""#, self.name),
            format!(r#""metadata": {{{metadata}}}"#),
        ];
        let spec = sample.spec.unwrap_or(self.usual_spec);
        if !spec.is_empty() {
            members.push(format!(r#""spec": {{{spec}}}"#));
        }
        let status = sample.status_members();
        if !status.is_empty() {
            members.push(format!(r#""status": {{{status}}}"#));
        }
        format!("{{{}}}", members.join(", "))
    }

    /// Replaces the placeholders that let kinds share their samples.
    fn fill_in(&self, text: &str) -> String {
        let text = text.replace("<Kind>", self.name);
        match self.replica_types.first() {
            Some(lead) => text.replace("<Lead>", lead),
            None => text,
        }
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kind")
            .field("api_version", &self.api_version)
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// How the Pods of a workload are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pods {
    /// It has no Pods of its own.
    None,
    /// It is a Pod.
    Itself,
    /// It owns them, directly or through other objects.
    Owned,
    /// It owns them, and they have this label with its name as the value. The label narrows a
    /// search, but only the owner's uid tells them from the Pods of an earlier namesake.
    OwnedWithLabel(&'static str),
}

/// The expressions of a rule, as in a rule file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BuiltinRule {
    pub(crate) success: &'static str,
    pub(crate) failure: Option<&'static str>,
    pub(crate) reason: Option<&'static str>,
    pub(crate) message: Option<&'static str>,
}

impl BuiltinRule {
    pub(super) const fn new(success: &'static str, failure: &'static str) -> Self {
        Self {
            failure: Some(failure),
            ..Self::never_failing(success)
        }
    }

    /// For a kind whose controller never gives up.
    pub(super) const fn never_failing(success: &'static str) -> Self {
        Self {
            success,
            failure: None,
            reason: None,
            message: None,
        }
    }

    pub(super) const fn with_reason(mut self, expression: &'static str) -> Self {
        self.reason = Some(expression);
        self
    }

    pub(super) const fn with_message(mut self, expression: &'static str) -> Self {
        self.message = Some(expression);
        self
    }
}

/// The condition types that Katib tests when an Experiment states no conditions of its own.
#[derive(Clone, Copy)]
pub(crate) struct KatibDefaults {
    pub(crate) success: &'static str,
    pub(crate) failure: &'static str,
}
