//! An Argo step that has only a failure condition.

use crate::tools::lint::finding::{Finding, Severity};
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::setting::Setting;

pub(super) static RULE: LintRule = LintRule {
    name: "no-success-condition",
    severity: Severity::Warning,
    hooks: &[],
};

pub(crate) fn finding(setting: &Setting<'_>, failure: &str) -> Option<Finding> {
    if setting.is_allowed(RULE.name) || setting.step.is_some_and(|step| step.only_reads) {
        return None;
    }
    let help = match setting.selector_for(Half::Success) {
        Some(selector) => format!("add `successCondition: {selector}`"),
        None => "add a `successCondition`".to_owned(),
    };
    let message =
        "there is no success condition, so the step succeeds at once and this is tested only then";
    Some(RULE.finding(Problem::new(trimmed_span(failure), message, help)))
}
