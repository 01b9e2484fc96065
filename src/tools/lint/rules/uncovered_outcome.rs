//! A final state that neither condition covers.

use std::collections::HashSet;

use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::syntax::ast::{Comparison, Expr, ExprKind, StepKind};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::knowledge;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts, LiteralTest, WrittenLiteral, alternatives};
use crate::tools::lint::wording::listed_names;

pub(super) static RULE: LintRule = LintRule {
    name: "uncovered-outcome",
    severity: Severity::Warning,
    summary: "A final state that neither condition covers",
    details: "A job that ends in a state which neither condition matches counts as running for ever.\n\
        An Argo Workflow, for one, can end in `Error` as well as `Failed`. A state that is\n\
        tested with a reason is covered for that reason only. This needs both conditions and a\n\
        known kind.",
    flagged: r#"--kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase == "Failed"'"#,
    fixed: r#"--kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase in ["Failed", "Error"]'"#,
    hooks: &[Hook::Together(check)],
};

/// A final state that is not covered at all, or only in part.
#[derive(Clone, Copy)]
enum Gap {
    Whole,
    SomeReasons,
}

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    let Halves { success, failure } = &all.halves;
    if all.has_unseen || success.is_empty() || failure.is_empty() {
        return Vec::new();
    }
    let conditions: Vec<_> = success
        .iter()
        .chain(failure)
        .map(|condition| &condition.facts)
        .collect();
    let mut problems = Vec::new();
    for states in conditions[0].cx.setting.states() {
        for half in Half::BOTH {
            let own = all.halves.get(half);
            // A condition that goes by other fields may cover anything.
            if own
                .iter()
                .any(|condition| tests_of(&condition.facts, states).next().is_none())
            {
                continue;
            }
            if let Some((gap, missed)) = find_gap(&conditions, states, half) {
                let first = &own[0];
                problems.push(first.blame(problem(&first.facts, states, half, gap, missed)));
            }
        }
    }
    problems
}

/// The final states of one half that have the worst gap, if any has one.
fn find_gap(
    conditions: &[&Facts<'_>],
    states: &StateField,
    half: Half,
) -> Option<(Gap, Vec<&'static str>)> {
    let finals = knowledge::final_states(states, half);
    let mut missed = finals.to_vec();
    missed.retain(|state| {
        !conditions
            .iter()
            .any(|facts| may_match(facts, states, state))
    });
    if !missed.is_empty() {
        return Some((Gap::Whole, missed));
    }
    let mut narrowed = finals.to_vec();
    narrowed.retain(|state| {
        let mut parts = conditions.iter().flat_map(|facts| alternatives(facts));
        !parts.any(|part| may_match(&part, states, state) && !needs_reason(&part, states, state))
    });
    if !narrowed.is_empty() {
        return Some((Gap::SomeReasons, narrowed));
    }
    None
}

fn problem(
    facts: &Facts<'_>,
    states: &StateField,
    half: Half,
    gap: Gap,
    missed: Vec<&str>,
) -> Problem {
    let setting = facts.cx.setting;
    let kind = setting.kind_name();
    let missed = listed_names(missed, "or");
    let field = if states.path == CONDITION_TYPE {
        "the condition".to_owned()
    } else {
        format!("`{}`", states.path)
    };
    let which = match gap {
        Gap::Whole => "which",
        Gap::SomeReasons => "for a reason that",
    };
    let message = format!(
        "{kind} can end with {field} {missed}, {which} neither condition covers, so it would seem to run for ever"
    );
    let help = match setting.builtin(half) {
        Some(builtin) => format!("cover it too: `{builtin}`"),
        None => format!("add {missed} to the {} condition", half.name()),
    };
    Problem::new(trimmed_span(facts.cx.source), message, help)
}

fn tests_of<'f>(
    facts: &'f Facts<'_>,
    states: &StateField,
) -> impl Iterator<Item = &'f LiteralTest<'f>> {
    facts
        .tests
        .iter()
        .filter(|test| test.subject.is_at(states.path))
}

fn may_match(facts: &Facts<'_>, states: &StateField, state: &str) -> bool {
    let goes_through_function = facts.reads_of(states.path) > tests_of(facts, states).count();
    goes_through_function
        || tests_of(facts, states).any(|test| may_go_as_wanted(test, states, state))
}

fn may_go_as_wanted(test: &LiteralTest<'_>, states: &StateField, state: &str) -> bool {
    if test.literals.iter().any(WrittenLiteral::is_tilde) {
        return true;
    }
    let passes = match test.comparison {
        Comparison::Equal | Comparison::In => names_state(test, states, state),
        Comparison::NotEqual | Comparison::NotIn => !names_state(test, states, state),
        _ => return true,
    };
    test.wanted.is_none_or(|wanted| wanted == passes)
}

fn names_state(test: &LiteralTest<'_>, states: &StateField, state: &str) -> bool {
    let mut texts = test.literals.iter().map(|literal| literal.text);
    texts.any(|text| text == state || states.announced_by.contains(&(state, text)))
}

/// Whether an entry of `conditions` in `state` passes only with certain reasons.
fn needs_reason(facts: &Facts<'_>, states: &StateField, state: &str) -> bool {
    let is_required = |test: &&LiteralTest<'_>| test.must_pass() && test.selects();
    let mut entries_with_reason = HashSet::new();
    for test in facts.tests.iter().filter(is_required) {
        if test.subject.is_at(CONDITION_REASON)
            && test.literals.iter().all(WrittenLiteral::is_value)
            && let Some(entry) = test.subject.owner
        {
            entries_with_reason.insert(entry);
        }
    }
    if entries_with_reason.is_empty() || states.path == CONDITION_REASON {
        return false;
    }
    let has_reason = |test: &LiteralTest<'_>| match test.subject.owner {
        Some(entry) => facts
            .enclosing(entry)
            .any(|group| entries_with_reason.contains(&group)),
        None => false,
    };
    let (with_reason, without_reason): (Vec<_>, Vec<_>) = tests_of(facts, states)
        .filter(|test| is_required(test) && names_state(test, states, state))
        .partition(|test| has_reason(test));
    !with_reason.is_empty() && (without_reason.is_empty() || !has_choice(facts))
}

/// Whether there may be more than one way to pass.
fn has_choice(facts: &Facts<'_>) -> bool {
    let is_choice = |expr: &Expr| matches!(expr.kind, ExprKind::Or(_) | ExprKind::Coalesce(_));
    let lists_several = |applied: &AppliedStep<'_>| matches!(&applied.step.kind, StepKind::Array(members) if members.len() > 1);
    facts.expr.descendants().any(is_choice) || facts.steps.iter().any(lists_several)
}
