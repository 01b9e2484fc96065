//! The rule file: a small, versioned YAML format with the lists `rules` and `causes`.
//!
//! Here is what the two have in common. docs/rules.md describes it.

mod field;
pub(crate) mod names;

use crate::document::yaml::Node;
use crate::error::{Error, ErrorKind, Result};
use crate::text::{abridged, closest, listed};
pub(crate) use field::YamlField;
pub(crate) use names::{Expansion, LET, Names};

const VERSION: &str = "1";

const SHAPE: &str =
    "a rule file has `version: 1` and a list `rules`; `jobcond rules Job` prints an example";

/// The error for a file with no document.
pub(crate) fn empty() -> Error {
    Error::new(ErrorKind::Rules, "the rule file is empty").with_help(SHAPE)
}

/// The lines of a file up to the first item of its one list.
pub(crate) fn header(key: &str, is_empty: bool) -> String {
    let items = if is_empty { " []" } else { "" };
    format!("version: {VERSION}\n{key}:{items}\n")
}

/// Checks the top of one YAML document, and gives the items of `rules` or `causes`.
pub(crate) fn list<'y>(root: Node<'y>, key: &str) -> Result<Vec<Node<'y>>> {
    // The version comes first: a later one may have keys that this one doesn't know.
    match root.get("version") {
        Some(version) if version.text() == Some(VERSION) => {}
        Some(version) => {
            let error = invalid(
                version,
                format!("this jobcond reads only version {VERSION} of the rule file format"),
            );
            return Err(error.with_help("a later version needs a later jobcond"));
        }
        None => return Err(invalid(root, "the rule file has no `version`").with_help(SHAPE)),
    }
    refuse_unknown_keys(root, &["version", LET, "rules", "causes"])?;
    let has_other_list = root.get("rules").or(root.get("causes")).is_some();
    match root.get(key) {
        Some(list) if list.is_sequence() => Ok(list.items().collect()),
        None if has_other_list => Ok(Vec::new()),
        _ => Err(invalid(root, format!("the rule file has no list `{key}`")).with_help(SHAPE)),
    }
}

pub(crate) fn invalid(node: Node<'_>, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Rules, message).at(node.span())
}

/// Moves an error from its place in an expression to its place in the file.
pub(crate) fn in_scalar(error: Error, scalar: Node<'_>) -> Error {
    let span = match error.span() {
        Some(span) => scalar.source_span(span),
        None => scalar.span(),
    };
    error.without_origin().at(span)
}

/// The text of the value of `key`, if YAML took all that was written for text.
pub(crate) fn whole_text<'y>(node: Node<'y>, key: &str) -> Result<&'y str> {
    if let Some(span) = node.swallowed_text() {
        let error = Error::new(
            ErrorKind::Rules,
            format!("YAML doesn't take this as part of `{key}`"),
        );
        return Err(error
            .at(span)
            .with_help("put the whole expression in single quotes"));
    }
    node.text().ok_or_else(|| {
        invalid(node, format!("`{key}` must be text")).with_help("put it in single quotes")
    })
}

pub(crate) fn refuse_unknown_keys(mapping: Node<'_>, known: &[&str]) -> Result<()> {
    if !mapping.is_mapping() {
        return Err(invalid(
            mapping,
            format!("expected a mapping with the keys {}", listed(known, "and")),
        ));
    }
    let mut keys = mapping
        .members()
        .map(|(key, _)| (key, key.text().unwrap_or_default()));
    let Some((key, name)) = keys.find(|(_, name)| !known.contains(name)) else {
        return Ok(());
    };
    let help = match closest(name.trim_end_matches("Condition"), known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the keys here are {}", listed(known, "and")),
    };
    Err(invalid(key, format!("unknown key `{}`", abridged(name, 60))).with_help(help))
}
