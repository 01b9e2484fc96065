//! The programs that conditions are written for.

use crate::options::Dialect;

/// What will run the conditions. It deserialises from its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// This crate, in the dialect of the options.
    #[default]
    Jobcond,
    /// Katib, which runs Go gjson 1.14.1.
    Katib,
    /// A resource template of Argo Workflows.
    Argo,
}

impl Target {
    /// Whether it has the built-in modifier of this name.
    pub(crate) fn has_modifier(self, name: &str) -> bool {
        self != Self::Katib || name != "dig"
    }

    /// The only dialect that it reads, unless it reads them all.
    pub(crate) fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Jobcond => None,
            Self::Katib => Some(Dialect::Gjson),
            Self::Argo => Some(Dialect::Argo),
        }
    }
}
