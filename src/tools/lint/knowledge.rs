//! What is known about Kubernetes objects without a schema: `conventions.yaml`, and the kinds' records.
//!
//! A *path* is a list of keys, with `#` for an array's element and `*` for any member of a map. A
//! *pattern* is the same, written with dots.

use std::sync::LazyLock;

use super::halves::Half;
use super::schema::type_named;
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::{self, facts::Facts as KindFacts};
use crate::kubernetes::pack::{LINT_CONVENTIONS, items, text, texts};
use crate::syntax::types::Types;

const SCALAR: Types = Types::STRING.or(Types::NUMBER).or(Types::BOOLEAN);

pub(crate) const CONDITION_STATUSES: [&str; 3] = ["True", "False", "Unknown"];

/// The pattern and the types of each field that any object may have.
static COMMON_FIELDS: LazyLock<Vec<(&str, Types)>> = LazyLock::new(|| {
    let mut fields = Vec::new();
    for field in items(&LINT_CONVENTIONS.read()["fields"]) {
        let types = items(field)[1..].iter().map(type_named);
        fields.push((text(&field[0]), types.fold(Types::NULL, Types::or)));
    }
    fields
});

/// Whether `key` is one of the parts that nearly all objects have.
pub(crate) fn is_section(key: &str) -> bool {
    matches!(key, "status" | "spec" | "metadata")
}

pub(crate) fn is_numeric_key(key: &str) -> bool {
    texts(&LINT_CONVENTIONS.read()["numericKeys"]).any(|numeric| numeric == key)
}

/// What kinds at large call an outcome, in lower case.
pub(crate) fn usual_words(half: Half) -> impl Iterator<Item = &'static str> {
    texts(&LINT_CONVENTIONS.read()["outcomes"][half.name()])
}

/// The outcome that some kind means by `word`.
pub(crate) fn outcome_meant_by(word: &str) -> Option<Half> {
    let means = |&half: &Half| usual_words(half).any(|it| it.eq_ignore_ascii_case(word));
    Half::BOTH.into_iter().find(means)
}

/// The state fields of every built-in kind.
pub(crate) fn all_state_fields() -> impl Iterator<Item = &'static StateField> {
    kinds::all().flat_map(|record| &record.facts().states)
}

/// The values of a state field that stand for one outcome.
pub(crate) fn final_states(states: &StateField, half: Half) -> &[String] {
    match half {
        Half::Success => &states.succeeded,
        Half::Failure => &states.failed,
    }
}

pub(crate) fn is_at(path: &[&str], pattern: &str) -> bool {
    strip_path(pattern, path) == Some("")
}

/// What is left of `pattern` after `path`, if it starts so.
fn strip_path<'p>(mut pattern: &'p str, path: &[&str]) -> Option<&'p str> {
    for key in path {
        if pattern.is_empty() {
            return None;
        }
        pattern = pattern
            .strip_prefix('*')
            .or_else(|| pattern.strip_prefix(key))?;
        if !pattern.is_empty() {
            pattern = pattern.strip_prefix('.')?;
        }
    }
    Some(pattern)
}

/// The fields that the kind's record names.
fn own_fields(kind: &KindFacts) -> impl Iterator<Item = (&str, Types)> {
    let states = kind.states.iter().map(|it| (&*it.path, Types::STRING));
    let counters = kind
        .omitted_when_zero
        .iter()
        .map(|it| (&**it, Types::NUMBER));
    kind.fields().chain(states).chain(counters)
}

/// The known fields at or under `path`, each with the rest of its own pattern. The kind's come first.
fn fields_under<'k>(path: &[&str], kind: &'k KindFacts) -> impl Iterator<Item = (&'k str, Types)> {
    let all = own_fields(kind).chain(COMMON_FIELDS.iter().copied());
    all.filter_map(move |(pattern, types)| Some((strip_path(pattern, path)?, types)))
}

pub(crate) fn types_at(path: &[&str], kind: &KindFacts) -> Option<Types> {
    match fields_under(path, kind).next() {
        Some(("", types)) => Some(types),
        Some((rest, _)) if rest.starts_with('#') => Some(Types::ARRAY),
        Some(_) => Some(Types::OBJECT),
        None => types_by_name(path),
    }
}

/// What the name of a field that is not listed gives away.
fn types_by_name(path: &[&str]) -> Option<Types> {
    match path {
        ["status", _, .., "phase" | "reason" | "exitCode"]
        | ["status", "ready"]
        | ["spec", "suspend"] => Some(SCALAR),
        ["status", _, "state"] if all_state_fields().any(|it| is_at(path, &it.path)) => {
            Some(SCALAR)
        }
        ["status", key] if key.ends_with("Time") || key.ends_with("edAt") => Some(SCALAR),
        [.., parent, _] if has_text_values(parent) => Some(Types::STRING.or(Types::NUMBER)),
        _ => None,
    }
}

/// Whether the keys of the object at `path` are names that users choose.
pub(crate) fn is_map(path: &[&str], kind: &KindFacts) -> bool {
    if path.last().is_some_and(|key| has_text_values(key)) {
        return true;
    }
    fields_under(path, kind)
        .next()
        .is_some_and(|(rest, _)| rest.starts_with('*'))
}

fn has_text_values(key: &str) -> bool {
    matches!(
        key,
        "labels" | "annotations" | "matchLabels" | "nodeSelector" | "limits" | "requests"
    )
}

/// The known keys of the object at `path`. A key may come more than once.
pub(crate) fn keys_at<'k>(path: &[&str], kind: &'k KindFacts) -> impl Iterator<Item = &'k str> {
    fields_under(path, kind).filter_map(|(rest, _)| first_key(rest))
}

/// As [`keys_at`], but only those that the kind's record names.
pub(crate) fn own_keys_at<'k>(path: &[&str], kind: &'k KindFacts) -> Vec<&'k str> {
    let rests = own_fields(kind).filter_map(|(pattern, _)| strip_path(pattern, path));
    let mut keys: Vec<_> = rests.filter_map(first_key).collect();
    if is_by_replica(path, kind) {
        keys.extend(kind.replica_types.iter().map(String::as_str));
    }
    keys
}

/// Every key that the object at `path` may have, if the kind's record says.
pub(crate) fn all_keys_at<'k>(path: &[&str], kind: &'k KindFacts) -> Option<&'k [String]> {
    let mut listed = kind.all_keys.iter();
    listed.find_map(|(pattern, keys)| is_at(path, pattern).then_some(&keys[..]))
}

/// A kind's replica types are the keys of each map that its record names.
pub(crate) fn is_by_replica(path: &[&str], kind: &KindFacts) -> bool {
    let mut rests = own_fields(kind).filter_map(|(pattern, _)| strip_path(pattern, path));
    !kind.replica_types.is_empty() && rests.any(|rest| rest.starts_with('*'))
}

fn first_key(pattern: &str) -> Option<&str> {
    let key = pattern.split('.').next();
    key.filter(|key| !matches!(*key, "" | "*" | "#"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_fields_name_only_types_that_exist() {
        for field in items(&LINT_CONVENTIONS.read()["fields"]) {
            let types = &items(field)[1..];
            assert!(!types.is_empty(), "{field}");
            assert!(
                types.iter().all(|it| type_named(it) != Types::NULL),
                "{field}"
            );
        }
    }

    #[test]
    fn a_pattern_matches_whole_keys() {
        assert!(is_at(&["a", "x.y", "c"], "a.*.c"));
        assert!(!is_at(&["a", "b"], "a.bc") && !is_at(&["a", ""], "a") && !is_at(&["a"], "a.b"));
    }
}
