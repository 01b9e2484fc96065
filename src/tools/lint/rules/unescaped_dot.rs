//! A label or annotation key whose dots are not escaped.

use crate::document::json::string::quoted;
use crate::options::Dialect;
use crate::syntax::ast::{Step, StepKind};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "unescaped-dot",
    severity: Severity::Error,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if !applied.on.is_in_map() || !applied.on.is_scalar() {
        return None;
    }
    let is_bare_key = |step: &Step| {
        matches!(step.kind, StepKind::Key(_)) && !facts.text(step.span).starts_with(['"', '@'])
    };
    let continues_key = |step: &Step| is_bare_key(step) && !step.piped;
    let first = applied.before.last()?;
    if !is_bare_key(first) || !continues_key(applied.step) {
        return None;
    }
    let mut pieces = vec![first, applied.step];
    pieces.extend(applied.after.iter().take_while(|step| continues_key(step)));
    let span = first.span.to(pieces.last()?.span);
    let texts: Vec<_> = pieces.iter().map(|step| facts.text(step.span)).collect();
    let escaped = texts.join(r"\.");
    let key = shown(&texts.join(".").replace('\\', ""));

    let message = format!("the dots split `{key}` into {} keys", pieces.len());
    let help = match facts.dialect() {
        Dialect::Jobcond => format!(
            "escape its dots, `{}`, or quote it, `{}`",
            shown(&escaped),
            quoted(&key)
        ),
        Dialect::Argo => {
            let help = "Argo takes no escapes, so it can't reach a name that has a dot in it";
            return Some(Problem::new(span, message, help));
        }
        Dialect::Gjson => format!("escape its dots: `{}`", shown(&escaped)),
    };
    Some(Problem::new(span, message, help).with_fix(span, escaped))
}
