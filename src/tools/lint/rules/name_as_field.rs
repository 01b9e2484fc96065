//! A `$name` that is read as a field.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "name-as-field",
    severity: Severity::Warning,
    hooks: &[],
};
