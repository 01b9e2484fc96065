//! What is asked of a cluster, and kubectl's ways of naming it.

use std::fmt;

use jobcond::Error;
use jobcond::causes::Listing;
use jobcond::objects::qualified_kind;
use jobcond::text::abridged;

use super::args::SelectionArgs;
use super::error::cluster_error;
use crate::output::LONGEST_NAME;

/// Some objects of one type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub(crate) type_: ObjectType,
    /// It doesn't count for a type that has no namespaces.
    pub(crate) namespace: Namespace,
    pub(crate) selection: ObjectSelection,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ObjectType {
    /// As it was typed: `job`, `jobs.batch`, `po`.
    Typed(String),
    /// As in a manifest or an owner reference, in the version that the server prefers.
    Kind { group: String, kind: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Namespace {
    /// That of `-n`, or else the context's.
    Default,
    Named(String),
    /// Not for a selection by name.
    All,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ObjectSelection {
    Name(String),
    Labels(String),
    /// A field selector.
    Fields(String),
    All,
}

impl ObjectType {
    pub(crate) fn of_kind(group: &str, kind: &str) -> Self {
        let (group, kind) = (group.to_owned(), kind.to_owned());
        Self::Kind { group, kind }
    }
}

impl fmt::Display for ObjectType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Typed(typed) => f.write_str(typed),
            Self::Kind { group, kind } => f.write_str(&abridged(&qualified_kind(group, kind), 300)),
        }
    }
}

impl From<&Listing> for Target {
    fn from(listing: &Listing) -> Self {
        let listing = listing.clone();
        let by_labels = listing.selector.map(ObjectSelection::Labels);
        let by_fields = listing.field_selector.map(ObjectSelection::Fields);
        Self {
            type_: ObjectType::of_kind(&listing.group, &listing.kind),
            namespace: listing.namespace.map_or(Namespace::All, Namespace::Named),
            selection: by_labels.or(by_fields).unwrap_or(ObjectSelection::All),
        }
    }
}

impl Target {
    /// Reads `TYPE/NAME...`, `TYPE NAME...` or `TYPE,...`.
    pub(crate) fn parse_all(words: &[String], args: &SelectionArgs) -> Result<Vec<Self>, Error> {
        if words.iter().any(|word| word == "-") {
            return Err(misuse("`-` goes with no other object or selector"));
        }
        let has_slash = words.iter().any(|word| word.contains('/'));
        match (words, args.flag()) {
            ([types], _) if !has_slash => types
                .split(',')
                .map(|type_| Self::typed(type_, args.namespace(), args.selection()))
                .collect(),
            (_, Some("-l")) => Err(misuse("a selector can't be used with names")),
            (_, Some(flag)) => Err(misuse(format!("`{flag}` can't be used with names"))),
            ([type_, names @ ..], None) if !has_slash => {
                names.iter().map(|name| Self::named(type_, name)).collect()
            }
            (_, None) => words.iter().map(|word| Self::parse(word)).collect(),
        }
    }

    /// The object that a manifest or a reference names.
    pub(crate) fn of_object(
        group: &str,
        kind: &str,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Self, Error> {
        // The names of roles and bindings may have nearly any character.
        if group != "rbac.authorization.k8s.io" || name.contains(['/', '%']) {
            check_name(name, "name")?;
        }
        let namespace = match namespace {
            None | Some("") => Namespace::Default,
            Some(namespace) => {
                check_name(namespace, "namespace")?;
                Namespace::Named(namespace.to_owned())
            }
        };
        Ok(Self {
            type_: ObjectType::of_kind(group, kind),
            namespace,
            selection: ObjectSelection::Name(name.to_owned()),
        })
    }

    /// `None` if it selects objects in another way.
    pub(crate) fn name(&self) -> Option<&str> {
        match &self.selection {
            ObjectSelection::Name(name) => Some(name),
            ObjectSelection::Labels(_) | ObjectSelection::Fields(_) | ObjectSelection::All => None,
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
        let selection = ObjectSelection::Name(name.to_owned());
        Self::typed(type_, Namespace::Default, selection)
    }

    fn typed(type_: &str, namespace: Namespace, selection: ObjectSelection) -> Result<Self, Error> {
        check_name(type_, "type")?;
        Ok(Self {
            type_: ObjectType::Typed(type_.to_owned()),
            namespace,
            selection,
        })
    }
}

pub(crate) fn misuse(message: impl Into<String>) -> Error {
    cluster_error(message).with_help(
        "name objects as `TYPE/NAME...`, `TYPE NAME...`, `TYPE -l SELECTOR` or `TYPE --all`, \
        or pass `-` alone",
    )
}

/// Refuses what no Kubernetes name looks like. Even when it is percent-encoded, `..` would change
/// the meaning of a URL, and a comma that of a field selector.
pub(super) fn check_name(name: &str, noun: &str) -> Result<(), Error> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:@".contains(c);
    if matches!(name, "" | "." | "..") || !name.chars().all(is_plain) {
        let name = abridged(name, LONGEST_NAME);
        return Err(cluster_error(format!("`{name}` is not a valid {noun}")));
    }
    Ok(())
}
