//! The built-in kinds: one record for each, with all that jobcond knows about it.
//!
//! ```
//! let job = jobcond::kinds::get("batch", "Job").unwrap();
//! assert_eq!(job.api_version(), "batch/v1");
//! assert!(jobcond::kinds::all().any(|kind| kind.name() == "RayJob"));
//! ```

pub(crate) mod kind;
mod records;
pub(crate) mod state_field;

use kind::KatibDefaults;
pub use kind::Kind;

/// Every built-in kind, with those of one API group together.
pub fn all() -> impl Iterator<Item = &'static Kind> {
    records::GROUPS.iter().copied().flatten()
}

/// The built-in kind of this API group and name. The core group is `""`.
pub fn get(group: &str, name: &str) -> Option<&'static Kind> {
    all().find(|kind| kind.name() == name && kind.group() == group)
}

/// Katib picks its defaults by the kind's name alone, so a Volcano Job gets those of a batch Job.
pub(crate) fn katib_defaults(name: &str) -> Option<KatibDefaults> {
    all()
        .filter(|kind| kind.name() == name)
        .find_map(|kind| kind.katib_defaults)
}
