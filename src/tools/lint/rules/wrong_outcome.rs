//! A state that does not mean the outcome it is tested for.

use std::collections::HashSet;

use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, StateField};
use crate::syntax::ast::Span;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::knowledge;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule, MOST_FINDINGS_OF_RULE};
use crate::tools::lint::setting::Setting;
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral, alternatives};

pub(crate) static RULE: LintRule = LintRule {
    name: "wrong-outcome",
    severity: Severity::Warning,
    summary: "A state that does not mean the outcome it is tested for",
    details: "The success condition asks only for a state of failure, or the other way round. Or it asks\n\
        for one that is there from the start, as a TFJob's `Created`, or after a failure too, as a\n\
        Workflow's `Completed`, unless the failure condition catches that first. This needs a\n\
        known kind.",
    flagged: r#"--kind batch/Job --success 'condition("Failed")' --failure 'condition("Complete")'"#,
    fixed: r#"--kind batch/Job --success 'condition("Complete")' --failure 'condition("Failed")'"#,
    hooks: &[Hook::Together(check)],
};

/// A test that asks for some of a state field's values.
struct StateTest<'f> {
    literals: &'f [WrittenLiteral<'f>],
    states: &'static StateField,
}

/// The state to underline, and what is wrong with it.
struct WrongState {
    span: Span,
    fault: String,
}

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    // Failure is tested first, so it can take its share of a state that both outcomes have.
    let catches_failures = all.has_unseen
        || all
            .halves
            .failure
            .iter()
            .any(|failure| reads_failure_state(&failure.facts));
    let mut problems = Vec::new();
    for half in Half::BOTH {
        for condition in all.halves.get(half) {
            let setting = condition.facts.cx.setting;
            if setting.record.is_none() {
                continue;
            }
            let wrong_states = alternatives(&condition.facts)
                .filter_map(|facts| wrong_state(&facts, half, catches_failures));
            for wrong in wrong_states.take(MOST_FINDINGS_OF_RULE) {
                problems.push(condition.blame(problem(&wrong, half, setting)));
            }
        }
    }
    problems
}

fn problem(wrong: &WrongState, half: Half, setting: &Setting<'_>) -> Problem {
    let message = format!("for {}, {}", setting.kind_name(), wrong.fault);
    let help = match setting.builtin(half) {
        Some(builtin) => format!("the built-in rule has `{builtin}` for {}", half.name()),
        None => format!("test for a state that means {}", half.name()),
    };
    Problem::new(wrong.span, message, help)
}

fn reads_failure_state(facts: &Facts<'_>) -> bool {
    let mut fields = facts.cx.setting.states().iter();
    fields.any(|states| !states.failed.is_empty() && facts.reads_of(states.path) > 0)
}

fn wrong_state(facts: &Facts<'_>, half: Half, catches_failures: bool) -> Option<WrongState> {
    let tests = state_tests(facts)?;
    match half {
        Half::Success => opposite(&tests, half).or_else(|| undecided(&tests, catches_failures)),
        Half::Failure => opposite(&tests, half),
    }
}

/// The tests for states, if nothing else has a say.
fn state_tests<'f>(facts: &'f Facts<'f>) -> Option<Vec<StateTest<'f>>> {
    let mut tests = Vec::new();
    let mut paths = HashSet::new();
    for test in &facts.tests {
        let path = test.subject.path()?;
        if !test.must_pass() {
            return None;
        }
        match facts.cx.setting.states_at(path) {
            Some(states) if test.selects() => tests.push(StateTest {
                literals: &test.literals,
                states,
            }),
            None if only_confirms_entry(test) => {}
            _ => return None,
        }
        paths.insert(path);
    }
    let leads_to_test = |read: &Vec<&str>| paths.iter().any(|path| path.starts_with(read));
    facts.reads.keys().all(leads_to_test).then_some(tests)
}

/// Whether it asks only that an entry of `conditions` is true, or is there.
fn only_confirms_entry(test: &LiteralTest<'_>) -> bool {
    if test.subject.is_at(CONDITION_STATUS) {
        test.selects()
            && test
                .literals
                .iter()
                .all(|literal| matches!(literal.text, "True" | "~true"))
    } else {
        test.subject.is_at("status.conditions.#") && test.presence() == Some(true)
    }
}

/// A state of the other outcome, if each test that tells an outcome accepts one.
fn opposite(tests: &[StateTest<'_>], half: Half) -> Option<WrongState> {
    let mut first = None;
    for StateTest { literals, states } in tests {
        if literals
            .iter()
            .all(|literal| states.either_way == Some(literal.text))
        {
            continue;
        }
        let opposites = knowledge::final_states(states, half.other());
        let is_opposite = |text| opposites.contains(&text) && !states.debatable.contains(&text);
        let literal = literals.iter().find(|literal| is_opposite(literal.text))?;
        first.get_or_insert(literal);
    }
    let literal = first?;
    Some(WrongState {
        span: literal.span,
        fault: format!(
            "`{}` means {}, not {}",
            literal.text,
            half.other().name(),
            half.name()
        ),
    })
}

/// A state that a failed job has too, if each test accepts one.
fn undecided(tests: &[StateTest<'_>], catches_failures: bool) -> Option<WrongState> {
    let mut first = None;
    for StateTest { literals, states } in tests {
        let wrong = literals
            .iter()
            .find_map(|&WrittenLiteral { text, span, .. }| {
                let fault = if states.from_start == Some(text) {
                    format!("`{text}` is true from the start")
                } else if states.either_way == Some(text) && !catches_failures {
                    format!("`{text}` is true after a failure too")
                } else {
                    return None;
                };
                Some(WrongState { span, fault })
            })?;
        first.get_or_insert(wrong);
    }
    first
}
