//! The evidence that could not be listed.

use std::collections::BTreeSet;

use jobcond::causes::{Listing, Scope};
use jobcond::text::listed;
use jobcond::{Diagnosis, Error};

use crate::cluster::FetchError;

/// A role that grants little is refused dozens of types.
const MOST_KINDS_NAMED: usize = 6;

#[derive(Default)]
pub(crate) struct Unseen {
    failures: Vec<FailedListing>,
    /// The kinds that a warning has named.
    told: BTreeSet<String>,
}

#[derive(Clone)]
struct FailedListing {
    listing: Listing,
    is_refusal: bool,
    error: Error,
}

impl Unseen {
    pub(crate) const CAUSES_MISSED: &str = "so a cause may be missed";

    /// A type or an object that doesn't exist hides nothing.
    pub(crate) fn add(&mut self, listing: Listing, error: FetchError) {
        let (is_refusal, error) = match error {
            FetchError::Forbidden(error) => (true, error),
            FetchError::Failed(error) => (false, error),
            FetchError::NoSuchType(_) | FetchError::NoSuchName(_) | FetchError::NoMatch(_) => {
                return;
            }
        };
        self.failures.push(FailedListing {
            listing,
            is_refusal,
            error,
        });
    }

    /// If its type has failed already, takes it for failed too, and says so. Each try may take a timeout.
    pub(super) fn add_if_futile(&mut self, listing: &Listing) -> bool {
        let is_alike = |it: &&FailedListing| {
            let other = &it.listing;
            (&other.group, &other.kind, &other.namespace)
                == (&listing.group, &listing.kind, &listing.namespace)
        };
        let Some(earlier) = self.failures.iter().find(is_alike) else {
            return false;
        };
        self.failures.push(FailedListing {
            listing: listing.clone(),
            ..earlier.clone()
        });
        true
    }

    /// For a mirror, which says anew what it lacks. What has been told stays told.
    #[cfg(feature = "kube")]
    pub(crate) fn forget_failures(&mut self) {
        self.failures.clear();
    }

    /// The loss of this kind is told in another way.
    #[cfg(feature = "kube")]
    pub(crate) fn leave_untold(&mut self, kind: &str) {
        self.told.insert(kind.to_owned());
    }

    pub(crate) fn first_error(&self) -> Option<&Error> {
        self.failures.first().map(|it| &it.error)
    }

    /// Notes on each diagnosis what it lacks. Gives one warning for them all, if that has news.
    pub(crate) fn note_on(&mut self, diagnoses: &mut [Diagnosis], scope: &Scope) -> Option<String> {
        let mut new_error = None;
        for diagnosis in diagnoses {
            let mut kinds = BTreeSet::new();
            for failure in &self.failures {
                if scope.is_missed_by(&failure.listing, failure.is_refusal, diagnosis) {
                    kinds.insert(failure.listing.kind.clone());
                    if self.told.insert(failure.listing.kind.clone()) {
                        new_error.get_or_insert(&failure.error);
                    }
                }
            }
            if !kinds.is_empty() {
                diagnosis.note_missing_evidence(&lack_of(&kinds));
            }
        }
        let error = new_error?;
        Some(cant_see(&plurals(&self.told), Self::CAUSES_MISSED, error))
    }

    /// As in `can't see Events`, for all that has been warned of.
    pub(super) fn lack(&self) -> String {
        lack_of(&self.told)
    }
}

fn lack_of(kinds: &BTreeSet<String>) -> String {
    format!("can't see {}", plurals(kinds))
}

/// As in `Events or Pods`.
pub(crate) fn plurals(kinds: &BTreeSet<String>) -> String {
    let named = kinds.iter().take(MOST_KINDS_NAMED);
    let mut names: Vec<_> = named.map(|kind| plural(kind)).collect();
    if kinds.len() > MOST_KINDS_NAMED {
        names.push(format!("{} more", kinds.len() - MOST_KINDS_NAMED));
    }
    listed(&names, "or")
}

fn plural(kind: &str) -> String {
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{stem}ies"),
        _ if kind.ends_with('s') => format!("{kind}es"),
        _ => format!("{kind}s"),
    }
}

pub(crate) fn cant_see(types: &str, consequence: &str, error: &Error) -> String {
    format!("can't see {types}, {consequence}: {}", error.message())
}
