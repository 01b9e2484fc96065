//! How far an object has got, in its kind's words or from the fields that most kinds keep in `status`.

use crate::kubernetes::diagnosis::withhold_secrets;
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{number_member, text_member};
use crate::text::abridged;

/// The texts are kept for every tracked object, so they are cut to these many characters.
const LONGEST_TEXT: usize = 40;
const LONGEST_SENTENCE: usize = 200;

/// As in `Running, 2 active, 1 failed`.
pub(super) fn describe(object: &Object<'_>, kind: Option<&Kind>) -> Option<String> {
    if let Some(own) = kind.and_then(|kind| kind.progress(object.document())) {
        return Some(abridged(&withhold_secrets(&own), LONGEST_SENTENCE).into_owned());
    }
    let status = object.status();
    let text = |key| Some(abridged(&text_member(status, key)?, LONGEST_TEXT).into_owned());
    let mut details = Vec::new();
    details.extend(text("phase"));
    details.extend(text("progress"));
    for key in ["active", "succeeded", "failed"] {
        if let Some(count @ 1..) = number_member::<u32>(status, key) {
            details.push(format!("{count} {key}"));
        }
    }
    (!details.is_empty()).then(|| details.join(", "))
}
