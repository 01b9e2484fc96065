//! Reads kubectl's ways of naming objects.

use jobcond::Error;

use super::error::cluster_error;

/// The objects of one type that have a name or match a selector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WatchTarget {
    /// As it was typed: `job`, `jobs.batch`, `po`.
    pub(super) type_: String,
    pub(super) selection: ObjectSelection,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ObjectSelection {
    Names(Vec<String>),
    Labels(String),
}

impl WatchTarget {
    pub(crate) fn parse_all(words: &[String], selector: Option<&str>) -> Result<Vec<Self>, Error> {
        if words.iter().any(|word| word == "-") {
            return Err(misuse("`-` goes with no other object or selector"));
        }
        let has_slash = words.iter().any(|word| word.contains('/'));
        match (words, selector) {
            ([types], Some(selector)) if !has_slash => types
                .split(',')
                .map(|type_| Self::new(type_, ObjectSelection::Labels(selector.to_owned())))
                .collect(),
            (_, Some(_)) => Err(misuse("a selector can't be used with names")),
            ([word], None) if !has_slash => Err(misuse(format!(
                "`{word}` is no file, and as a type it needs a name or a selector"
            ))),
            ([type_, names @ ..], None) if !has_slash => {
                names.iter().map(|name| Self::named(type_, name)).collect()
            }
            (_, None) => words.iter().map(|word| Self::parse(word)).collect(),
        }
    }

    /// Reads `TYPE/NAME`.
    fn parse(word: &str) -> Result<Self, Error> {
        match word.split_once('/') {
            Some((type_, name)) if !name.contains('/') => Self::named(type_, name),
            _ => Err(misuse(format!("`{word}` is not of the form TYPE/NAME"))),
        }
    }

    fn named(type_: &str, name: &str) -> Result<Self, Error> {
        check_name(name, "name")?;
        Self::new(type_, ObjectSelection::Names(vec![name.to_owned()]))
    }

    fn new(type_: &str, selection: ObjectSelection) -> Result<Self, Error> {
        check_name(type_, "type")?;
        Ok(Self {
            type_: type_.to_owned(),
            selection,
        })
    }
}

fn misuse(message: impl Into<String>) -> Error {
    cluster_error(message).with_help(
        "name objects as `TYPE/NAME...`, `TYPE NAME...` or `TYPE -l SELECTOR`, or pass `-` alone",
    )
}

/// Refuses what no Kubernetes name looks like. Even when it is percent-encoded, `..` would change
/// the meaning of a URL, and a comma that of a field selector.
pub(super) fn check_name(name: &str, noun: &str) -> Result<(), Error> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:@".contains(c);
    if matches!(name, "" | "." | "..") || !name.chars().all(is_plain) {
        return Err(cluster_error(format!("`{name}` is not a valid {noun}")));
    }
    Ok(())
}
