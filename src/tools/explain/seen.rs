//! What an explanation keeps of a value.

use serde::Serialize;

use super::describe::describe;
use crate::vm::program::Value;

/// Each of hundreds of steps may see most of the document, so long values aren't copied.
const LONGEST_JSON: usize = 1024;

/// A value that part of an expression gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SeenValue {
    #[serde(rename = "missing")]
    is_missing: bool,
    summary: String,
    json: Option<String>,
}

impl SeenValue {
    pub(super) fn new(value: &Value<'_>) -> Self {
        let json = value.as_json();
        Self {
            is_missing: value.is_missing(),
            summary: describe(json),
            json: json
                .filter(|json| json.len() <= LONGEST_JSON)
                .map(str::to_owned),
        }
    }

    /// Whether nothing was found. A `null` is not missing.
    pub fn is_missing(&self) -> bool {
        self.is_missing
    }

    /// Its JSON if that is short, else words such as `an array of 40` or `missing`.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Its JSON as it stands in the document, unless it is missing or longer than 1,024 bytes.
    pub fn as_json(&self) -> Option<&str> {
        self.json.as_deref()
    }
}
