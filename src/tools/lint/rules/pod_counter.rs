//! A Pod counter taken for the job's outcome.

use super::counter_against_spec::first_count;
use super::wrong_outcome::misfires;
use crate::options::Dialect;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest};

pub(super) static RULE: LintRule = LintRule {
    name: "pod-counter",
    severity: Severity::Warning,
    hooks: &[Hook::Together(check)],
};

const COUNTERS: [&str; 4] = ["active", "ready", "succeeded", "failed"];

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    // A workflow's step has nothing better to test, and its manifest says which count is right.
    let is_cause = |facts: &Facts<'_>| is_cause(facts) && facts.cx.setting.step.is_none();
    let advice = "a job may retry a failed Pod, and may need many to succeed; ";
    misfires(all, is_cause, advice)
}

pub(super) fn is_cause(facts: &Facts<'_>) -> bool {
    // Any other test of a counter in Argo goes wrong for a reason of its own, such as a missing field.
    if facts.dialect() == Dialect::Argo {
        return counts_towards_outcome(facts);
    }
    let is_counter = |test: &LiteralTest<'_>| {
        test.subject.types != Types::BOOLEAN
            && test
                .subject
                .key()
                .is_some_and(|key| COUNTERS.contains(&key))
    };
    !facts.tests.is_empty() && facts.tests.iter().all(is_counter)
}

/// Whether a selector waits for the count of Pods that ended as its half does.
fn counts_towards_outcome(facts: &Facts<'_>) -> bool {
    let counter = match facts.cx.half {
        Some(Half::Failure) => ".failed",
        Some(Half::Success) | None => ".succeeded",
    };
    facts.expr.requirements().any(|(_, requirement)| {
        facts.text(requirement.key.span).ends_with(counter) && first_count(requirement).is_some()
    })
}
