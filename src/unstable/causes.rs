//! What `why` and `wait` need of causes.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::kubernetes::causes::{Cause, Evidence};
use crate::kubernetes::objects::Object;

pub use crate::kubernetes::causes::cause::FailedRun;
#[cfg(feature = "yaml")]
pub use crate::kubernetes::rule_file::{RuleFile, read as read_rule_file};

/// As [`Evidence::add`]. Gives the object's position, the same for each version of it; an Event has none.
///
/// # Errors
/// As [`Evidence::add`].
pub fn add(evidence: &mut Evidence, object: &Object<'_>) -> Result<Option<usize>> {
    evidence.insert(object)
}

/// The object at a position that [`add`] gave.
pub fn object_at(evidence: &Evidence, position: usize) -> Object<'_> {
    evidence.records[position].object()
}

/// Those of the workloads at these positions that no other of them owns, in order.
///
/// # Errors
/// If so many of them share their Pods that finding all their causes would take too long.
pub fn top_level(evidence: &Evidence, workloads: &[usize]) -> Result<Vec<usize>> {
    evidence.top_level(workloads)
}

/// The groups and kinds of absent objects that may stand between a workload and a cause.
pub fn kinds_missing(evidence: &Evidence) -> BTreeSet<(&str, &str)> {
    evidence.kinds_missing()
}

/// Forgets the deleted objects and Events that have nothing to do with these workloads. Positions change.
pub fn forget_unrelated<'o>(evidence: &mut Evidence, workloads: impl Iterator<Item = Object<'o>>) {
    evidence.forget_unrelated(workloads);
}

/// The run of a container whose log may say more about the cause.
pub fn failed_run(cause: &Cause) -> Option<&FailedRun> {
    cause.log.as_ref()
}
