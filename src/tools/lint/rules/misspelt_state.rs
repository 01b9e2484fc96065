//! A near miss of a usual outcome, where the kind is not known.

use crate::kubernetes::kinds::state_field::StateField;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{is_one_keystroke, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "misspelt-state",
    severity: Severity::Warning,
    summary: "A near miss of a usual outcome, where the kind is not known",
    details: "The value is one keystroke from a word that the built-in kinds use for success or failure,\n\
        and none of them uses it. With `--kind` or `--schema`, the kind's own values are checked.",
    flagged: r#"--success 'status.phase == "Succeded"'"#,
    fixed: r#"--success 'status.phase == "Succeeded"'"#,
    hooks: &[Hook::Literal(check)],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    if facts.cx.setting.record.is_some() || !test.expects(literal) || !test.subject.is_state() {
        return None;
    }
    let has_enum = test.subject.place.as_ref()?.schema.allowed().is_some();
    let mut known_states = knowledge::all_state_fields().flat_map(StateField::all);
    if has_enum || known_states.any(|state| state.eq_ignore_ascii_case(literal.text)) {
        return None;
    }
    let meant = knowledge::all_state_fields()
        .flat_map(|states| states.succeeded.iter().chain(&states.failed))
        .find(|word| is_one_keystroke(literal.text, word))?;
    let message = format!("`{}` looks like a misspelling", shown(literal.text));
    let help = format!("did you mean `{meant}`?");
    Some(literal.problem(message, help, Some(meant)))
}
