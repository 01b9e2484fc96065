//! A rule that disagrees with one of its own stages.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "wrong-stage",
    severity: Severity::Error,
    hooks: &[],
};
