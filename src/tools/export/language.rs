//! The languages that a condition can be put into.

use std::str::FromStr;

use crate::error::{Error, ErrorKind};
use crate::text::{abridged, listed};

/// What [`condition`](super::condition) translates to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[derive(strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    /// The gjson that Katib runs.
    Gjson,
    /// A selector for a resource template of Argo Workflows.
    Argo,
    /// A CEL expression for Flux's `healthCheckExprs`.
    Cel,
    /// A Lua chunk for Argo CD, which reads `obj` and returns `true` or `false`.
    Lua,
    /// The default dialect, with logic and comparisons in place of gjson's filters.
    Jobcond,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[Self::Gjson, Self::Argo, Self::Cel, Self::Lua, Self::Jobcond];

    /// Its name on the command line, which `parse` reads back.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A few words that tell it from the others, for a menu or a help text.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Gjson => "plain gjson, for Katib",
            Self::Argo => "a selector, for Argo Workflows",
            Self::Cel => "CEL, for Flux",
            Self::Lua => "Lua, for Argo CD",
            Self::Jobcond => "the default dialect, in its plainest form",
        }
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|language| language.name() == name);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|it| format!("`{it}`")).collect();
            let message = format!("there is no language `{}`", abridged(name, 40));
            Error::new(ErrorKind::Value, message)
                .with_help(format!("write {}", listed(&names, "or")))
        })
    }
}
