//! A test against a list with nothing in it.

use super::{Check, Facts, Problem, Rule, Severity, Test};

pub(super) static RULE: Rule = Rule {
    name: "empty-list",
    severity: Severity::Error,
    summary: "A test against a list with nothing in it",
    details: "Nothing is in `[]`, so `in []` never passes and `not in []` excludes nothing. It is often\n\
        what a template leaves when its variable is not set.",
    flagged: "--failure 'status.phase in []'",
    fixed: r#"--failure 'status.phase in ["Failed", "Error"]'"#,
    checks: &[Check::Test(check)],
};

fn check(test: &Test<'_>, _: &Facts<'_>) -> Option<Problem> {
    let help = "list the values; to test for an empty list, write `len(x) == 0`";
    test.literals
        .is_empty()
        .then(|| Problem::new(test.span, "no value is ever in `[]`", help))
}
