//! A replica type that the kind does not have.

use super::{Check, Facts, Problem, Rule, Severity, Visit, closest, names, shown};

pub(super) static RULE: Rule = Rule {
    name: "unknown-replica",
    severity: Severity::Error,
    summary: "A replica type that the kind does not have",
    details: "The keys of `status.replicaStatuses` are capitalised, although the names and labels of\n\
        the Pods are not.",
    flagged: "--kind TFJob -e 'status.replicaStatuses.master.failed >= 3'",
    fixed: "--kind TFJob -e 'status.replicaStatuses.Master.failed >= 3'",
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let replicas = facts.cx.setting.workload?.replicas;
    let key = visit
        .key()
        .filter(|key| !replicas.is_empty() && !replicas.contains(key))?;
    if !matches!(visit.on.path()?, ["status", "replicaStatuses"])
        && !matches!(visit.on.path()?, ["spec", specs] if specs.ends_with("ReplicaSpecs"))
    {
        return None;
    }
    let meant = closest(key, replicas.iter().copied());
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("it has {}", names(replicas.iter().copied(), "and")),
    };
    let message = format!(
        "{} has no replica type `{}`",
        facts.cx.setting.kind_name(),
        shown(key)
    );
    let fix = meant
        .filter(|meant| meant.eq_ignore_ascii_case(key))
        .map(str::to_owned);
    Some(Problem::new(visit.step.span, message, help).fix(visit.step.span, fix))
}
