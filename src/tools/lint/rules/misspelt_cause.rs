//! A cause whose name is nearly a built-in one's.

use std::ops::Range;

use crate::kubernetes::causes::rules::builtin_names;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::wording::is_near_miss;

pub(crate) static RULE: LintRule = LintRule {
    name: "misspelt-cause",
    severity: Severity::Warning,
    hooks: &[],
};

#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, reason = "rule files are YAML")
)]
pub(crate) fn problem(name: &str, span: Range<usize>) -> Option<Problem> {
    if builtin_names().any(|builtin| builtin == name) {
        return None;
    }
    let letters = name.replace(['-', '_'], "");
    let meant = builtin_names().find(|builtin| is_near_miss(&letters, builtin))?;
    Some(Problem::new(
        span,
        format!("this adds the cause {name}, and leaves the built-in {meant} as it is"),
        format!("to replace that one, write `{meant}`"),
    ))
}
