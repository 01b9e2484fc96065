//! What Kubernetes allows as a label's key and value, and so in a selector.

use std::fmt;

const LONGEST_NAME: usize = 63;
const LONGEST_PREFIX: usize = 253;

/// Why a key or a value is refused. `Display` completes a sentence that starts with "a key".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameFault {
    Character(char),
    /// Something other than a letter or a digit at one end.
    Edge,
    TooLong,
    /// What is before a `/` must be a DNS name.
    Prefix,
}

impl fmt::Display for NameFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(' ') => f.write_str("can't have a space"),
            Self::Character(c) if c.is_ascii_graphic() => write!(f, "can't have `{c}`"),
            Self::Character(c) => write!(f, "can't have `{c}` (U+{:04X})", u32::from(*c)),
            Self::Edge => f.write_str("must start and end with a letter or a digit"),
            Self::TooLong => write!(f, "can have at most {LONGEST_NAME} characters"),
            Self::Prefix => write!(
                f,
                "can have a `/` only after a DNS name in lower case, of at most {LONGEST_PREFIX} characters"
            ),
        }
    }
}

pub(crate) fn key_fault(key: &str) -> Option<NameFault> {
    let Some((prefix, name)) = key.split_once('/') else {
        return name_fault(key);
    };
    foreign_character(prefix)
        .or_else(|| name_fault(name))
        .or_else(|| (!is_dns_name(prefix)).then_some(NameFault::Prefix))
}

pub(crate) fn value_fault(value: &str) -> Option<NameFault> {
    if value.is_empty() {
        return None;
    }
    name_fault(value)
}

fn name_fault(name: &str) -> Option<NameFault> {
    if let Some(fault) = foreign_character(name) {
        Some(fault)
    } else if !has_plain_edges(name) {
        Some(NameFault::Edge)
    } else if name.len() > LONGEST_NAME {
        Some(NameFault::TooLong)
    } else {
        None
    }
}

fn foreign_character(name: &str) -> Option<NameFault> {
    let is_allowed = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    let foreign = name.chars().find(|c| !is_allowed(c));
    foreign.map(NameFault::Character)
}

fn has_plain_edges(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    name.starts_with(is_plain) && name.ends_with(is_plain)
}

fn is_dns_name(prefix: &str) -> bool {
    prefix.len() <= LONGEST_PREFIX
        && !prefix.contains(|c: char| c == '_' || c.is_ascii_uppercase())
        && prefix.split('.').all(has_plain_edges)
}
