//! An Argo step that waits for success alone.

use crate::kubernetes::verdict::State;
use crate::tools::lint::finding::{Finding, Severity};
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::setting::Setting;

pub(super) static RULE: LintRule = LintRule {
    name: "no-failure-condition",
    severity: Severity::Warning,
    hooks: &[],
};

pub(crate) fn finding(setting: &Setting<'_>, success: &str) -> Option<Finding> {
    if setting.is_allowed(RULE.name) || !can_fail(setting) {
        return None;
    }
    let help = match setting.selector_for(Half::Failure) {
        Some(selector) => format!("add `failureCondition: {selector}`"),
        None if setting.step.is_some_and(|step| step.has_deadline) => return None,
        None => "add a `failureCondition`; if no field tells the failure, give the template an `activeDeadlineSeconds`".to_owned(),
    };
    let kind = match setting.kind {
        Some(_) => setting.kind_name(),
        None => "object".to_owned(),
    };
    let message =
        format!("there is no failure condition, so if the {kind} fails, the step waits for ever");
    Some(RULE.finding(Problem::new(trimmed_span(success), message, help)))
}

fn can_fail(setting: &Setting<'_>) -> bool {
    if setting.has_stages() {
        let mut stages = setting.record().life_cycle().iter();
        // A rollout's one failure is a deadline that Argo can't read.
        return !setting.record().is_ongoing()
            && stages.any(|stage| stage.state() == State::Failed);
    }
    // Each of Kubernetes' own kinds that can fail has a record.
    let is_own = |group: &str| !group.contains('.') || group.ends_with(".k8s.io");
    !setting.kind.is_some_and(|kind| is_own(kind.group))
}
