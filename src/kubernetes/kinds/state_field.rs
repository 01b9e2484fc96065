//! A field that says where a job stands, and its values.

pub(super) const PHASE: &str = "status.phase";
pub(crate) const CONDITION_TYPE: &str = "status.conditions.#.type";
pub(crate) const CONDITION_STATUS: &str = "status.conditions.#.status";
pub(crate) const CONDITION_REASON: &str = "status.conditions.#.reason";

type Values = &'static [&'static str];

#[derive(Clone, Copy)]
pub(crate) struct StateField {
    pub(crate) path: &'static str,
    /// The values that stand for success. The linter suggests the first.
    pub(crate) succeeded: Values,
    /// The values that stand for failure. The linter suggests the first.
    pub(crate) failed: Values,
    pub(crate) others: Values,
    /// Whether there are no values beyond these.
    pub(crate) is_complete: bool,
}

impl StateField {
    /// A field that may have more values than are listed, from other versions or other controllers.
    pub(super) const fn open(path: &'static str) -> Self {
        Self {
            path,
            succeeded: &[],
            failed: &[],
            others: &[],
            is_complete: false,
        }
    }

    /// A field with the listed values and no others.
    pub(super) const fn complete(path: &'static str) -> Self {
        Self {
            is_complete: true,
            ..Self::open(path)
        }
    }

    pub(super) const fn succeeded(mut self, values: Values) -> Self {
        self.succeeded = values;
        self
    }

    pub(super) const fn failed(mut self, values: Values) -> Self {
        self.failed = values;
        self
    }

    pub(super) const fn others(mut self, values: Values) -> Self {
        self.others = values;
        self
    }

    /// Every listed value.
    pub(crate) fn all(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.succeeded
            .iter()
            .chain(self.failed)
            .chain(self.others)
            .copied()
    }

    pub(crate) fn has(&self, value: &str) -> bool {
        self.all().any(|listed| listed == value)
    }
}
