//! The keys and values that the linter knows of for a place in an expression.

use std::collections::BTreeSet;

use serde_json::Value;

use super::knowledge;
use super::setting::{LintContext, Setting};
use super::subject::reasons;
use super::walk::{DocumentPlace, Facts, walk};
use crate::kubernetes::kinds::state_field::CONDITION_STATUS;

/// A key that an object may have.
pub(crate) struct KnownKey {
    pub(crate) name: String,
    /// From its schema.
    pub(crate) description: Option<String>,
}

/// The field that a literal is compared with.
pub(crate) struct ComparedField {
    /// Keys, with `#` for an element and `*` for any member.
    pub(crate) path: Vec<String>,
    /// The texts that it is known to have at times.
    pub(crate) words: Vec<String>,
}

/// What could stand in place of the key that starts at `start`. `None` if `source` doesn't compile.
pub(crate) fn keys(setting: &Setting<'_>, source: &str, start: usize) -> Option<Vec<KnownKey>> {
    with_facts(setting, source, |facts| {
        let mut steps = facts.steps.iter();
        let applied = steps.find(|applied| applied.step.span.start() == start);
        match applied.and_then(|applied| applied.on.place.as_deref()) {
            Some(place) => keys_of(place, setting),
            None => Vec::new(),
        }
    })
}

/// The field that the literal at `start` is compared with, if `source` compiles and there is one.
pub(crate) fn compared_field(
    setting: &Setting<'_>,
    source: &str,
    start: usize,
) -> Option<ComparedField> {
    with_facts(setting, source, |facts| {
        let mut tests = facts.tests.iter();
        let test = tests.find(|test| test.literals.iter().any(|it| it.span.start() == start))?;
        let place = test.subject.place.as_deref()?;
        Some(ComparedField {
            path: place.path.iter().map(|&key| key.to_owned()).collect(),
            words: words_of(place, setting),
        })
    })?
}

fn with_facts<T>(
    setting: &Setting<'_>,
    source: &str,
    read: impl FnOnce(&Facts<'_>) -> T,
) -> Option<T> {
    let cx = LintContext::value(setting, source);
    let expr = cx.unit().check(&setting.config.options).ok()?;
    Some(read(&walk(cx, &expr)))
}

fn keys_of(place: &DocumentPlace<'_>, setting: &Setting<'_>) -> Vec<KnownKey> {
    let path = &place.path[..];
    let mut names: BTreeSet<&str> = place.schema.fields().collect();
    // The schema of a cause's subject is complete, and its paths need not start at an object of the kind.
    let is_described_in_full = setting.subject.is_some() && !names.is_empty();
    if !is_described_in_full {
        let kind = setting.kind_facts();
        if setting.lists_fields() {
            names.extend(knowledge::own_keys_at(path, kind));
        }
        if setting.has_stages() && !place.is_map {
            names.extend(setting.samples().keys_at(path));
        }
        if follows_conventions(place, setting) {
            names.extend(knowledge::keys_at(path, kind));
        }
    }
    let described = |name: &str| KnownKey {
        name: name.to_owned(),
        description: place.schema.member(name).description().map(str::to_owned),
    };
    names.into_iter().map(described).collect()
}

/// Whether to offer the keys that objects usually have there. Few kinds have all those of `status`.
fn follows_conventions(place: &DocumentPlace<'_>, setting: &Setting<'_>) -> bool {
    match &place.path[..] {
        [] | ["metadata", ..] => true,
        ["status", key, ..] if setting.has_stages() => {
            !setting.samples().anywhere(&["status", key]).is_empty()
        }
        _ => !setting.has_stages() && !setting.lists_fields() && setting.schema.is_empty(),
    }
}

fn words_of(place: &DocumentPlace<'_>, setting: &Setting<'_>) -> Vec<String> {
    let path = &place.path[..];
    let mut words: Vec<&str> = Vec::new();
    if let Some(allowed) = place.schema.allowed() {
        words.extend(allowed.filter_map(Value::as_str));
    }
    if let Some(states) = setting.states_at(path) {
        words.extend(states.all());
    }
    words.extend(setting.samples().unlisted_words(path));
    if knowledge::is_at(path, CONDITION_STATUS) {
        words.extend(knowledge::CONDITION_STATUSES);
    }
    if let Some(reasons) = setting.subject.and_then(|each| reasons::at(path, each)) {
        words.extend(reasons);
    }
    words.into_iter().map(str::to_owned).collect()
}
