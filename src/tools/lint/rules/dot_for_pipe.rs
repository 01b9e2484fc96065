//! A dot where the whole list of matches was meant.

use super::{Check, Facts, Problem, Rule, Severity, Visit, shown};
use crate::syntax::ast::StepKind;
use crate::syntax::functions::Types;

pub(super) static RULE: Rule = Rule {
    name: "dot-for-pipe",
    severity: Severity::Error,
    summary: "A dot where the whole list of matches was meant",
    details: "After `#` or `#(...)#`, a dot applies the next step to each element by itself. A pipe\n\
        applies it to the whole list, which is what a count, an index, a second filter,\n\
        `@reverse` and `@flatten` need.",
    flagged: r#"-e 'status.conditions.#(status=="True")#.#'"#,
    fixed: r#"-e 'status.conditions.#(status=="True")#|#'"#,
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let follows_mapping = visit.before.last().is_some_and(|step| step.kind.maps());
    let is_for_list = match &visit.step.kind {
        // An object further in was more likely meant to be queried itself.
        StepKind::Hash | StepKind::Query { .. } => follows_mapping || visit.on.is_scalar(),
        StepKind::Modifier {
            written: crate::syntax::ast::WrittenModifier { name, .. },
            ..
        } => name == "reverse" || name == "flatten",
        _ => visit.is_index() && !visit.on.is_map(),
    };
    if !visit.is_mapped || !is_for_list || visit.on.types.fits(Types::ARRAY) {
        return None;
    }
    let (dot, step) = (
        visit.dot(facts.cx.source)?,
        shown(facts.text(visit.step.span)),
    );
    let message = format!("after a dot, `{step}` applies to each element, not to the list of them");
    // A pipe ends every mapping that is under way, and only the last one was meant to end.
    let since_pipe = visit
        .before
        .iter()
        .rposition(|step| step.piped)
        .unwrap_or(0);
    let is_safe = visit.before[since_pipe..]
        .iter()
        .filter(|step| step.kind.maps())
        .count()
        == 1;
    let problem = Problem::new(visit.step.span, message, format!("use a pipe: `|{step}`"));
    Some(problem.fix(dot, is_safe.then(|| "|".to_owned())))
}
