//! A condition's type tested without its status.

use std::collections::HashSet;

use super::{Check, Facts, Problem, Rule, Severity, Test, shown};
use crate::lint::knowledge::CONDITION_TYPE;
use crate::syntax::ast::Comparison;

pub(super) static RULE: Rule = Rule {
    name: "type-without-status",
    severity: Severity::Warning,
    summary: "A condition's type tested without its status",
    details: "An entry of `conditions` may be there with the status \"False\" or \"Unknown\". Tekton's\n\
        `Succeeded` is there from the start. A test of the type alone holds for all of them.",
    flagged: r#"--failure 'status.conditions.#(type=="Failed")'"#,
    fixed: r#"--failure 'status.conditions.#(type=="Failed")#|#(status=="True")#'"#,
    checks: &[Check::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let read_within: HashSet<_> =
        facts.status_read.iter().flat_map(|&group| facts.enclosing(group)).collect();
    // An entry that is picked by its position has a finding of its own.
    if facts.steps.iter().any(|visit| visit.is_index() && visit.on.is_at("status.conditions")) {
        return Vec::new();
    }
    let has_status = |test: &&Test<'_>| {
        let Some(entry) = test.subject.owner else { return true };
        read_within.contains(&entry) || facts.enclosing(entry).any(|group| facts.status_read.contains(&group))
    };
    let tests = facts.tests.iter().filter(|test| {
        facts.decides()
            && (test.selects() || test.comparison == Comparison::Like)
            && test.subject.is_at(CONDITION_TYPE)
    });
    let (complete, bare): (Vec<_>, Vec<_>) = tests.partition(has_status);
    // The same entry may be looked up a second time for its status.
    let settled: HashSet<_> =
        complete.iter().flat_map(|test| &test.literals).map(|literal| literal.text).collect();
    let problem = |test: &Test<'_>| {
        let kind = shown(test.literals.iter().find(|literal| !settled.contains(literal.text))?.text);
        let help = if facts.cx.setting.wants_gjson() {
            format!(r#"test its status too: `#(type=="{kind}")#|#(status=="True")#`"#)
        } else {
            format!(r#"test `status == "True"` too, or write `condition("{kind}")`"#)
        };
        Some(Problem::new(
            test.span,
            format!(r#"this also matches a `{kind}` condition whose status is "False" or "Unknown""#),
            help,
        ))
    };
    bare.into_iter().filter_map(problem).collect()
}
