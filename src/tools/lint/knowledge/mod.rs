//! What is known about Kubernetes objects without a schema.
//!
//! Paths are written with dots, `#` for an array's element and `*` for any member of a map.

use std::sync::LazyLock;

pub(super) use crate::kubernetes::kinds::kind::REPLICA_COUNTERS;
use crate::kubernetes::kinds::state_field::StateField;
pub(super) use crate::kubernetes::kinds::state_field::{
    CONDITION_REASON, CONDITION_STATUS, CONDITION_TYPE,
};
use crate::kubernetes::kinds::{self, Kind};
use crate::syntax::functions::Types;

/// Final states that users may fairly count as either outcome.
pub(super) const DEBATABLE: [&str; 6] = [
    "EarlyStopped",
    "MetricsUnavailable",
    "Inconclusive",
    "PartiallyFailed",
    "CANCELED",
    "STOPPED",
];

pub(super) type Fields = &'static [(&'static str, Types)];

static WORKLOADS: LazyLock<Vec<Workload>> =
    LazyLock::new(|| kinds::all().map(Workload::of).collect());

/// A kind's record, as the rules read it.
pub(super) struct Workload {
    kind: &'static Kind,
    pub(super) states: &'static [States],
    fields: Fields,
    /// Fields of other kinds that this one is known not to have.
    pub(super) lacks: &'static [&'static str],
    /// Counters that are left out while they are zero.
    pub(super) omitted: &'static [&'static str],
    /// The keys of `status.replicaStatuses`.
    pub(super) replicas: &'static [&'static str],
}

/// The values of a field that says where a job stands. Each list is separated by spaces.
pub(super) struct States {
    pub(super) path: &'static str,
    pub(super) succeeded: &'static str,
    pub(super) failed: &'static str,
    field: &'static StateField,
    /// The one of the others that comes with both outcomes.
    pub(super) either_way: Option<&'static str>,
    /// The one of the others that is set at the start and stays.
    pub(super) from_start: Option<&'static str>,
    /// Whether there are no values beyond these.
    pub(super) is_complete: bool,
}

impl States {
    fn of(field: &'static StateField) -> Self {
        Self {
            path: field.path,
            succeeded: field.succeeded.join(" ").leak(),
            failed: field.failed.join(" ").leak(),
            field,
            either_way: field.either_way,
            from_start: field.from_start,
            is_complete: field.is_complete,
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &'static str> {
        self.field.all()
    }
}

impl Workload {
    fn of(kind: &'static Kind) -> Self {
        Self {
            kind,
            states: kind
                .states
                .iter()
                .map(States::of)
                .collect::<Vec<_>>()
                .leak(),
            fields: kind.fields,
            lacks: kind.lacks,
            omitted: kind.omitted_when_zero,
            replicas: kind.replica_types,
        }
    }

    pub(super) fn has_condition_types(&self) -> bool {
        self.states
            .iter()
            .any(|states| states.path == CONDITION_TYPE)
    }

    pub(super) fn states_at(&self, path: &[&str]) -> Option<&'static States> {
        self.states.iter().find(|states| is_at(path, states.path))
    }
}

pub(super) fn workload(group: &str, kind: &str) -> Option<&'static Workload> {
    WORKLOADS
        .iter()
        .find(|workload| workload.kind.name() == kind && workload.kind.group() == group)
}

/// The group and kind of each workload.
#[cfg(any(feature = "cli", test))]
pub(crate) fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    kinds::all().map(|kind| (kind.group(), kind.name()))
}

/// The states of every kind.
pub(super) fn states() -> impl Iterator<Item = &'static States> {
    WORKLOADS.iter().flat_map(|workload| workload.states)
}

const SCALAR: Types = Types::STRING.or(Types::NUMBER).or(Types::BOOLEAN);
/// A counter in most kinds, and a flag in a few.
const COUNTER: Types = Types::NUMBER.or(Types::BOOLEAN);

