//! A Pod counter taken for the Job's outcome.

use std::collections::HashSet;

use super::{Check, Facts, Problem, Rule, Severity, Test};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::{Comparison, ExprKind};
use crate::syntax::functions::Types;

pub(super) static RULE: Rule = Rule {
    name: "pod-counter",
    severity: Severity::Warning,
    summary: "A Pod counter taken for the Job's outcome",
    details: "`status.failed` and `status.succeeded` count Pods. A Job retries a failed Pod up to its\n\
        `backoffLimit`, and may need many to succeed. Its own outcome is in the conditions\n\
        `Complete` and `Failed`. A threshold above one, or a comparison with the `spec`, is\n\
        taken as meant.",
    flagged: "--kind batch/Job --failure 'status.failed > 0'",
    fixed: r#"--kind batch/Job --failure 'condition("Failed")'"#,
    checks: &[Check::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let Some(role) = facts
        .cx
        .role
        .filter(|_| facts.cx.setting.kind == Some(("batch", "Job")))
    else {
        return Vec::new();
    };
    let (counter, message) = match role {
        Part::Success => (
            "status.succeeded",
            "`status.succeeded` counts Pods, and the Job may need more than one",
        ),
        _ => (
            "status.failed",
            "`status.failed` counts Pods, and the Job may still retry and succeed",
        ),
    };
    // Beside another test, the counter is only a part of the decision.
    let mut seen = HashSet::new();
    let shared: HashSet<_> = facts
        .tests
        .iter()
        .map(|test| test.group)
        .filter(|&group| !seen.insert(group))
        .collect();
    let conjunctions = facts
        .expr
        .descendants()
        .filter(|expr| matches!(expr.kind, ExprKind::And(_)));
    let mut conjunctions: Vec<_> = conjunctions.map(|expr| expr.span).collect();
    conjunctions.dedup_by(|inner, outer| inner.end() <= outer.end());
    let is_alone = |test: &Test<'_>| {
        let before = conjunctions.partition_point(|span| span.start() <= test.span.start());
        !shared.contains(&test.group)
            && conjunctions[..before]
                .last()
                .is_none_or(|span| span.end() < test.span.end())
    };
    let tests = facts
        .tests
        .iter()
        .filter(|test| test.subject.is_at(counter) && test.wanted == Some(true));
    let spans: Vec<_> = tests
        .filter(|test| passes_at_first_pod(test) && is_alone(test))
        .map(|test| test.span)
        .collect();
    let Some(builtin) = spans.first().and_then(|_| facts.cx.setting.builtin(role)) else {
        return Vec::new();
    };
    spans
        .into_iter()
        .map(|span| {
            Problem::new(
                span,
                message,
                format!("test the Job's own condition: `{builtin}`"),
            )
        })
        .collect()
}

fn passes_at_first_pod(test: &Test<'_>) -> bool {
    let [literal] = &test.literals[..] else {
        return false;
    };
    match literal.number() {
        Some(number) => [(1.0, true), (0.0, false)]
            .into_iter()
            .all(|(count, passes)| {
                test.comparison.accepts(f64::total_cmp(&count, &number)) == passes
            }),
        None if literal.types == Types::NULL => test.comparison == Comparison::NotEqual,
        None => literal.text == "~true" && test.selects(),
    }
}
