//! Reads Jobs and Pods into types. An error names the field at fault.

use jiff::Timestamp;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use crate::document::index_set::IndexSet;
use crate::document::json::{self, JsonType};
use crate::error::{Error, ErrorKind, Result};
use crate::text::abridged;

pub(super) fn bad_input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Document, message)
}

/// Reads an object of the given kind. One that states no kind, as in a raw List, is taken for it.
pub(super) fn object<T: DeserializeOwned>(json: &[u8], kind: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct StatedKind {
        kind: Option<String>,
    }

    let found = JsonType::at(json, json::skip_space(json, 0));
    if found != JsonType::Object {
        return Err(bad_input(format!(
            "expected a {kind}, found {}",
            found.noun()
        )));
    }
    match fields::<StatedKind>(json, kind)?.kind {
        Some(other) if other != kind => Err(bad_input(format!(
            "expected a {kind}, found the kind `{}`",
            abridged(&other, 60)
        ))),
        _ => fields(json, kind),
    }
}

fn fields<T: DeserializeOwned>(json: &[u8], kind: &str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_slice(json);
    serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
        // The JSON may have been made from YAML, so its line would mislead.
        let cause = error.inner().to_string();
        let cause = cause
            .rsplit_once(" at line ")
            .map_or(&*cause, |(cause, _)| cause);
        let path = error.path().to_string();
        bad_input(format!(
            "can't read `{}` of the {kind}: {}",
            abridged(&path, 200),
            abridged(cause, 200)
        ))
    })
}

/// Reads null as absent, as Go does.
pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

pub(super) fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    parsed(from, "a timestamp")
}

/// A number that an annotation holds as text.
pub(super) fn numeral<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    parsed(from, "a whole number")
}

pub(super) fn index_set<'de, D: Deserializer<'de>>(from: D) -> Result<Option<IndexSet>, D::Error> {
    let Some(text) = Option::<String>::deserialize(from)? else {
        return Ok(None);
    };
    match text.parse::<IndexSet>() {
        Ok(set) => Ok(Some(set)),
        Err(error) => Err(D::Error::custom(error.message())),
    }
}

fn parsed<'de, D: Deserializer<'de>, T: std::str::FromStr>(
    from: D,
    noun: &str,
) -> Result<Option<T>, D::Error> {
    let Some(text) = Option::<String>::deserialize(from)? else {
        return Ok(None);
    };
    match text.parse() {
        Ok(value) => Ok(Some(value)),
        Err(_) => Err(D::Error::custom(format!(
            "`{}` is not {noun}",
            abridged(&text, 40)
        ))),
    }
}

/// An entry of a Job's or a Pod's `status.conditions`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StatusCondition {
    #[serde(rename = "type")]
    pub(super) type_: String,
    pub(super) status: String,
    pub(super) reason: Option<String>,
    #[serde(default, deserialize_with = "time")]
    pub(super) last_transition_time: Option<Timestamp>,
}

/// The first condition with this type and status.
pub(super) fn condition<'c>(
    all: &'c [StatusCondition],
    type_: &str,
    status: &str,
) -> Option<&'c StatusCondition> {
    all.iter()
        .find(|condition| condition.type_ == type_ && condition.status == status)
}
