//! A label or annotation key whose dots are not escaped.

use super::{Check, Facts, Problem, Rule, Severity, Visit, quoted, shown};
use crate::syntax::ast::{Step, StepKind};

pub(super) static RULE: Rule = Rule {
    name: "unescaped-dot",
    severity: Severity::Error,
    summary: "A label or annotation key whose dots are not escaped",
    details: "A dot ends a key, so `labels.app.kubernetes.io/name` looks for `kubernetes` inside the\n\
        label `app`. Escape each dot as `\\.`, or in the default dialect quote the key.",
    flagged: r#"-e 'metadata.labels.app.kubernetes.io/name == "train"'"#,
    fixed: r#"-e 'metadata.labels."app.kubernetes.io/name" == "train"'"#,
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let first = visit
        .before
        .last()
        .filter(|_| visit.on.is_in_map() && visit.on.is_scalar())?;
    let is_part = |step: &&Step| {
        matches!(step.kind, StepKind::Key(_)) && !facts.text(step.span).starts_with(['"', '@'])
    };
    let rest = [visit.step]
        .into_iter()
        .chain(visit.after)
        .take_while(|step| is_part(step) && !step.piped);
    let parts: Vec<_> = [first].into_iter().filter(is_part).chain(rest).collect();
    let span = first.span.to(parts
        .last()
        .filter(|_| parts.len() > 1 && is_part(&first))?
        .span);
    let texts: Vec<_> = parts.iter().map(|step| facts.text(step.span)).collect();
    let (escaped, key) = (texts.join(r"\."), texts.join(".").replace('\\', ""));
    let help = if facts.cx.setting.wants_gjson() {
        format!("escape its dots: `{}`", shown(&escaped))
    } else {
        format!(
            "escape its dots, `{}`, or quote it, `{}`",
            shown(&escaped),
            quoted(&shown(&key))
        )
    };
    let message = format!("the dots split `{}` into {} keys", shown(&key), parts.len());
    Some(Problem::new(span, message, help).fix(span, escaped))
}
