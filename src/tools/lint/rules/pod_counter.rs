//! A Pod counter taken for the Job's outcome.

use std::collections::HashMap;

use crate::syntax::ast::{Comparison, Expr, ExprKind, Span};
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::kind_name::KindName;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest};

pub(super) static RULE: LintRule = LintRule {
    name: "pod-counter",
    severity: Severity::Warning,
    summary: "A Pod counter taken for the Job's outcome",
    details: "`status.failed` and `status.succeeded` count Pods. A Job retries a failed Pod up to its\n\
        `backoffLimit`, and may need many to succeed. Its own outcome is in the conditions\n\
        `Complete` and `Failed`. A threshold above one, or a comparison with the `spec`, is\n\
        taken as meant.",
    flagged: "--kind batch/Job --failure 'status.failed > 0'",
    fixed: r#"--kind batch/Job --failure 'condition("Failed")'"#,
    hooks: &[Hook::Whole(check)],
};

const JOB: KindName<'_> = KindName::new("batch", "Job");

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    if facts.cx.setting.kind != Some(JOB) {
        return Vec::new();
    }
    let (counter, message) = match facts.cx.half {
        Some(Half::Success) => (
            "status.succeeded",
            "`status.succeeded` counts Pods, and the Job may need more than one",
        ),
        Some(Half::Failure) => (
            "status.failed",
            "`status.failed` counts Pods, and the Job may still retry and succeed",
        ),
        None => return Vec::new(),
    };
    let mut tests = lone_tests(facts);
    tests.retain(|test| {
        test.subject.is_at(counter) && test.must_pass() && passes_at_first_pod(test)
    });
    if tests.is_empty() {
        return Vec::new();
    }
    let Some(builtin) = facts.cx.builtin() else {
        return Vec::new();
    };
    let help = format!("test the Job's own condition: `{builtin}`");
    tests
        .iter()
        .map(|test| Problem::new(test.span, message, &help))
        .collect()
}

/// The tests that decide by themselves. Beside another test, a counter is only a part of the decision.
fn lone_tests<'f>(facts: &'f Facts<'_>) -> Vec<&'f LiteralTest<'f>> {
    let mut group_sizes = HashMap::new();
    for test in &facts.tests {
        *group_sizes.entry(test.group).or_insert(0) += 1;
    }
    let conjunctions = outermost_conjunctions(facts.expr);
    let is_in_conjunction = |span: Span| {
        let started = conjunctions.partition_point(|outer| outer.start() <= span.start());
        conjunctions[..started]
            .last()
            .is_some_and(|outer| span.end() <= outer.end())
    };
    let is_lone =
        |test: &&LiteralTest<'_>| group_sizes[&test.group] == 1 && !is_in_conjunction(test.span);
    facts.tests.iter().filter(is_lone).collect()
}

/// The spans of the `a && b` that are inside no other, in reading order.
fn outermost_conjunctions(expr: &Expr) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for Expr { kind, span } in expr.descendants() {
        let is_inside_last = spans.last().is_some_and(|outer| span.end() <= outer.end());
        if matches!(kind, ExprKind::And(_)) && !is_inside_last {
            spans.push(*span);
        }
    }
    spans
}

fn passes_at_first_pod(test: &LiteralTest<'_>) -> bool {
    let [literal] = &test.literals[..] else {
        return false;
    };
    if let Some(number) = literal.number() {
        let passes_at = |count: f64| test.comparison.accepts(count.total_cmp(&number));
        passes_at(1.0) && !passes_at(0.0)
    } else if literal.types == Types::NULL {
        test.comparison == Comparison::NotEqual
    } else {
        literal.text == "~true" && test.selects()
    }
}
