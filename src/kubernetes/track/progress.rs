//! How far an object has got, from the fields that most kinds keep in `status`.

use crate::kubernetes::kinds::{Kind, facts::Counter};
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{number_at, number_member, text_member};
use crate::text::abridged;

/// The texts are kept for every tracked object, so they are cut to this many characters.
const LONGEST_TEXT: usize = 40;

/// As in `Running, 2 active, 1 failed`.
pub(super) fn describe(object: &Object<'_>, kind: Option<&Kind>) -> Option<String> {
    let status = object.status();
    let text = |key| Some(abridged(&text_member(status, key)?, LONGEST_TEXT).into_owned());
    let mut details = Vec::new();
    details.extend(text("phase"));
    details.extend(text("progress").or_else(|| counters(object, kind?)));
    for key in ["active", "succeeded", "failed"] {
        if let Some(count @ 1..) = number_member::<u32>(status, key) {
            details.push(format!("{count} {key}"));
        }
    }
    (!details.is_empty()).then(|| details.join(", "))
}

/// As in `3 wanted, 2 updated, 1 ready`.
fn counters(object: &Object<'_>, kind: &Kind) -> Option<String> {
    let record = kind.facts();
    let mut counters = Vec::new();
    for Counter { path, words } in &record.progress {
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
