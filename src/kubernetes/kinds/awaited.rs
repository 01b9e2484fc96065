//! A kind's key `waitsOn`: the objects that one of its objects needs, but may not own.

use std::hash::{Hash, Hasher};

use serde::Deserialize;

use super::expression::Expression;
use crate::document::json::Document;

/// docs/kinds.md describes each key.
#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a mapping of `group`, `kind` and `names`"
)]
pub(crate) struct Awaited {
    pub(crate) group: String,
    pub(crate) kind: String,
    names: Expression,
}

impl Hash for Awaited {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.names.source().hash(hasher);
    }
}

impl Awaited {
    /// Those that the object waits on now.
    pub(crate) fn names(&self, object: &Document<'_>) -> Vec<String> {
        self.names.texts(object)
    }
}