/// What every object has, and what the API conventions make of these names where they occur.
const COMMON: Fields = &[
    ("apiVersion", Types::STRING),
    ("kind", Types::STRING),
    ("spec", Types::OBJECT),
    ("metadata.name", Types::STRING),
    ("metadata.generateName", Types::STRING),
    ("metadata.namespace", Types::STRING),
    ("metadata.selfLink", Types::STRING),
    ("metadata.uid", Types::STRING),
    ("metadata.resourceVersion", Types::STRING),
    ("metadata.generation", Types::NUMBER),
    ("metadata.creationTimestamp", Types::STRING),
    ("metadata.deletionTimestamp", Types::STRING),
    ("metadata.deletionGracePeriodSeconds", Types::NUMBER),
    ("metadata.labels.*", Types::STRING),
    ("metadata.annotations.*", Types::STRING),
    ("metadata.finalizers.#", Types::STRING),
    ("metadata.managedFields.#", Types::OBJECT),
    ("metadata.ownerReferences.#.apiVersion", Types::STRING),
    ("metadata.ownerReferences.#.kind", Types::STRING),
    ("metadata.ownerReferences.#.name", Types::STRING),
    ("metadata.ownerReferences.#.uid", Types::STRING),
    ("metadata.ownerReferences.#.controller", Types::BOOLEAN),
    (
        "metadata.ownerReferences.#.blockOwnerDeletion",
        Types::BOOLEAN,
    ),
    (CONDITION_TYPE, Types::STRING),
    (CONDITION_STATUS, Types::STRING),
    ("status.conditions.#.reason", Types::STRING),
    ("status.conditions.#.message", Types::STRING),
    ("status.conditions.#.lastTransitionTime", Types::STRING),
    ("status.conditions.#.observedGeneration", Types::NUMBER),
    ("status.phase", Types::STRING),
    ("status.reason", Types::STRING),
    ("status.message", Types::STRING),
    ("status.startTime", Types::STRING),
    ("status.completionTime", Types::STRING),
    ("status.observedGeneration", SCALAR),
    ("status.succeeded", COUNTER),
    ("status.failed", COUNTER),
    ("status.replicaStatuses.*.active", Types::NUMBER),
    ("status.replicaStatuses.*.succeeded", Types::NUMBER),
    ("status.replicaStatuses.*.failed", Types::NUMBER),
    ("status.containerStatuses.#.name", Types::STRING),
    ("status.containerStatuses.#.ready", Types::BOOLEAN),
    ("status.containerStatuses.#.restartCount", Types::NUMBER),
    (
        "status.containerStatuses.#.state.terminated.exitCode",
        Types::NUMBER,
    ),
    (
        "status.initContainerStatuses.#.state.terminated.exitCode",
        Types::NUMBER,
    ),
];

pub(super) fn is_at(path: &[&str], pattern: &str) -> bool {
    beyond(path, pattern) == Some("")
}

/// What is left of `pattern` after `path`, if it starts so.
fn beyond<'p>(path: &[&str], pattern: &'p str) -> Option<&'p str> {
    path.iter().try_fold(pattern, |pattern, key| {
        let rest = pattern
            .strip_prefix('*')
            .or_else(|| pattern.strip_prefix(key))?;
        if rest.is_empty() {
            (!pattern.is_empty()).then_some(rest)
        } else {
            rest.strip_prefix('.')
        }
    })
}

/// The known fields at or under `path`, each with the rest of its own path. The kind's come first.
fn under(
    path: &[&str],
    workload: Option<&'static Workload>,
) -> impl Iterator<Item = (&'static str, Types)> {
    let own = workload.into_iter().flat_map(|workload| {
        workload.fields.iter().copied().chain(
            workload
                .states
                .iter()
                .map(|states| (states.path, Types::STRING)),
        )
    });
    own.chain(COMMON.iter().copied())
        .filter_map(move |(pattern, types)| Some((beyond(path, pattern)?, types)))
}

pub(super) fn types_at(path: &[&str], workload: Option<&'static Workload>) -> Option<Types> {
    match (under(path, workload).next(), path) {
        (Some(("", types)), _) => Some(types),
        (Some((rest, _)), _) => Some(if rest.starts_with('#') {
            Types::ARRAY
        } else {
            Types::OBJECT
        }),
        (None, ["status", _, .., "phase" | "reason" | "exitCode"]) => Some(SCALAR),
        (
            None,
            ["status", "applicationState" | "jobStatus", "state"]
            | ["status", "ready"]
            | ["spec", "suspend"],
        ) => Some(SCALAR),
        (None, ["status", key]) if key.ends_with("Time") || key.ends_with("edAt") => Some(SCALAR),
        (None, [.., parent, _]) if has_text_values(parent) => Some(Types::STRING.or(Types::NUMBER)),
        _ => None,
    }
}

/// Whether the keys of the object at `path` are names that users choose.
pub(super) fn is_map(path: &[&str], workload: Option<&'static Workload>) -> bool {
    path.last().is_some_and(|key| has_text_values(key))
        || under(path, workload)
            .next()
            .is_some_and(|(rest, _)| rest.starts_with('*'))
}

fn has_text_values(key: &str) -> bool {
    matches!(
        key,
        "labels" | "annotations" | "matchLabels" | "nodeSelector" | "limits" | "requests"
    )
}

/// The known keys of the object at `path`. A key may come more than once.
pub(super) fn keys_at(
    path: &[&str],
    workload: Option<&'static Workload>,
) -> impl Iterator<Item = &'static str> {
    under(path, workload)
        .filter_map(|(rest, _)| rest.split('.').next())
        .filter(|key| !matches!(*key, "" | "*" | "#"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_keys() {
        assert!(is_at(&["a", "x.y", "c"], "a.*.c"));
        assert!(!is_at(&["a", "b"], "a.bc") && !is_at(&["a", ""], "a") && !is_at(&["a"], "a.b"));
    }
}
