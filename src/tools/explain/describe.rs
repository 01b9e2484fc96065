//! Short descriptions of values.

use crate::document::json::{self, JsonType, Scanner};
use crate::text::abridged;

const MOST_NAMES: usize = 12;
const MOST_CHARS: usize = 60;

/// A value's JSON if that is short, else what it is made of.
pub(super) fn describe(json: Option<&str>) -> String {
    let Some(json) = json else {
        return "missing".to_owned();
    };
    let mut compact = Vec::new();
    json::compact(
        &json.as_bytes()[..json.len().min(16 * MOST_CHARS)],
        &mut compact,
    );
    match JsonType::at(json.as_bytes(), 0) {
        JsonType::Object if compact.len() > MOST_CHARS => {
            format!("an object with {}", keys(json.as_bytes()))
        }
        JsonType::Array if compact.len() > MOST_CHARS => {
            format!(
                "an array of {}",
                Scanner::new().items(json.as_bytes()).count()
            )
        }
        _ => abridged(&String::from_utf8_lossy(&compact), 2 * MOST_CHARS).into_owned(),
    }
}

/// An object's keys, as a list.
pub(super) fn keys(object: &[u8]) -> String {
    names(
        Scanner::new().items(object).map(|member| {
            abridged(&String::from_utf8_lossy(&member.name()), MOST_CHARS).into_owned()
        }),
    )
}

/// The first few names, and how many more there are.
pub(super) fn names(mut names: impl Iterator<Item = String>) -> String {
    let shown = names
        .by_ref()
        .take(MOST_NAMES)
        .collect::<Vec<_>>()
        .join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
