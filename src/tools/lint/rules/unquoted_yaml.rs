//! YAML that swallows part of an unquoted expression.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "unquoted-yaml",
    severity: Severity::Error,
    hooks: &[],
};
