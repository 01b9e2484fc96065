//! Short descriptions of values and of expressions.

use crate::document::json::{self, Item, JsonType, Scanner};
use crate::text::abridged;

const MOST_NAMES: usize = 12;
const MOST_CHARS: usize = 60;
const MOST_EXPRESSION_CHARS: usize = 200;

/// A value's JSON if that is short, else what it is made of.
pub(super) fn describe(json: Option<&str>) -> String {
    match json {
        Some(json) => describe_json(json.as_bytes()),
        None => "missing".to_owned(),
    }
}

pub(super) fn describe_json(json: &[u8]) -> String {
    // Enough to tell a long value from a short one with much white space.
    let beginning = &json[..json.len().min(16 * MOST_CHARS)];
    let mut compact = Vec::new();
    json::compact(beginning, &mut compact);
    let is_long = compact.len() > MOST_CHARS;
    match JsonType::at(json, 0) {
        JsonType::Object if is_long => format!("an object with {}", keys(json)),
        JsonType::Array if is_long => format!("an array of {}", Scanner::new().items(json).count()),
        _ => abridged(&String::from_utf8_lossy(&compact), 2 * MOST_CHARS).into_owned(),
    }
}

pub(super) fn key_of(member: &Item<'_>) -> String {
    abridged(&String::from_utf8_lossy(&member.name()), MOST_CHARS).into_owned()
}

/// An object's keys, as a list.
pub(super) fn keys(object: &[u8]) -> String {
    first_few(Scanner::new().items(object).map(|member| key_of(&member)))
}

/// The first few names, and how many more there are.
pub(super) fn first_few(mut names: impl Iterator<Item = String>) -> String {
    let shown: Vec<_> = names.by_ref().take(MOST_NAMES).collect();
    let shown = shown.join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub(super) fn one_line(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    abridged(&lines.join(" "), MOST_EXPRESSION_CHARS).into_owned()
}
