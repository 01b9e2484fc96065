//! A final state that neither condition covers.

use std::collections::HashSet;

use super::{Check, Facts, Problem, Rule, Severity, Test, names, whole};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::{Comparison, ExprKind, StepKind};
use crate::tools::lint::knowledge::{CONDITION_REASON, CONDITION_TYPE, States};

pub(super) static RULE: Rule = Rule {
    name: "uncovered-outcome",
    severity: Severity::Warning,
    summary: "A final state that neither condition covers",
    details: "A job that ends in a state which neither condition matches counts as running for ever.\n\
        An Argo Workflow, for one, can end in `Error` as well as `Failed`. A state that is\n\
        tested with a reason is covered for that reason only. This needs both conditions and a\n\
        known kind.",
    flagged: r#"--kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase == "Failed"'"#,
    fixed: r#"--kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase in ["Failed", "Error"]'"#,
    checks: &[Check::Pair(check)],
};

/// A Job's interim conditions, which stay true beside the final ones that they announce.
const HERALDS: [(&str, &str); 2] = [
    ("Failed", "FailureTarget"),
    ("Complete", "SuccessCriteriaMet"),
];

fn check(success: &Facts<'_>, failure: &Facts<'_>) -> Vec<(Part, Problem)> {
    let setting = success.cx.setting;
    let mut problems = Vec::new();
    for states in setting.workload.iter().flat_map(|workload| workload.states) {
        for (part, facts, finals) in [
            (Part::Success, success, states.succeeded),
            (Part::Failure, failure, states.failed),
        ] {
            // A condition that goes by other fields may cover anything.
            if tests_of(facts, states).next().is_none() {
                continue;
            }
            let is_covered = |state: &str| {
                [success, failure]
                    .iter()
                    .any(|facts| may_match(facts, states, state))
            };
            let missed: Vec<_> = finals
                .split_whitespace()
                .filter(|state| !is_covered(state))
                .collect();
            let (missed, gap) = if missed.is_empty() {
                let is_narrowed = |state: &&str| {
                    let mut parts = success.alternatives().chain(failure.alternatives());
                    parts.all(|part| {
                        !may_match(&part, states, state) || needs_reason(&part, states, state)
                    })
                };
                (
                    finals.split_whitespace().filter(is_narrowed).collect(),
                    "for a reason that",
                )
            } else {
                (missed, "which")
            };
            if missed.is_empty() {
                continue;
            }
            let (kind, missed) = (setting.kind_name(), names(missed.into_iter(), "or"));
            let field = if states.path == CONDITION_TYPE {
                "the condition".to_owned()
            } else {
                format!("`{}`", states.path)
            };
            let message = format!(
                "{kind} can end with {field} {missed}, {gap} neither condition covers, so it would seem to run for ever"
            );
            let help = match setting.builtin(part) {
                Some(builtin) => format!("cover it too: `{builtin}`"),
                None => format!("add {missed} to the {} condition", part.name()),
            };
            problems.push((part, Problem::new(whole(facts.cx.source), message, help)));
        }
    }
    problems
}

fn tests_of<'f>(facts: &'f Facts<'_>, states: &States) -> impl Iterator<Item = &'f Test<'f>> {
    facts
        .tests
        .iter()
        .filter(|test| test.subject.is_at(states.path))
}

fn may_match(facts: &Facts<'_>, states: &States, state: &str) -> bool {
    let goes_through_function = facts.reads_of(states.path) > tests_of(facts, states).count();
    goes_through_function
        || tests_of(facts, states).any(|test| {
            let is_named = names_state(test, state);
            let passes = match test.comparison {
                _ if test
                    .literals
                    .iter()
                    .any(|literal| literal.text.starts_with('~')) =>
                {
                    return true;
                }
                Comparison::Equal | Comparison::In => is_named,
                Comparison::NotEqual | Comparison::NotIn => !is_named,
                _ => return true,
            };
            test.wanted.is_none_or(|wanted| wanted == passes)
        })
}

fn names_state(test: &Test<'_>, state: &str) -> bool {
    test.literals
        .iter()
        .any(|literal| literal.text == state || HERALDS.contains(&(state, literal.text)))
}

/// Whether an entry of `conditions` in `state` passes only with certain reasons.
fn needs_reason(facts: &Facts<'_>, states: &States, state: &str) -> bool {
    let is_required = |test: &&Test<'_>| test.wanted == Some(true) && test.selects();
    let reasons = facts
        .tests
        .iter()
        .filter(is_required)
        .filter(|test| test.subject.is_at(CONDITION_REASON));
    let reasons = reasons.filter(|test| test.literals.iter().all(|literal| literal.is_value()));
    let entries: HashSet<_> = reasons.filter_map(|test| test.subject.owner).collect();
    if entries.is_empty() || states.path == CONDITION_REASON {
        return false;
    }
    let tests = tests_of(facts, states)
        .filter(is_required)
        .filter(|test| names_state(test, state));
    let narrowed: Vec<_> = tests
        .map(|test| {
            test.subject
                .owner
                .is_some_and(|owner| facts.enclosing(owner).any(|group| entries.contains(&group)))
        })
        .collect();
    let has_choice = facts
        .expr
        .descendants()
        .any(|expr| matches!(expr.kind, ExprKind::Or(_) | ExprKind::Coalesce(_)))
        || facts
            .steps
            .iter()
            .any(|visit| matches!(&visit.step.kind, StepKind::Array(members) if members.len() > 1));
    narrowed.contains(&true) && !(has_choice && narrowed.contains(&false))
}
