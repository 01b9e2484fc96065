//! A test for zero on a counter that is left out when zero.

use super::{Check, Facts, Problem, Rule, Severity, Test, shown};
use crate::syntax::ast::Comparison;

pub(super) static RULE: Rule = Rule {
    name: "omitted-zero",
    severity: Severity::Warning,
    summary: "A test for zero on a counter that is left out when zero",
    details: "Many counters are not written while they are 0, and any comparison with a missing field\n\
        is false. So `status.failed == 0` is false for a Job without failures, and so is\n\
        `status.failed < 3`.",
    flagged: "--kind batch/Job -e 'status.failed == 0'",
    fixed: "--kind batch/Job -e '(status.failed ?? 0) == 0'",
    checks: &[Check::Test(check)],
};

fn check(test: &Test<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let path = test.subject.path().filter(|_| test.subject.fallback.is_none())?;
    facts.cx.setting.workload?.omitted.iter().find(|omitted| test.subject.is_at(omitted))?;
    let is_for_zero =
        test.literals.iter().filter_map(|literal| literal.number()).any(|number| match test.comparison {
            Comparison::Equal | Comparison::In => number == 0.0,
            Comparison::Less => number > 0.0,
            Comparison::LessOrEqual => number >= 0.0,
            _ => false,
        });
    // A second read of the counter may be what deals with its absence.
    if !is_for_zero || facts.reads.get(path) > Some(&1) {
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
        format!("{} is left out when it is zero, and this test is then false", test.subject.name()),
        help,
    ))
}
