//! Reads kubectl's ways of naming objects.

use super::error;
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::cli) struct Target {
    /// As it was typed: `job`, `jobs.batch`, `po`.
    pub(super) type_: String,
    pub(super) choice: Choice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Name(String),
    Labels(String),
}

const FORMS: &str =
    "name objects as `TYPE/NAME...`, `TYPE NAME...` or `TYPE -l SELECTOR`, or pass `-` alone";

impl Target {
    pub(in crate::cli) fn parse_all(words: &[String], selector: Option<&str>) -> Result<Vec<Self>> {
        let misuse = |message: String| Err(error(message).with_help(FORMS));
        match (words, selector) {
            _ if words.iter().any(|word| word == "-") => {
                misuse("`-` goes with no other object or selector".into())
            }
            ([types], Some(selector)) if !types.contains('/') => types
                .split(',')
                .map(|type_| Self::new(type_, Choice::Labels(selector.to_owned())))
                .collect(),
            (_, Some(_)) => misuse("a selector can't be used with names".into()),
            ([word], None) if !word.contains('/') => misuse(format!(
                "`{word}` is no file, and as a type it needs a name or a selector"
            )),
            ([type_, names @ ..], None) if !words.iter().any(|word| word.contains('/')) => {
                names.iter().map(|name| Self::named(type_, name)).collect()
            }
            _ => {
                (words.iter())
                    .map(|word| match word.split_once('/') {
                        Some((type_, name)) if !name.contains('/') => Self::named(type_, name),
                        _ => Err(error(format!("`{word}` is not of the form TYPE/NAME"))
                            .with_help(FORMS)),
                    })
                    .collect()
            }
        }
    }

    fn named(type_: &str, name: &str) -> Result<Self> {
        check_name(name, "name")?;
        Self::new(type_, Choice::Name(name.to_owned()))
    }

    fn new(type_: &str, choice: Choice) -> Result<Self> {
        check_name(type_, "type").map(|()| Self {
            type_: type_.to_owned(),
            choice,
        })
    }
}

/// Refuses text that would change the meaning of a URL or of a field selector.
pub(super) fn check_name(name: &str, noun: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:@".contains(c);
    if matches!(name, "" | "." | "..") || !name.chars().all(is_plain) {
        return Err(error(format!("`{name}` is not a valid {noun}")));
    }
    Ok(())
}
