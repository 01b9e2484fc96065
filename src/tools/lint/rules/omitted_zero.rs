//! A test for zero on a counter that is left out when zero.

use super::{Check, Facts, Problem, Rule, Severity, Test, Use, shown};
use crate::syntax::ast::Comparison;
use crate::tools::lint::knowledge::REPLICA_COUNTERS;
use crate::tools::lint::walk::{User, Value};

pub(super) static RULE: Rule = Rule {
    name: "omitted-zero",
    severity: Severity::Warning,
    summary: "A test for zero on a counter that is left out when zero",
    details: "Many counters are not written while they are 0, and any comparison with a missing field\n\
        is false. So `status.failed == 0` is false for a Job without failures, and so is\n\
        `status.failed < 3`. A sum or a difference with a missing field is missing too.",
    flagged: "--kind batch/Job -e 'status.failed == 0'",
    fixed: "--kind batch/Job -e '(status.failed ?? 0) == 0'",
    checks: &[Check::Test(check), Check::Use(summed)],
};

fn check(test: &Test<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_for_zero = test
        .literals
        .iter()
        .filter_map(|literal| literal.number())
        .any(|number| match test.comparison {
            Comparison::Equal | Comparison::In => number == 0.0,
            Comparison::Less => number > 0.0,
            Comparison::LessOrEqual => number >= 0.0,
            _ => false,
        });
    if !is_for_zero || !is_unguarded(&test.subject, facts) {
        return None;
    }
    let subject = shown(test.subject_text);
    let help = if facts.cx.setting.wants_gjson() {
        format!("gjson has no `??`; `{subject}!=~true` passes when it is zero or missing")
    } else {
        format!("give it a default: `({subject} ?? 0)`")
    };
    Some(Problem::new(
        test.span,
        format!(
            "{} is left out when it is zero, and this test is then false",
            test.subject.name()
        ),
        help,
    ))
}

fn summed(used: &Use<'_>, facts: &Facts<'_>) -> Option<Problem> {
    (matches!(used.by, User::Operation("+" | "-", _)) && is_unguarded(&used.value, facts)).then(
        || {
            let message = format!(
                "{} is left out when it is zero, and the result is then missing",
                used.value.name()
            );
            Problem::new(
                used.span,
                message,
                format!(
                    "give it a default: `({} ?? 0)`",
                    shown(facts.text(used.span))
                ),
            )
        },
    )
}

/// Whether `value` is such a counter, without a default or a second read that may deal with its absence.
fn is_unguarded(value: &Value<'_>, facts: &Facts<'_>) -> bool {
    let omitted = facts
        .cx
        .setting
        .workload
        .map_or(REPLICA_COUNTERS, |kind| kind.omitted);
    omitted.iter().any(|path| value.is_at(path))
        && value.fallback.is_none()
        && value
            .path()
            .is_some_and(|path| facts.reads.get(path) <= Some(&1))
}
