//! Recognises an object whose keys were rewritten in snake_case, as by the Python client's `to_dict()`.
//!
//! No rule would find its fields, so it would pass for one that has only just been created.

use super::fields::{array_items, member};
use super::object::Object;
use crate::document::json::Scanner;
use crate::document::stream::mistakes::mistake;
use crate::error::Result;
use crate::kubernetes::diagnosis::unruled::is_kubernetes_own;

const TOP_KEYS: [&str; 2] = ["api_version", "involved_object"];

const METADATA_KEYS: [&str; 6] = [
    "creation_timestamp",
    "deletion_timestamp",
    "generate_name",
    "owner_references",
    "resource_version",
    "self_link",
];

impl Object<'_> {
    /// Fails if its keys are in snake_case.
    #[inline]
    pub(crate) fn check_spelling(&self) -> Result<()> {
        // All that comes from a cluster has its `creationTimestamp`, which has been looked up already.
        if !self.created.is_empty() {
            return Ok(());
        }
        match self.snake_case_key() {
            Some(key) => Err(mistake("snake-case").map_message(|it| it.replace("KEY", &key))),
            None => Ok(()),
        }
    }

    #[cold]
    fn snake_case_key(&self) -> Option<String> {
        let among = |json, keys: &[&str]| {
            let found = keys.iter().find(|key| !member(block(json), key).is_empty());
            found.map(|key| (*key).to_owned())
        };
        let top = || match self.api_version() {
            Some(_) if !member(self.document().json, "apiVersion").is_empty() => None,
            _ => among(self.document().json, &TOP_KEYS),
        };
        // A custom resource may call its fields what it likes.
        let in_status = || match self.group() {
            Some(group) if is_kubernetes_own(group) => key_with_underscore(block(self.status())),
            _ => None,
        };
        top()
            .or_else(|| among(self.metadata, &METADATA_KEYS))
            .or_else(in_status)
    }
}

/// Terraform wraps each object in an array.
fn block(json: &[u8]) -> &[u8] {
    array_items(json).next().map_or(json, |first| first.value)
}

fn key_with_underscore(json: &[u8]) -> Option<String> {
    let is_snake_case = |name: &[u8]| {
        let is_allowed = |byte: &u8| byte.is_ascii_lowercase() || *byte == b'_';
        name.len() < 60 && name.contains(&b'_') && name.iter().all(is_allowed)
    };
    let members = Scanner::new().items(if json.starts_with(b"{") { json } else { &[] });
    let name = members.map(|it| it.name()).find(|it| is_snake_case(it))?;
    Some(String::from_utf8_lossy(&name).into_owned())
}
