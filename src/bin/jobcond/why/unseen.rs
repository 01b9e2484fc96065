//! What a user may not list.

use jobcond::Error;
use jobcond::text::listed;

use crate::cluster::{ObjectType, Target};
use crate::output::Console;

/// The types that could not be listed, for one warning.
#[derive(Default)]
pub(crate) struct Unseen {
    types: Vec<String>,
    pub(super) first_error: Option<Error>,
}

impl Unseen {
    pub(crate) const CAUSES_MISSED: &str = "so a cause may be missed";

    pub(crate) fn add(&mut self, target: &Target, error: Error) {
        let plural = match &target.type_ {
            ObjectType::Kind { kind, .. } => format!("{kind}s"),
            ObjectType::Typed(typed) => typed.clone(),
        };
        if !self.types.contains(&plural) {
            self.types.push(plural);
            // The answers come in any order.
            self.types.sort();
            self.first_error.get_or_insert(error);
        }
    }

    /// Names all the types, if one has been added since the last warning.
    pub(crate) fn warning(&mut self, consequence: &str) -> Option<String> {
        let error = self.first_error.take()?;
        Some(cant_see(&listed(&self.types, "or"), consequence, &error))
    }

    pub(super) fn warn(&mut self, consequence: &str, console: &mut Console) {
        if let Some(warning) = self.warning(consequence) {
            console.warn(&warning);
        }
    }
}

pub(crate) fn cant_see(types: &str, consequence: &str, error: &Error) -> String {
    format!("can't see {types}, {consequence}: {}", error.message())
}
