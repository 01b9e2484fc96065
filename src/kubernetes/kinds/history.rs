//! A kind's keys `children`, `attempts` and `staleEvents`: which of a workload's evidence is of the past.
//!
//! docs/why.md describes each key. An expression runs on one object alone, and never on an owner
//! together with a child, so that the cost stays in step with the objects.

use std::collections::HashSet;

use serde::Deserialize;

use super::expression::Expression;
use crate::document::index_set::IndexSet;
use crate::document::json::Document;

/// Of the objects that a kind creates.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a mapping with keys such as `index` and `revision`")]
pub(crate) struct Children {
    index: Option<Expression>,
    completed_indexes: Option<Expression>,
    revision: Option<Expression>,
    latest_revision: Option<Expression>,
    alias: Option<Expression>,
    id: Option<Expression>,
    succeeded: Option<Expression>,
    replaces_deleted: Option<Expression>,
}

impl Children {
    pub(crate) fn index(&self, child: &Document<'_>) -> Option<u32> {
        self.index.as_ref()?.text(child)?.parse().ok()
    }

    pub(crate) fn completed_indexes(&self, owner: &Document<'_>) -> Option<IndexSet> {
        self.completed_indexes.as_ref()?.text(owner)?.parse().ok()
    }

    pub(crate) fn revision(&self, child: &Document<'_>) -> Option<Revision> {
        Revision::of(self.revision.as_ref()?, child)
    }

    pub(crate) fn latest_revision(&self, owner: &Document<'_>) -> Option<Revision> {
        Revision::of(self.latest_revision.as_ref()?, owner)
    }

    pub(crate) fn alias(&self, child: &Document<'_>) -> Option<String> {
        self.alias.as_ref()?.text(child)
    }

    pub(crate) fn id(&self, child: &Document<'_>) -> Option<String> {
        self.id.as_ref()?.text(child)
    }

    /// The ids of those that have succeeded, whatever they say themselves.
    pub(crate) fn succeeded(&self, owner: &Document<'_>) -> HashSet<String> {
        let expression = self.succeeded.iter();
        expression.flat_map(|it| it.texts(owner)).collect()
    }

    /// Whether it goes on without waiting for a deleted Pod to go.
    pub(crate) fn replace_deleted(&self, owner: &Document<'_>) -> bool {
        let expression = self.replaces_deleted.as_ref();
        expression.is_some_and(|it| it.holds(owner))
    }
}

pub(crate) enum Revision {
    Number(i64),
    /// Such as a hash, which has no order.
    Text(String),
}

impl Revision {
    fn of(expression: &Expression, object: &Document<'_>) -> Option<Self> {
        let value = expression.eval(object)?;
        match value.as_str() {
            Some(text) => Some(Self::Text(text.into_owned())),
            None => value.as_i64().map(Self::Number),
        }
    }

    /// Whether this one, the latest, takes the place of the other.
    pub(crate) fn supersedes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(latest), Self::Number(other)) => other < latest,
            (Self::Text(latest), Self::Text(other)) => other != latest,
            _ => false,
        }
    }
}

/// What a failed Pod means to a workload.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a mapping of `retried`, `ignoresDisruptions` and `failing`")]
pub(crate) struct Attempts {
    retried: Option<Expression>,
    ignores_disruptions: Option<Expression>,
    failing: Option<Expression>,
}

impl Attempts {
    /// Whether a failed Pod is replaced, so that it doesn't end the workload and take the others with it.
    pub(crate) fn are_retried(&self, workload: &Document<'_>) -> bool {
        self.retried.as_ref().is_some_and(|it| it.holds(workload))
    }

    pub(crate) fn ignore_disruptions(&self, workload: &Document<'_>) -> bool {
        let expression = self.ignores_disruptions.as_ref();
        expression.is_some_and(|it| it.holds(workload))
    }

    /// The JSON of the condition that it has from when it starts to stop its Pods, in order to fail.
    pub(crate) fn failing(&self, workload: &Document<'_>) -> Option<String> {
        let value = self.failing.as_ref()?.eval(workload)?;
        let condition = value.as_json().filter(|json| json.starts_with('{'));
        condition.map(String::from)
    }
}

/// The warnings of one step, and the Events that show that the step was then passed.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping of `reasons` and `after`")]
pub(crate) struct StaleEvents {
    pub(crate) reasons: Vec<String>,
    /// If there are any, the message has one of them.
    #[serde(default)]
    pub(crate) words: Vec<String>,
    pub(crate) after: Vec<String>,
}
