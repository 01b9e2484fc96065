//! Wildcards in a rule's group and kind: `*` for any, and `*.example.com` for the groups below that one.

use crate::error::{Error, ErrorKind, Result};

const ANY: &str = "*";

/// Of two rules that match an object, the one with the greater exactness counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Exactness {
    names_kind: bool,
    names_group: bool,
    /// A longer ending fits fewer groups.
    group_len: usize,
}

impl Exactness {
    pub(crate) fn of(group: &str, kind: &str) -> Self {
        Self {
            names_kind: !is_wildcard(kind),
            names_group: !is_wildcard(group),
            group_len: group.len(),
        }
    }
}

pub(crate) fn is_wildcard(pattern: &str) -> bool {
    pattern.starts_with(ANY)
}

pub(crate) fn matches(pattern: &str, name: &[u8]) -> bool {
    match pattern.strip_prefix(ANY) {
        Some(ending) => name.ends_with(ending.as_bytes()),
        None => name == pattern.as_bytes(),
    }
}

/// Refuses a group that no object could have.
pub(crate) fn check_group(group: &str) -> Result<()> {
    let refusal =
        |message, help: String| Err(Error::new(ErrorKind::Rules, message).with_help(help));
    match group.split_once('/') {
        Some((meant, _)) => refusal("a group has no version", format!("write `group: {meant}`")),
        None if group == "v1" => refusal("a group has no version", "write `group: ''`".into()),
        None if group != ANY && group.strip_prefix("*.").unwrap_or(group).contains(ANY) => refusal(
            "a wildcard stands for a whole group, or for its start",
            "write `'*'`, or as in `'*.example.com'`".into(),
        ),
        None => Ok(()),
    }
}

/// Refuses a kind that no object could have.
pub(crate) fn check_kind(kind: &str) -> Result<()> {
    if kind != ANY && kind.contains(ANY) {
        let error = Error::new(ErrorKind::Rules, "a wildcard stands for a whole kind");
        return Err(error.with_help("write `'*'`, or a rule for each kind"));
    }
    Ok(())
}
