//! `*` taken for "every".

use crate::options::Dialect;
use crate::syntax::ast::StepKind;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};

pub(super) static RULE: LintRule = LintRule {
    name: "wildcard-for-every",
    severity: Severity::Warning,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let StepKind::Wildcard(pattern) = &applied.step.kind else {
        return None;
    };
    if applied.on.types == Types::ARRAY {
        let message = "a wildcard matches the keys of an object, and finds nothing in a list";
        let help = "write `#` for every element, or `#(...)#` for those that pass a test; `@values` is for objects";
        return Some(Problem::new(applied.step.span, message, help));
    }
    if pattern != "*" {
        return None;
    }
    let message = "`*` picks the first member that fits, not every member";
    let help = match facts.dialect() {
        Dialect::Jobcond => {
            "query all of them with `@values.#(...)#`, or use `any(object, test)` or `all(object, test)`"
        }
        Dialect::Gjson | Dialect::Argo => "query all of them: `@values.#(...)#`",
    };
    Some(Problem::new(applied.step.span, message, help))
}
