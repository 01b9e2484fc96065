//! How the Pods of a workload are found.

use serde::Deserialize;

/// How the Pods of a workload are found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pods {
    /// It has no Pods of its own.
    None,
    /// It is a Pod.
    Itself,
    /// It owns them, directly or through other objects.
    #[default]
    Owned,
    /// It owns them, and they have this label with its name as the value. The label narrows a
    /// search, but only the owner's uid tells them from the Pods of an earlier namesake.
    #[serde(rename = "label")]
    OwnedWithLabel(String),
}
