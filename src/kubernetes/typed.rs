//! Reads Jobs, Pods and the facts of kinds into types. An error names the field at fault.

use std::fmt::Display;
use std::str::FromStr;

use jiff::Timestamp;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use crate::document::json::{self, JsonType};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::real_time;
use crate::text::abridged;

pub(super) fn bad_input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Document, message)
}

/// An object that states no kind, as in a raw List, is taken for this one.
pub(super) fn expect_kind(object: &Object<'_>, kind: &str) -> Result<()> {
    let json = object.document().as_bytes();
    let found = match (JsonType::at(json, json::skip_space(json, 0)), object.kind()) {
        (JsonType::Object, Some(other)) if other != kind => {
            format!("the kind `{}`", abridged(other, 60))
        }
        (JsonType::Object, _) => return object.check_spelling(),
        (other, _) => other.noun().to_owned(),
    };
    Err(bad_input(format!("expected a {kind}, found {found}")))
}

/// Reads the value that `json` starts with, which is an object of that kind or a part of one.
pub(super) fn read<T: DeserializeOwned>(json: &[u8], kind: &str) -> Result<T> {
    parse(json).map_err(|error| {
        bad_input(format!(
            "can't read `{}` of the {kind}: {}",
            abridged(&error.path().to_string(), 200),
            without_position(error.inner())
        ))
    })
}

/// A type's code is compiled for each way of reading it, so even JSON that is known to fit comes here.
pub(super) fn parse<T: DeserializeOwned>(
    json: &[u8],
) -> Result<T, serde_path_to_error::Error<serde_json::Error>> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
}

/// The JSON may have been made from YAML, so its line would mislead.
pub(super) fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(&*message, |it| it.0);
    abridged(cause, 200).into_owned()
}

/// Reads null as absent, as Go does.
pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// Reads a string as a number, a time or a set of indexes.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let Some(text) = Option::<String>::deserialize(from)? else {
        return Ok(None);
    };
    let invalid = |error| D::Error::custom(format!("`{}`: {error}", abridged(&text, 40)));
    text.parse().map(Some).map_err(invalid)
}

pub(super) fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    Ok(parsed(from)?.and_then(real_time))
}

/// A Job's or a Pod's `status.conditions`.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Conditions(Option<Vec<StatusCondition>>);

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StatusCondition {
    #[serde(rename = "type")]
    type_: String,
    status: String,
    pub(super) reason: Option<String>,
    #[serde(default, deserialize_with = "time")]
    pub(super) last_transition_time: Option<Timestamp>,
}

impl Conditions {
    pub(super) fn find(&self, type_: &str, status: &str) -> Option<&StatusCondition> {
        let mut all = self.0.iter().flatten();
        all.find(|it| it.type_ == type_ && it.status == status)
    }
}
