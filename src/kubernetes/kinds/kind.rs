//! The record of a kind.
//!
//! Paths are written with dots, `#` for an array's element and `*` for any member of a map.

use std::fmt;

use super::state_field::StateField;
use crate::syntax::functions::Types;

/// Kubeflow's counters, which are left out while they are zero.
pub(crate) const REPLICA_COUNTERS: &[&str] = &[
    "status.replicaStatuses.*.active",
    "status.replicaStatuses.*.succeeded",
    "status.replicaStatuses.*.failed",
];

/// What a kind lacks if it reports through conditions alone.
pub(super) const PHASE_AND_STATE: &[&str] = &["status.phase", "status.state"];

/// A kind of workload that has a built-in rule.
pub struct Kind {
    pub(super) api_version: &'static str,
    pub(super) name: &'static str,
    pub(crate) rule: BuiltinRule,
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
}

impl Kind {
    /// What a record doesn't state.
    pub(super) const BLANK: Self = Self {
        api_version: "",
        name: "",
        rule: BuiltinRule::new("", ""),
        states: &[],
        fields: &[],
        lacks: &[],
        omitted_when_zero: &[],
        replica_types: &[],
        katib_defaults: None,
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
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kind")
            .field("api_version", &self.api_version)
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// The expressions of a rule, as in a rule file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct BuiltinRule {
    pub(crate) success: &'static str,
    pub(crate) failure: &'static str,
    pub(crate) reason: Option<&'static str>,
    pub(crate) message: Option<&'static str>,
}

impl BuiltinRule {
    pub(super) const fn new(success: &'static str, failure: &'static str) -> Self {
        Self {
            success,
            failure,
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
