//! A name under `let` that nothing uses.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "unused-name",
    severity: Severity::Warning,
    hooks: &[],
};
