//! A pattern or a list inside the quotes of a state.

use super::{Check, Facts, Problem, Rule, Severity, Test, Written, shown};
use crate::tools::lint::knowledge::CONDITION_REASON;

pub(super) static RULE: Rule = Rule {
    name: "pattern-as-text",
    severity: Severity::Warning,
    summary: "A pattern, a list or a stray space inside the quotes of a state",
    details: "A phase, a state, and a condition's type or reason are single words. `==` and `in` compare\n\
        the whole text, so `*`, `|`, a comma and a space are just characters. To `%`, only `*`\n\
        and `?` are special.",
    flagged: r#"--failure 'status.phase == "Failed|Error"'"#,
    fixed: r#"--failure 'status.phase in ["Failed", "Error"]'"#,
    checks: &[Check::Literal(check)],
};

fn check(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_pattern = test.comparison.is_pattern();
    let text = test
        .expects(literal)
        .or(is_pattern.then_some(literal.text))
        .filter(|_| test.subject.is_state())?;
    let is_regex = text.starts_with('^') || text.ends_with('$') || text.contains(".*");
    // Kubernetes allows a comma in a reason, but no space.
    let comma = if test.subject.is_at(CONDITION_REASON) {
        ", "
    } else {
        ","
    };
    let (what, help) = if text.contains('|') || text.contains(comma) {
        let help = if facts.cx.setting.wants_gjson() {
            r#"for either of two values, write `[path.#(x=="A")#,path.#(x=="B")#].@flatten`"#
        } else {
            r#"for either of two values, write `x in ["A", "B"]`"#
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
    Some(Problem::new(
        literal.span,
        format!("`{}` {what}", shown(facts.text(literal.span))),
        help,
    ))
}
