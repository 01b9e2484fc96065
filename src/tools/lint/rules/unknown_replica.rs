//! A replica type that the kind does not have.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge::is_by_replica;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-replica",
    severity: Severity::Error,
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
    let known: Vec<_> = replicas.iter().map(String::as_str).collect();
    Some(Problem::unknown_key(span, message, key, &known))
}
