//! What makes a cause the same one from one diagnosis to the next.

use jobcond::causes::{Cause, Outlook};

/// Not its count, time or message, which change with every retry.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CauseIdentity {
    pub(crate) name: String,
    pub(crate) outlook: Outlook,
    container: Option<String>,
    /// Only for an ending: a crash loop is the same one whatever it exits with.
    exit_code: Option<i64>,
}

impl CauseIdentity {
    pub(crate) fn of(cause: &Cause) -> Self {
        let is_ending = cause.outlook() == Outlook::Ended;
        Self {
            name: cause.name().to_owned(),
            outlook: cause.outlook(),
            container: cause.container().map(String::from),
            exit_code: cause.exit_code().filter(|_| is_ending),
        }
    }
}
