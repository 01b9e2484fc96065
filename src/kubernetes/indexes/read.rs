//! Reads a Job into types. An error names the field at fault.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use crate::document::json::{self, JsonType};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::objects::Object;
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
        (JsonType::Object, _) => return Ok(()),
        (other, _) => other.noun().to_owned(),
    };
    Err(bad_input(format!("expected a {kind}, found {found}")))
}

pub(super) fn job_fields<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_slice(json);
    serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
        // The JSON may have been made from YAML, so its line would mislead.
        let cause = error.inner().to_string();
        let cause = cause
            .rsplit_once(" at line ")
            .map_or(&*cause, |(cause, _)| cause);
        let path = error.path().to_string();
        bad_input(format!(
            "can't read `{}` of the Job: {}",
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

/// Reads a string as a time or a set of indexes.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(from)?;
    let parsed = text.map(|text| text.parse()).transpose();
    parsed.map_err(D::Error::custom)
}
