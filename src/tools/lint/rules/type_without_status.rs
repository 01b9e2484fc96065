//! A condition's type tested without its status.

use std::collections::HashSet;

use super::{Check, Facts, Problem, Rule, Severity, Test, shown};
use crate::syntax::ast::Comparison;
use crate::tools::lint::knowledge::{CONDITION_REASON, CONDITION_STATUS, CONDITION_TYPE};

pub(super) static RULE: Rule = Rule {
    name: "type-without-status",
    severity: Severity::Warning,
    summary: "A condition's type tested without its status",
    details: "An entry of `conditions` may be there with the status \"False\" or \"Unknown\". Tekton's\n\
        `Succeeded` is there from the start. A test of the type alone holds for all of them.",
    flagged: r#"--failure 'status.conditions.#(type=="Failed")'"#,
    fixed: r#"--failure 'status.conditions.#(type=="Failed")#|#(status=="True")#'"#,
    checks: &[Check::Whole(check), Check::Whole(only_present)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let read_within: HashSet<_> = facts
        .status_read
        .iter()
        .flat_map(|&group| facts.enclosing(group))
        .collect();
    // An entry that is picked by its position has a finding of its own.
    if facts
        .steps
        .iter()
        .any(|visit| visit.is_index() && visit.on.is_at("status.conditions"))
    {
        return Vec::new();
    }
    let has_status = |test: &&Test<'_>| {
        let Some(entry) = test.subject.owner else {
            return true;
        };
        read_within.contains(&entry)
            || facts
                .enclosing(entry)
                .any(|group| facts.status_read.contains(&group))
    };
    let tests = facts.tests.iter().filter(|test| {
        facts.decides()
            && (test.selects() || test.comparison == Comparison::Like)
            && test.subject.is_at(CONDITION_TYPE)
    });
    let (complete, bare): (Vec<_>, Vec<_>) = tests.partition(has_status);
    // The same entry may be looked up a second time for its status.
    let settled: HashSet<_> = complete
        .iter()
        .flat_map(|test| &test.literals)
        .map(|literal| literal.text)
        .collect();
    let problem = |test: &Test<'_>| {
        let kind = shown(
            test.literals
                .iter()
                .find(|literal| !settled.contains(literal.text))?
                .text,
        );
        let help = if facts.cx.setting.wants_gjson() {
            format!(r#"test its status too: `#(type=="{kind}")#|#(status=="True")#`"#)
        } else {
            format!(r#"test `status == "True"` too, or write `condition("{kind}")`"#)
        };
        Some(Problem::new(
            test.span,
            format!(
                r#"this also matches a `{kind}` condition whose status is "False" or "Unknown""#
            ),
            help,
        ))
    };
    bare.into_iter().filter_map(problem).collect()
}

/// `#(status)`, which every entry passes.
fn only_present(facts: &Facts<'_>) -> Vec<Problem> {
    let problem = |part: Facts<'_>| {
        let asks_presence = |test: &&Test<'_>| {
            test.subject.is_at(CONDITION_STATUS)
                && test.presence() == Some(true)
                && test.wanted == Some(true)
        };
        let tests: Vec<_> = part.tests.iter().filter(asks_presence).collect();
        let is_all =
            tests.len() == part.reads_of(CONDITION_STATUS) && part.reads_of(CONDITION_REASON) == 0;
        let message = r#"the status only has to exist, so "False" and "Unknown" pass too"#;
        Some(Problem::new(
            tests.first().filter(|_| is_all)?.span,
            message,
            r#"test its value: `status=="True"`"#,
        ))
    };
    if facts.decides() {
        facts.alternatives().filter_map(problem).collect()
    } else {
        Vec::new()
    }
}
