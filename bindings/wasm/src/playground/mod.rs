//! The requests that serve the playground. Each puts together the library's answers for one of its views.

mod kinds;
mod paste;
mod translations;
mod trial;

use std::sync::LazyLock;

use jobcond::causes::CauseRules;
use jobcond::{Limits, RuleSet};
use jobcond_bindings::clock;

pub(crate) use kinds::{KindName, kinds};
pub(crate) use paste::Paste;
pub(crate) use trial::Trial;

// Both go by the host's clock, as the module has none of its own.
static RULES: LazyLock<RuleSet> =
    LazyLock::new(|| RuleSet::builtin_with(&clock::options(Limits::default())));
static CAUSE_RULES: LazyLock<CauseRules> =
    LazyLock::new(|| CauseRules::builtin_with(&clock::options(Limits::default())));
