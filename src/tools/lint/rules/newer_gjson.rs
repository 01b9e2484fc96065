//! What the gjson 1.14.1 in Katib does not have yet.

use super::{Check, Facts, Problem, Rule, Severity, Test, Visit, Written};
use crate::syntax::ast::StepKind;

pub(super) static RULE: Rule = Rule {
    name: "newer-gjson",
    severity: Severity::Error,
    summary: "What the gjson 1.14.1 in Katib does not have yet",
    details: "Katib is built with gjson 1.14.1. That version has no `@dig`, `~null` or `~*`, its\n\
        `~false` matches other values than later ones do, and after a key with an escape it\n\
        finds no modifier or multipath behind a dot.",
    flagged: "--target katib --success 'status.[@this].#(completionTime==~*)'",
    fixed: "--target katib --success 'status.[@this].#(completionTime)'",
    checks: &[Check::Step(step), Check::Literal(tilde)],
};

fn step(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_dig = match &visit.step.kind {
        _ if !facts.cx.setting.is_katib => return None,
        StepKind::Dig(_) => true,
        StepKind::Modifier {
            written: crate::syntax::ast::WrittenModifier { name, .. },
            ..
        } => name == "dig",
        StepKind::Array(_) | StepKind::Object(_) => false,
        _ => return None,
    };
    if is_dig {
        return Some(Problem::new(
            visit.step.span,
            "gjson 1.14.1 has no `@dig`",
            "write the path to the field in full",
        ));
    }
    let key = visit.before.last().filter(|key| key.kind.is_key())?;
    let dot = visit
        .dot(facts.cx.source)
        .filter(|_| facts.text(key.span).contains('\\'))?;
    let message = "after a key with an escape, gjson 1.14.1 takes this for another key";
    let problem = Problem::new(
        visit.step.span,
        message,
        "put `|` before it, in place of the dot",
    );
    Some(problem.fix(dot, (!visit.is_mapped).then(|| "|".to_owned())))
}

fn tilde(_: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let (message, help) = match literal.text {
        _ if !facts.cx.setting.is_katib => return None,
        "~*" => (
            "gjson 1.14.1 has no `~*`",
            "a path by itself tests that it exists: `#(field)`",
        ),
        "~null" => (
            "gjson 1.14.1 has no `~null`",
            "count the matches of `#(field)#`, as `jobcond translate` does for `!exists(field)`",
        ),
        "~false" => (
            "in gjson 1.14.1, `~false` matches other values than it does later",
            "test `field==false`, or `field!=~true` to include a missing one",
        ),
        _ => return None,
    };
    Some(Problem::new(literal.span, message, help))
}
