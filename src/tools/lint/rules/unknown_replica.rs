//! A replica type that the kind does not have.

use crate::text::closest;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge::is_by_replica;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::{listed_names, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-replica",
    severity: Severity::Error,
    summary: "A replica type that the kind does not have",
    details: "The keys of `status.replicaStatuses` are capitalised, although the names and labels of\n\
        the Pods are not.",
    flagged: "--kind TFJob -e 'status.replicaStatuses.master.failed >= 3'",
    fixed: "--kind TFJob -e 'status.replicaStatuses.Master.failed >= 3'",
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let setting = facts.cx.setting;
    let kind = setting.kind_facts();
    let replicas = &kind.replica_types;
    let key = applied.key()?;
    if !is_by_replica(applied.on.path()?, kind) || replicas.iter().any(|it| it == key) {
        return None;
    }
    let span = applied.step.span;
    let message = format!(
        "{} has no replica type `{}`",
        setting.kind_name(),
        shown(key)
    );
    let Some(meant) = closest(key, replicas.iter().map(String::as_str)) else {
        let help = format!(
            "it has {}",
            listed_names(replicas.iter().map(String::as_str), "and")
        );
        return Some(Problem::new(span, message, help));
    };
    let problem = Problem::new(span, message, format!("did you mean `{meant}`?"));
    Some(problem.with_key_meant(key, meant))
}
