//! What bounds the work on one life cycle. docs/lint.md states these limits.

use std::fmt;

use crate::tools::lint::walk::DEEPEST;

/// Of one rule, where each is held against all the others.
pub(crate) const MOST_CONDITIONS: usize = 16;
/// Of one condition. Each is compiled by itself and run at every stage.
pub(super) const MOST_TESTS: usize = 64;
/// Of the samples, for one condition. A large sample or test counts as several.
pub(super) const MOST_VARIATIONS: usize = 20_000;

/// Why a condition was not run, or not at every stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Conditions,
    Tests,
    Variations,
    PathLength,
    /// One of [`Limits`](crate::Limits), with its error's message.
    Evaluation(String),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conditions => write!(
                f,
                "its rule has more than the limit of {MOST_CONDITIONS} conditions"
            ),
            Self::Tests => write!(f, "it has more than the limit of {MOST_TESTS} tests"),
            Self::Variations => write!(
                f,
                "it takes more than the limit of {MOST_VARIATIONS} variations of the samples"
            ),
            Self::PathLength => write!(f, "a path has more than the limit of {DEEPEST} keys"),
            Self::Evaluation(message) => f.write_str(message),
        }
    }
}
