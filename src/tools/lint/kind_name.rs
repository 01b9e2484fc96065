//! The name of a kind, whether or not it is built in.

use std::fmt;

use crate::kubernetes::kinds::Kind;
use crate::kubernetes::objects::qualified_kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KindName<'a> {
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
}

impl<'a> KindName<'a> {
    pub(crate) const ANY: Self = Self::new("*", "*");
    pub(crate) const JOB: Self = Self::new("batch", "Job");

    pub(crate) const fn new(group: &'a str, kind: &'a str) -> Self {
        Self { group, kind }
    }

    pub(crate) fn of(record: &'a Kind) -> Self {
        Self::new(record.group(), record.name())
    }
}

impl fmt::Display for KindName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&qualified_kind(self.group, self.kind))
    }
}

/// A [`KindName`] that owns its texts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct OwnedKindName {
    group: String,
    kind: String,
}

impl OwnedKindName {
    pub(crate) fn new(group: &str, kind: &str) -> Self {
        Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
        }
    }

    pub(crate) fn borrowed(&self) -> KindName<'_> {
        KindName::new(&self.group, &self.kind)
    }
}
