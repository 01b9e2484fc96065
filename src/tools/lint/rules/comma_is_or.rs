//! A comma in an Argo failure condition that was meant as "and".

use std::collections::{HashMap, HashSet};

use crate::syntax::ast::{Expr, ExprKind, Requirement, SelectorOperator};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule};
use crate::tools::lint::walk::Facts;
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "comma-is-or",
    severity: Severity::Error,
    hooks: &[Hook::Whole(check), Hook::Together(shared_with_success)],
};

pub(super) const REMINDER: &str = "in a failure condition a comma means \"or\"";

/// The requirements of a selector whose comma means "or".
pub(super) fn alternatives(selector: &Expr) -> Vec<(&Expr, &Requirement)> {
    match &selector.kind {
        ExprKind::Or(_) => selector.requirements().collect(),
        _ => Vec::new(),
    }
}

/// Whether the rule has a finding in this condition, which then names the cause of any other.
pub(super) fn is_reported(facts: &Facts<'_>) -> bool {
    !facts.cx.setting.is_allowed(RULE.name) && !check(facts).is_empty()
}

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut last_of_key = HashMap::new();
    let mut last_of_item = HashMap::new();
    for (expr, requirement) in alternatives(facts.expr) {
        let key = facts.text(requirement.key.span);
        let fault = match last_of_key.insert(key, (expr, requirement)) {
            Some((earlier, first)) => covers_all(first, requirement).map(|help| (earlier, help)),
            None => None,
        };
        let fault = fault.or_else(|| {
            let (item, field) = key.rsplit_once('.')?;
            let (earlier, other_field) = last_of_item.insert(item, (expr, field))?;
            let is_entry = matches!(
                (other_field, field),
                ("type", "status") | ("status", "type")
            );
            is_entry.then_some((
                earlier,
                "Argo can't need both; test one field that tells the failure",
            ))
        });
        if let Some((earlier, help)) = fault {
            let (one, other) = (
                shown(facts.text(earlier.span)),
                shown(facts.text(expr.span)),
            );
            let message =
                format!("{REMINDER}, so the step fails on `{one}` alone, and on `{other}` alone");
            problems.push(Problem::new(earlier.span.to(expr.span), message, help));
        }
    }
    problems
}

/// What to write instead, if every value of their field passes one of the two.
fn covers_all(first: &Requirement, second: &Requirement) -> Option<&'static str> {
    use SelectorOperator::{Exists, Greater, Less, NotEqual, NotIn};
    match (first.operator, second.operator) {
        (NotEqual | NotIn, NotEqual | NotIn) if !first.texts().eq(second.texts()) => Some(
            "name the values that mean failure, with `in (a, b)`; `notin` would also hold on a missing field",
        ),
        (Exists, NotEqual | NotIn) | (NotEqual | NotIn, Exists) => {
            Some("Argo can't need both; name the values that mean failure, with `in (a, b)`")
        }
        (Greater, Less) if first.bound() < second.bound() => Some(NO_RANGE),
        (Less, Greater) if second.bound() < first.bound() => Some(NO_RANGE),
        _ => None,
    }
}

const NO_RANGE: &str =
    "Argo can't need both bounds; keep one, or list the numbers with `in (2, 3)`";

/// As in `phase == Done, result == Good` for success and `phase == Done, result == Bad` for failure.
fn shared_with_success(all: &AllConditions<'_>) -> Vec<Blamed> {
    let [success] = &all.halves.success[..] else {
        return Vec::new();
    };
    let needed: HashSet<_> = success
        .facts
        .expr
        .requirements()
        .map(|(_, it)| spelling(it))
        .collect();
    let mut problems = Vec::new();
    for failure in &all.halves.failure {
        let mut alternatives = alternatives(failure.facts.expr).into_iter();
        if let Some((expr, _)) = alternatives.find(|(_, it)| needed.contains(&spelling(it))) {
            let message =
                format!("{REMINDER}, so this alone fails the step, though success needs it too");
            let help = "leave it out of the failure condition";
            problems.push(failure.blame(Problem::new(expr.span, message, help)));
        }
    }
    problems
}

fn spelling(requirement: &Requirement) -> (Option<Vec<&str>>, &'static str, Vec<&str>) {
    (
        requirement.key.as_keys(),
        requirement.operator.symbol(),
        requirement.texts().collect(),
    )
}
