//! Reads the keys of a rule that describe its kind, and finds the place of a mistake in them.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::facts::{EXPRESSIONS, Facts, FactsJson, KEYS, STAGES};
use super::stage::WrittenStage;
use crate::compiler::{Purpose, Unit};
use crate::document::yaml::Node;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::rule_file::{Names, YamlField, invalid, whole_text};
use crate::kubernetes::typed::{self, without_position};
use crate::options::{Dialect, Options};
use crate::text::abridged;

/// The linter runs each part of a condition on each stage. docs/limits.md states this limit.
const MOST_STAGES: usize = 128;

/// The facts of an item of `rules`, not yet checked.
pub(crate) fn read<'y>(rule: Node<'y>, names: &Names<'y>) -> Result<FactsJson> {
    let mut facts = FactsJson::new();
    for &key in KEYS {
        let Some(node) = rule.get(key) else { continue };
        let malformed = |error: serde_json::Error| invalid(node, without_position(&error));
        let mut json = node.to_json()?;
        let expressions = expressions_of(key, node);
        if !expressions.is_empty() {
            let mut value: Value = serde_json::from_slice(&json).map_err(malformed)?;
            for (pointer, scalar) in expressions {
                whole_text(scalar, key)?;
                if let Some(text) = value.pointer_mut(&pointer) {
                    *text = names.expand(scalar, Dialect::Jobcond)?.text().into();
                }
            }
            json = value.to_string().into_bytes();
        }
        let json: Box<RawValue> = serde_json::from_slice(&json).map_err(malformed)?;
        facts.insert(key.to_owned(), json);
    }
    Ok(facts)
}

/// Checks what [`read`] gave for a user's rule.
pub(crate) fn check<'y>(rule: Node<'y>, names: &Names<'y>, facts: &FactsJson) -> Result<()> {
    let json = serde_json::to_string(facts).expect("its keys are text");
    // The tools parse a stage as a `Value`, which bounds its depth and its numbers.
    parse::<Value>(&json, rule)?;
    parse::<Facts>(&json, rule)?;
    for field in expressions(rule) {
        let expansion = names.expand(field.value, Dialect::Jobcond)?;
        let unit = Unit::new(expansion.text(), Dialect::Jobcond, Purpose::Value);
        let checked = unit.check(&Options::new());
        checked.map_err(|error| error.map_each(|error| expansion.locate(error)))?;
    }
    match (rule.get(STAGES), facts.get(STAGES)) {
        (Some(list), Some(json)) => check_stages(list, &parse::<Vec<_>>(json.get(), list)?),
        _ => Ok(()),
    }
}

fn check_stages(list: Node<'_>, stages: &[WrittenStage]) -> Result<()> {
    let mut names = HashSet::new();
    for (stage, node) in stages.iter().zip(list.items()) {
        if !names.insert(&stage.name) {
            let name = abridged(&stage.name, 60);
            return Err(invalid(node, format!("this is a second stage `{name}`")));
        }
        if names.len() > MOST_STAGES {
            let message = format!("a kind may have at most {MOST_STAGES} stages");
            return Err(Error::new(ErrorKind::Limit, message).at(node.span()));
        }
        if let Some(metadata) = node.get("object").and_then(|it| it.get("metadata"))
            && !metadata.is_mapping()
        {
            return Err(invalid(metadata, "`metadata` must be a mapping"));
        }
    }
    Ok(())
}

/// The scalars among a rule's facts that hold expressions.
pub(crate) fn expressions(rule: Node<'_>) -> Vec<YamlField<'_>> {
    let mut fields = Vec::new();
    for fact in KEYS.iter().filter_map(|key| YamlField::of(rule, key, None)) {
        let scalars = expressions_of(fact.name, fact.value).into_iter();
        fields.extend(scalars.map(|(_, scalar)| fact.item(scalar)));
    }
    fields
}

/// Those in the value of one key, each with its JSON pointer.
fn expressions_of<'y>(key: &str, value: Node<'y>) -> Vec<(String, Node<'y>)> {
    let mut found = Vec::new();
    for path in EXPRESSIONS {
        if let [first, steps @ ..] = &path.split('.').collect::<Vec<_>>()[..]
            && *first == key
        {
            follow(steps, value, String::new(), &mut found);
        }
    }
    found
}

/// Serde fills a struct from a list too, so a list's items count as its members.
fn follow<'y>(
    steps: &[&str],
    node: Node<'y>,
    pointer: String,
    found: &mut Vec<(String, Node<'y>)>,
) {
    let Some((&step, rest)) = steps.split_first() else {
        if node.text().is_some() && !node.is_null() {
            found.push((pointer, node));
        }
        return;
    };
    for (index, item) in node.items().enumerate() {
        follow(rest, item, format!("{pointer}/{index}"), found);
    }
    for (name, member) in node.members() {
        if let Some(name) = name.text().filter(|&name| step == "*" || step == name) {
            follow(rest, member, format!("{pointer}/{name}"), found);
        }
    }
}

/// `json` is that of `node`.
fn parse<T: DeserializeOwned>(json: &str, node: Node<'_>) -> Result<T> {
    typed::parse(json.as_bytes()).map_err(|error| {
        let message = without_position(error.inner());
        let (mut holder, mut place) = (node, node);
        for segment in error.path() {
            holder = place;
            let inner = match segment {
                Segment::Seq { index } => place.items().nth(*index),
                Segment::Map { key } | Segment::Enum { variant: key } => place.get(key),
                Segment::Unknown => None,
            };
            place = inner.unwrap_or(place);
        }
        if message.starts_with("unknown field") {
            let mut members = holder.members();
            let key = members.find(|(_, value)| value.span() == place.span());
            place = key.map_or(place, |(key, _)| key);
        }
        invalid(place, message)
    })
}
