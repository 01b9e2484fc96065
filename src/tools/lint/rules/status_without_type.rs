//! A condition's status tested without its type.

use super::wrong_outcome::misfires;
use crate::kubernetes::kinds::state_field::CONDITION_STATUS;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule};
use crate::tools::lint::walk::Facts;

pub(super) static RULE: LintRule = LintRule {
    name: "status-without-type",
    severity: Severity::Warning,
    hooks: &[Hook::Together(check)],
};

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    misfires(all, is_cause, "test the condition's type too; ")
}

pub(super) fn is_cause(facts: &Facts<'_>) -> bool {
    facts.cx.setting.has_condition_types()
        && !facts.tests.is_empty()
        && facts
            .tests
            .iter()
            .all(|test| test.subject.is_at(CONDITION_STATUS))
}
