//! What the bindings share: the requests that a host writes as JSON, and the library's calls for each.

pub mod clock;
mod compiled;
mod diagnosis;
pub mod document;
mod evidence;
mod lint;
pub mod mistaken;
mod rule_set;
mod subject;

pub use compiled::{CompiledProgram, CompiledRule, ProgramDefinition, RuleDefinition, sources_of};
pub use evidence::{EvidenceDefinition, Given, KeptEvidence};
pub use lint::LintRequest;
pub use rule_set::{CompiledRuleSet, RuleSetDefinition};
pub use subject::{RuleOrSet, Subject};

use jobcond::{Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads what a host wrote. Its user may have misspelt a dialect or a limit.
///
/// # Errors
/// [`ErrorKind::Value`], saying what is wrong with it.
pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|error| {
        // The place is in text that the user never saw.
        let place = format!(" at line {} column {}", error.line(), error.column());
        Error::new(ErrorKind::Value, error.to_string().trim_end_matches(&place))
    })
}

/// Writes an answer for a host.
pub fn to_json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).expect("the library's types are all JSON")
}

/// An array of an error and those that were found with it.
pub fn error_json(error: &Error) -> String {
    to_json(&error.iter().map(Shown::error).collect::<Vec<_>>())
}

/// An error or a finding as the library serialises it, with its one line and its drawing.
#[derive(Serialize)]
struct Shown<T> {
    #[serde(flatten)]
    inner: T,
    display: String,
    rendered: String,
}

impl<'e> Shown<&'e Error> {
    fn error(error: &'e Error) -> Self {
        Self {
            inner: error,
            display: error.to_string(),
            rendered: error.render(),
        }
    }
}
