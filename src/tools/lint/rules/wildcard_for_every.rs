//! `*` taken for "every".

use super::{Check, Facts, Problem, Rule, Severity, Visit};
use crate::syntax::ast::StepKind;
use crate::syntax::functions::Types;

pub(super) static RULE: Rule = Rule {
    name: "wildcard-for-every",
    severity: Severity::Warning,
    summary: r#"`*` taken for "every""#,
    details: "A wildcard picks one member of an object: the first from which the following keys find\n\
        something. On an array it finds nothing. To look at all members, take `@values` or use\n\
        `any` and `all`.",
    flagged: "-e 'status.replicaStatuses.*.failed > 0'",
    fixed: "-e 'status.replicaStatuses.@values.#(failed > 0)'",
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let StepKind::Wildcard(pattern) = &visit.step.kind else {
        return None;
    };
    let (message, help) = if visit.on.types == Types::ARRAY {
        (
            "a wildcard matches the keys of an object, and finds nothing in a list",
            "write `#` for every element, or `#(...)#` for those that pass a test; `@values` is for objects",
        )
    } else if pattern != "*" {
        return None;
    } else if facts.cx.setting.wants_gjson() {
        (
            "`*` picks the first member that fits, not every member",
            "query all of them: `@values.#(...)#`",
        )
    } else {
        (
            "`*` picks the first member that fits, not every member",
            "query all of them with `@values.#(...)#`, or use `any(object, test)` or `all(object, test)`",
        )
    };
    Some(Problem::new(visit.step.span, message, help))
}
