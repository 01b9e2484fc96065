//! A pattern or a list inside the quotes of a state.

use crate::kubernetes::kinds::state_field::CONDITION_REASON;
use crate::options::Dialect;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "pattern-as-text",
    severity: Severity::Warning,
    hooks: &[Hook::Literal(check)],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let is_pattern = test.comparison.is_pattern();
    if !test.subject.is_state() || !(is_pattern || test.expects(literal)) {
        return None;
    }
    let text = literal.text;
    let is_regex = text.starts_with('^') || text.ends_with('$') || text.contains(".*");
    // Kubernetes allows a comma in a reason, but no space.
    let comma = if test.subject.is_at(CONDITION_REASON) {
        ", "
    } else {
        ","
    };
    let (fault, help) = if text.contains('|') || text.contains(comma) {
        let help = match facts.dialect() {
            Dialect::Jobcond => r#"for either of two values, write `x in ["A", "B"]`"#,
            Dialect::Argo => "for either of two values, write `x in (A, B)`",
            Dialect::Gjson => {
                r#"for either of two values, write `[path.#(x=="A")#,path.#(x=="B")#].@flatten`"#
            }
        };
        ("is one text, not a list", help)
    } else if is_regex || text.contains('%') || (text.contains('*') && !is_pattern) {
        (
            "is not read as that kind of pattern",
            r#"for a wildcard, write `x % "Fail*"`"#,
        )
    } else if text.trim() != text {
        ("has white space at its edge", "remove it")
    } else {
        return None;
    };
    let message = format!("`{}` {fault}", shown(facts.text(literal.span)));
    Some(Problem::new(literal.span, message, help))
}
