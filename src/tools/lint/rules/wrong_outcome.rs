//! A state that does not mean the outcome it is tested for.

use std::collections::HashSet;

use super::{Check, Facts, Problem, Rule, Severity, Test, Written};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::Span;
use crate::tools::lint::analysis::MOST_FINDINGS;
use crate::tools::lint::knowledge::{CONDITION_STATUS, DEBATABLE, States};

pub(crate) static RULE: Rule = Rule {
    name: "wrong-outcome",
    severity: Severity::Warning,
    summary: "A state that does not mean the outcome it is tested for",
    details: "The success condition asks only for a state of failure, or the other way round. Or it asks\n\
        for one that is there from the start, as a TFJob's `Created`, or after a failure too, as a\n\
        Workflow's `Completed`, unless the failure condition catches that first. This needs a\n\
        known kind.",
    flagged: r#"--kind batch/Job --success 'condition("Failed")' --failure 'condition("Complete")'"#,
    fixed: r#"--kind batch/Job --success 'condition("Complete")' --failure 'condition("Failed")'"#,
    checks: &[Check::Halves(check)],
};

type Asked<'f> = Vec<(&'f Test<'f>, &'static States)>;

fn check(success: Option<&Facts<'_>>, failure: Option<&Facts<'_>>) -> Vec<(Part, Problem)> {
    let mut problems = Vec::new();
    for (part, facts) in [(Part::Success, success), (Part::Failure, failure)] {
        let Some((facts, workload)) =
            facts.and_then(|facts| Some((facts, facts.cx.setting.workload?)))
        else {
            continue;
        };
        // Failure is tested first, so it can take its share of a state that both outcomes have.
        let is_sifted = failure.is_some_and(|failure| {
            workload
                .states
                .iter()
                .any(|states| !states.failed.is_empty() && failure.reads_of(states.path) > 0)
        });
        let mistake = |alternative: Facts<'_>| {
            let asked = asked(&alternative)?;
            opposite(&asked, part)
                .or_else(|| undecided(&asked, is_sifted).filter(|_| part == Part::Success))
        };
        for (span, message) in facts.alternatives().filter_map(mistake).take(MOST_FINDINGS) {
            let setting = facts.cx.setting;
            let help = match setting.builtin(part) {
                Some(builtin) => format!("the built-in rule has `{builtin}` for {}", part.name()),
                None => format!("test for a state that means {}", part.name()),
            };
            problems.push((
                part,
                Problem::new(
                    span,
                    format!("for {}, {message}", setting.kind_name()),
                    help,
                ),
            ));
        }
    }
    problems
}

/// The tests for states, if nothing else has a say.
fn asked<'f>(facts: &'f Facts<'f>) -> Option<Asked<'f>> {
    let (mut asked, mut paths) = (Vec::new(), HashSet::new());
    for test in &facts.tests {
        let path = test.subject.path().filter(|_| test.wanted == Some(true))?;
        let is_true = || {
            test.literals
                .iter()
                .all(|literal| matches!(literal.text, "True" | "~true"))
        };
        match facts.cx.setting.workload?.states_at(path) {
            Some(states) if test.selects() => asked.push((test, states)),
            None if test.selects() && test.subject.is_at(CONDITION_STATUS) && is_true() => {}
            None if test.presence() == Some(true) && test.subject.is_at("status.conditions.#") => {}
            _ => return None,
        }
        paths.insert(path);
    }
    facts
        .reads
        .keys()
        .all(|read| paths.iter().any(|path| path.starts_with(read)))
        .then_some(asked)
}

/// A state of the other outcome, if each test that tells an outcome accepts one.
fn opposite(asked: &Asked<'_>, part: Part) -> Option<(Span, String)> {
    let telling = asked.iter().filter(|(test, states)| {
        !test
            .literals
            .iter()
            .all(|literal| states.either_way == Some(literal.text))
    });
    let other = if part == Part::Success {
        Part::Failure
    } else {
        Part::Success
    };
    let wrong = telling.map(|(test, states)| {
        let finals = [states.succeeded, states.failed][other as usize];
        let is_wrong = |text: &str| {
            finals.split_whitespace().any(|state| state == text) && !DEBATABLE.contains(&text)
        };
        test.literals.iter().find(|literal| is_wrong(literal.text))
    });
    let literal = *wrong.collect::<Option<Vec<_>>>()?.first()?;
    Some((
        literal.span,
        format!(
            "`{}` means {}, not {}",
            literal.text,
            other.name(),
            part.name()
        ),
    ))
}

/// A state that a failed job has too, if each test accepts one.
fn undecided(asked: &Asked<'_>, is_sifted: bool) -> Option<(Span, String)> {
    let found = asked.iter().map(|(test, states)| {
        test.literals
            .iter()
            .find_map(|&Written { text, span, .. }| {
                if states.from_start == Some(text) {
                    Some((span, format!("`{text}` is true from the start")))
                } else {
                    (states.either_way == Some(text) && !is_sifted)
                        .then(|| (span, format!("`{text}` is true after a failure too")))
                }
            })
    });
    found.collect::<Option<Vec<_>>>()?.into_iter().next()
}
