//! A field that says where a job stands, and its values.

use serde::Deserialize;

pub(crate) const CONDITION_TYPE: &str = "status.conditions.#.type";
pub(crate) const CONDITION_STATUS: &str = "status.conditions.#.status";
pub(crate) const CONDITION_REASON: &str = "status.conditions.#.reason";

/// An item of a rule's `states`.
#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a mapping with a `path` and its values"
)]
pub(crate) struct StateField {
    pub(crate) path: String,
    /// The values that stand for success. The linter suggests the first.
    #[serde(default)]
    pub(crate) succeeded: Vec<String>,
    /// The values that stand for failure. The linter suggests the first.
    #[serde(default)]
    pub(crate) failed: Vec<String>,
    #[serde(default)]
    pub(crate) others: Vec<String>,
    /// Whether there are no values beyond these, from other versions or other controllers.
    #[serde(default, rename = "complete")]
    pub(crate) is_complete: bool,
}

impl StateField {
    /// Every listed value.
    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        let all = self
            .succeeded
            .iter()
            .chain(&self.failed)
            .chain(&self.others);
        all.map(String::as_str)
    }

    pub(crate) fn has(&self, value: &str) -> bool {
        self.all().any(|listed| listed == value)
    }
}
