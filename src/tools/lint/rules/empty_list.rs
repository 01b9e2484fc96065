//! A test against a list with nothing in it.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest};

pub(super) static RULE: LintRule = LintRule {
    name: "empty-list",
    severity: Severity::Error,
    hooks: &[Hook::Test(check)],
};

fn check(test: &LiteralTest<'_>, _: &Facts<'_>) -> Option<Problem> {
    if !test.literals.is_empty() {
        return None;
    }
    let help = "list the values; to test for an empty list, write `len(x) == 0`";
    Some(Problem::new(test.span, "no value is ever in `[]`", help))
}
