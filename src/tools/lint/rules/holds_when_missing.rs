//! An Argo condition that holds before the object has a status.

use super::comma_is_or::{self, alternatives};
use crate::syntax::ast::{Expr, ExprKind, Requirement};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::Facts;

pub(super) static RULE: LintRule = LintRule {
    name: "holds-when-missing",
    severity: Severity::Warning,
    hooks: &[Hook::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let setting = facts.cx.setting;
    let is_new_object = !setting.step.is_some_and(|step| step.only_reads);
    if setting.has_life_cycle() || !is_new_object || comma_is_or::is_reported(facts) {
        return Vec::new();
    }
    let (ending, help) = match facts.cx.half {
        Some(Half::Success) => (
            "succeeds",
            "also require that the field is there, as `key, key != value` does, or name the values that mean success",
        ),
        Some(Half::Failure) => (
            "fails",
            "name the values that mean failure, with `==` or `in (a, b)`",
        ),
        None => return Vec::new(),
    };
    let parts = match &facts.expr.kind {
        ExprKind::Or(_) => alternatives(facts.expr)
            .into_iter()
            .map(|(expr, _)| expr)
            .collect(),
        _ => vec![facts.expr],
    };
    let message = format!(
        "this holds on a new object, which has no `status` yet, so the step {ending} at once"
    );
    let early = parts.into_iter().filter(|part| holds_without_status(part));
    early
        .map(|part| Problem::new(part.span, &message, help))
        .collect()
}

fn holds_without_status(selector: &Expr) -> bool {
    let holds = |requirement: &Requirement| {
        let keys = requirement.key.as_keys().unwrap_or_default();
        requirement.operator.is_negation() && keys.first() == Some(&"status")
    };
    let mut requirements = selector.requirements().peekable();
    requirements.peek().is_some() && requirements.all(|(_, requirement)| holds(requirement))
}
