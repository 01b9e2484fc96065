//! A rule file that `--rules` would refuse.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "invalid-rule-file",
    severity: Severity::Error,
    hooks: &[],
};
