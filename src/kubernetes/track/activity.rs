//! How far an object has got, from the fields that most kinds keep in `status`.

use crate::kubernetes::kinds;
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{number_at, number_member, text_member};
use crate::text::abridged;

/// The texts are kept for every tracked object, so they are cut to this many characters.
const LONGEST_TEXT: usize = 40;

/// Fields of `status`. A count that is absent is 0.
#[derive(Clone, Debug)]
pub struct Activity {
    /// `status.phase`
    pub phase: Option<String>,
    /// `status.progress`, or else the counters that the kind's record names
    pub progress: Option<String>,
    /// `status.active`
    pub active: u32,
    /// `status.succeeded`
    pub succeeded: u32,
    /// `status.failed`
    pub failed: u32,
}

impl Activity {
    pub(super) fn of(object: &Object<'_>) -> Self {
        let status = object.status();
        let text = |key| Some(abridged(&text_member(status, key)?, LONGEST_TEXT).into_owned());
        let count = |key| number_member(status, key).unwrap_or(0);
        Self {
            phase: text("phase"),
            progress: text("progress").or_else(|| counters(object)),
            active: count("active"),
            succeeded: count("succeeded"),
            failed: count("failed"),
        }
    }
}

/// As in `3 wanted, 2 updated, 1 ready`.
fn counters(object: &Object<'_>) -> Option<String> {
    let record = kinds::get(object.group()?, object.kind()?)?;
    let mut counters = Vec::new();
    for (path, words) in record.progress {
        let count: u32 = match number_at(object.document().json, path) {
            Some(count) => count,
            None if record.omitted_when_zero.contains(path) => 0,
            // Unknown, as `spec.replicas` is in a manifest that leaves it to the default.
            None => continue,
        };
        counters.push(format!("{count} {words}"));
    }
    (!counters.is_empty()).then(|| counters.join(", "))
}
