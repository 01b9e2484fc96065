//! The rule file: a small, versioned YAML format with the lists `rules` and `causes`.
//!
//! Here is what the two have in common. docs/rules.md describes it.

use std::collections::HashSet;

use super::causes::CauseRules;
use super::verdict::RuleSet;
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::options::Options;
use crate::text::{abridged, closest, listed};

const VERSION: &str = "1";

const SHAPE: &str =
    "a rule file has `version: 1` and a list `rules`; `jobcond rules Job` prints an example";

/// All that a rule file has.
#[derive(Debug, Default)]
pub struct RuleFile {
    /// The list `rules`.
    pub rules: RuleSet,
    /// The list `causes`.
    pub causes: CauseRules,
}

/// Reads a rule file.
///
/// # Errors
/// The first thing that is wrong in either list, with its place in `text`.
pub fn read(text: &str, options: &Options) -> Result<RuleFile> {
    read_documents(text, options).map_err(|error| error.in_source(text.as_bytes()))
}

fn read_documents(text: &str, options: &Options) -> Result<RuleFile> {
    let documents = yaml::documents(text, &options.limits).collect::<Result<Vec<_>>>()?;
    if documents.is_empty() {
        return Err(Error::new(ErrorKind::Rules, "the rule file is empty").with_help(SHAPE));
    }
    let mut file = RuleFile::default();
    let (mut kinds, mut causes) = (HashSet::new(), HashSet::new());
    for document in &documents {
        let root = document.root();
        file.rules.read_document(root, &mut kinds, options)?;
        file.causes.read_document(root, &mut causes, options)?;
    }
    Ok(file)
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
    refuse_unknown_keys(root, &["version", "rules", "causes"])?;
    let has_other_list = root.members().count() > 1;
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
