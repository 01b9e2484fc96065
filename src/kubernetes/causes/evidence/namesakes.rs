//! Shares out children and Events among the objects of one name, where no uid says whose they are.

use jiff::Timestamp;

use super::record::Record;

/// An object, and the others of its kind's name, namespace and name.
pub(super) struct Namesakes<'e> {
    pub(super) record: &'e Record,
    pub(super) others: Vec<&'e Record>,
}

/// The greater is the likelier to be meant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_group: bool,
    /// When it was created, unless that was too late.
    created_in_time: Option<Timestamp>,
}

impl Namesakes<'_> {
    /// Whether none of the others fits better a reference to this `group` that was made at `time`.
    pub(super) fn is_meant(&self, group: &str, time: Option<Timestamp>) -> bool {
        let fit = |record: &Record| Fit {
            has_group: *record.reference.group == *group,
            created_in_time: record.created.filter(|&created| Some(created) <= time),
        };
        self.others
            .iter()
            .all(|other| fit(other) <= fit(self.record))
    }
}
