//! A near miss of a usual outcome, where the kind is not known.

use super::{Check, Facts, Problem, Rule, Severity, Test, Written, is_one_keystroke, shown};
use crate::tools::lint::knowledge;

pub(super) static RULE: Rule = Rule {
    name: "misspelt-state",
    severity: Severity::Warning,
    summary: "A near miss of a usual outcome, where the kind is not known",
    details: "The value is one keystroke from a word that the built-in kinds use for success or failure,\n\
        and none of them uses it. With `--kind` or `--schema`, the kind's own values are checked.",
    flagged: r#"--success 'status.phase == "Succeded"'"#,
    fixed: r#"--success 'status.phase == "Succeeded"'"#,
    checks: &[Check::Literal(check)],
};

fn check(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let text = test
        .expects(literal)
        .filter(|_| facts.cx.setting.workload.is_none() && test.subject.is_state())?;
    let is_listed = test.subject.place.as_ref()?.schema.allowed().is_some();
    if is_listed
        || knowledge::states()
            .flat_map(|states| states.all())
            .any(|state| state.eq_ignore_ascii_case(text))
    {
        return None;
    }
    let meant = knowledge::states()
        .flat_map(|states| [states.succeeded, states.failed])
        .flat_map(str::split_whitespace)
        .find(|word| is_one_keystroke(text, word))?;
    let message = format!("`{}` looks like a misspelling", shown(text));
    Some(Problem::new(
        literal.span,
        message,
        format!("did you mean `{meant}`?"),
    ))
}
