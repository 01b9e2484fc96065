//! The keys of a rule that describe its kind. docs/kinds.md describes each.
//!
//! Paths are written with dots, `#` for an array's element and `*` for any member of a map.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::awaited::Awaited;
use super::expression::Expression;
use super::history::{Attempts, Children, StaleEvents};
use super::pods::{self, Pods};
use super::runs::RunKeys;
use super::state_field::StateField;
use super::upstream::Upstream;
use crate::kubernetes::times::TimeFields;
use crate::kubernetes::typed;
use crate::syntax::types::Types;

pub(crate) const STAGES: &str = "stages";
pub(crate) const EVIDENCE_FOR: &str = "evidenceFor";
pub(crate) const RUNS: &str = "runs";
pub(crate) const ONGOING: &str = "ongoing";
pub(crate) const ANY_GENERATION: &str = "anyGeneration";
pub(crate) const REPORTS: &str = "reports";

/// Those of [`Facts`], and the stages.
pub(crate) const KEYS: &[&str] = &[
    STAGES,
    "version",
    "note",
    "source",
    "shortNames",
    "preferred",
    ONGOING,
    ANY_GENERATION,
    REPORTS,
    "part",
    "pods",
    "children",
    "attempts",
    "waitsOn",
    RUNS,
    "staleEvents",
    EVIDENCE_FOR,
    "times",
    "progress",
    "states",
    "fields",
    "allKeys",
    "lacks",
    "omittedWhenZero",
    "replicaTypes",
    "katibDefaults",
];

/// The paths of the values that are an [`Expression`].
pub(crate) const EXPRESSIONS: &[&str] = &[
    "times.*.#",
    "progress",
    REPORTS,
    "pods.labelValue",
    "pods.selector",
    "pods.named",
    "children.*",
    "attempts.*",
    "waitsOn.#.names",
    "runs.lastStarted",
    "runs.lastSucceeded",
    "runs.suspended",
    EVIDENCE_FOR,
];

/// Those among them that run on objects of other kinds: on a child, or on a workload.
pub(crate) const EXPRESSIONS_ON_OTHERS: &[&str] = &[
    "children.index",
    "children.revision",
    "children.alias",
    "children.id",
    EVIDENCE_FOR,
];

/// The value of each key that a rule has, with the names in its expressions written out.
pub(crate) type FactsJson = BTreeMap<String, Box<RawValue>>;

/// The texts of the expressions at some of the paths that [have them](EXPRESSIONS).
pub(crate) fn expressions_at(facts: &FactsJson, paths: &[&str]) -> Vec<String> {
    let mut texts = Vec::new();
    for path in paths {
        let steps: Vec<_> = path.split('.').collect();
        if let Some(json) = facts.get(steps[0]) {
            let value = typed::parse(json.get().as_bytes()).expect("its file was checked");
            add_texts_at(&steps[1..], &value, &mut texts);
        }
    }
    texts
}

/// Serde fills a struct from a list too, so a list's items count as its members.
fn add_texts_at(steps: &[&str], value: &Value, texts: &mut Vec<String>) {
    let inner: Vec<_> = match (steps.first(), value) {
        (None, _) => return texts.extend(value.as_str().map(String::from)),
        (Some(_), Value::Array(items)) => items.iter().collect(),
        (Some(&"*"), Value::Object(members)) => members.values().collect(),
        (Some(key), _) => value.get(key).into_iter().collect(),
    };
    for value in inner {
        add_texts_at(&steps[1..], value, texts);
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Facts {
    /// Of the API that the stages show.
    pub(super) version: Option<String>,
    pub(super) note: String,
    pub(super) source: Option<Upstream>,
    pub(super) short_names: Vec<String>,
    /// Whether its name means it when no group is given, although other groups have the name too.
    pub(crate) preferred: bool,
    pub(super) ongoing: bool,
    pub(crate) any_generation: bool,
    /// Whether an object says how it stands.
    pub(crate) reports: Option<Expression>,
    pub(super) part: bool,
    #[serde(deserialize_with = "pods::deserialize")]
    pub(crate) pods: Pods,
    pub(crate) children: Children,
    pub(crate) attempts: Attempts,
    pub(crate) waits_on: Vec<Awaited>,
    pub(crate) runs: Option<RunKeys>,
    pub(crate) stale_events: Vec<StaleEvents>,
    /// Whether a workload of any kind may own objects of this one that no Pod leads to.
    pub(super) evidence_for: Option<Expression>,
    pub(crate) times: TimeFields,
    /// Words how far it has got.
    pub(crate) progress: Option<Expression>,
    /// The fields that say where a job stands.
    pub(crate) states: Vec<StateField>,
    /// The types of other fields, by path, beyond those that all objects have.
    fields: BTreeMap<String, FieldType>,
    /// For some objects, by path, every key that they may have.
    pub(crate) all_keys: BTreeMap<String, Vec<String>>,
    /// Fields of other kinds that this one is known not to have.
    pub(crate) lacks: Vec<String>,
    /// Counters that are left out while they are zero.
    pub(crate) omitted_when_zero: Vec<String>,
    /// The keys of each map among those paths.
    pub(crate) replica_types: Vec<String>,
    pub(crate) katib_defaults: Option<KatibDefaults>,
}

impl Facts {
    /// The path and the type of each of `fields`.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&str, Types)> {
        self.fields.iter().map(|(path, type_)| {
            let types = match type_ {
                FieldType::Boolean => Types::BOOLEAN,
                FieldType::Number => Types::NUMBER,
                FieldType::String => Types::STRING,
                FieldType::Array => Types::ARRAY,
                FieldType::Object => Types::OBJECT,
            };
            (path.as_str(), types)
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum FieldType {
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// The condition types that Katib tests when an Experiment states no conditions of its own.
#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a mapping of `success` and `failure`"
)]
pub(crate) struct KatibDefaults {
    pub(crate) success: String,
    pub(crate) failure: String,
    /// Kinds with no record that had the same until Katib 0.17.
    #[serde(default)]
    pub(crate) formerly: Vec<String>,
}
