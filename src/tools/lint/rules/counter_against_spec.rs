//! A Pod counter that disagrees with the Job's manifest.

use std::cmp::Ordering;

use crate::syntax::ast::{Expr, Requirement, SelectorOperator};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::step::JobCounts;
use crate::tools::lint::walk::Facts;

pub(super) static RULE: LintRule = LintRule {
    name: "counter-against-spec",
    severity: Severity::Warning,
    hooks: &[Hook::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let Some(job) = facts.cx.setting.step.and_then(|step| step.job) else {
        return Vec::new();
    };
    let problem = |(expr, requirement): (&Expr, &Requirement)| {
        let count = first_count(requirement)?;
        match (facts.cx.half?, facts.text(requirement.key.span)) {
            (Half::Failure, "status.failed") => failed_pods(expr, count, job),
            (Half::Success, "status.succeeded") => succeeded_pods(expr, count, job),
            _ => None,
        }
    };
    facts.expr.requirements().filter_map(problem).collect()
}

/// The lowest count at which it holds, if it waits for a counter to grow.
pub(super) fn first_count(requirement: &Requirement) -> Option<i64> {
    match requirement.operator {
        SelectorOperator::Exists => Some(1),
        SelectorOperator::Greater => requirement.bound().checked_add(1),
        SelectorOperator::Equal | SelectorOperator::In => {
            let counts = requirement.texts().filter_map(|text| text.parse().ok());
            counts.min().filter(|&count| count > 0)
        }
        SelectorOperator::DoesNotExist
        | SelectorOperator::NotEqual
        | SelectorOperator::NotIn
        | SelectorOperator::Less => None,
    }
}

fn failed_pods(expr: &Expr, count: i64, job: JobCounts) -> Option<Problem> {
    let most = job.most_failed_pods()?;
    let message = match (count - 1).cmp(&most) {
        Ordering::Equal => return None,
        // Then the step's number is the only one that anybody chose.
        Ordering::Less if !job.states_backoff_limit => return None,
        Ordering::Less => format!("this fails the step while the Job still retries, as its `backoffLimit` is {most}"),
        Ordering::Greater if job.restarts_in_place => {
            "with `restartPolicy: OnFailure` the retries that `backoffLimit` counts are not failed Pods, so the Job may fail without this holding".to_owned()
        }
        Ordering::Greater => format!("the Job may fail without this holding, as its `backoffLimit` is {most}"),
    };
    let help = if job.restarts_in_place {
        "write `status.failed > 0`, or set `restartPolicy: Never`".to_owned()
    } else {
        format!(
            "write `status.failed > {most}`, or set `backoffLimit: {}`",
            count - 1
        )
    };
    Some(Problem::new(expr.span, message, help))
}

fn succeeded_pods(expr: &Expr, count: i64, job: JobCounts) -> Option<Problem> {
    let completions = job.completions.filter(|&completions| completions > 0)?;
    let message = match count.cmp(&completions) {
        Ordering::Equal => return None,
        Ordering::Less => {
            format!("this holds before the Job is complete, as its `completions` is {completions}")
        }
        Ordering::Greater => {
            format!("this never holds, as the Job's `completions` is {completions}")
        }
    };
    let help = format!(
        "write `status.succeeded > {}`, or set `completions: {count}`",
        completions - 1
    );
    Some(Problem::new(expr.span, message, help))
}
