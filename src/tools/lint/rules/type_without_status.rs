//! A condition's type tested without its status.

use std::collections::HashSet;

use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_STATUS, CONDITION_TYPE};
use crate::options::Dialect;
use crate::syntax::ast::{Comparison, Span};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, alternatives};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "type-without-status",
    severity: Severity::Warning,
    hooks: &[Hook::Whole(check), Hook::Whole(only_present)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    // An entry that is picked by its position has a finding of its own.
    if !facts.decides() || facts.indexes_conditions() {
        return Vec::new();
    }
    let around_a_read: HashSet<_> = facts
        .status_read
        .iter()
        .flat_map(|&group| facts.enclosing(group))
        .collect();
    let has_status_read = |entry| {
        around_a_read.contains(&entry)
            || facts
                .enclosing(entry)
                .any(|group| facts.status_read.contains(&group))
    };

    let mut without_status = Vec::new();
    // The same entry may be looked up a second time for its status.
    let mut types_with_status = HashSet::new();
    for test in &facts.tests {
        let picks = test.selects() || test.comparison == Comparison::Like;
        if !picks || !test.subject.is_at(CONDITION_TYPE) {
            continue;
        }
        if test.subject.owner.is_none_or(has_status_read) {
            types_with_status.extend(test.literals.iter().map(|literal| literal.text));
        } else {
            without_status.push(test);
        }
    }

    let mut problems = Vec::new();
    for test in without_status {
        let mut types = test.literals.iter().map(|literal| literal.text);
        if let Some(name) = types.find(|name| !types_with_status.contains(name)) {
            problems.push(problem(test.span, &shown(name), facts));
        }
    }
    problems
}

fn problem(span: Span, name: &str, facts: &Facts<'_>) -> Problem {
    let message =
        format!(r#"this also matches a `{name}` condition whose status is "False" or "Unknown""#);
    let help = match facts.dialect() {
        Dialect::Jobcond if facts.cx.setting.subject == Some(Each::Container) => {
            format!(r#"test `status == "True"` too, or write `condition_of(pod, "{name}")`"#)
        }
        Dialect::Jobcond => {
            format!(r#"test `status == "True"` too, or write `condition("{name}")`"#)
        }
        Dialect::Argo => "test its `status` too".to_owned(),
        Dialect::Gjson => {
            format!(r#"test its status too: `#(type=="{name}")#|#(status=="True")#`"#)
        }
    };
    Problem::new(span, message, help)
}

/// `#(status)`, which every entry passes.
fn only_present(facts: &Facts<'_>) -> Vec<Problem> {
    if !facts.decides() {
        return Vec::new();
    }
    let asks_presence = |test: &&LiteralTest<'_>| {
        test.subject.is_at(CONDITION_STATUS) && test.presence() == Some(true) && test.must_pass()
    };
    let mut problems = Vec::new();
    for alternative in alternatives(facts) {
        let tests: Vec<_> = alternative.tests.iter().filter(asks_presence).collect();
        if let Some(first) = tests.first()
            && tests.len() == alternative.reads_of(CONDITION_STATUS)
            && alternative.reads_of(CONDITION_REASON) == 0
        {
            let message = r#"the status only has to exist, so "False" and "Unknown" pass too"#;
            problems.push(Problem::new(
                first.span,
                message,
                r#"test its value: `status=="True"`"#,
            ));
        }
    }
    problems
}
