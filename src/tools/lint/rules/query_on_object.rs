//! A query or `#` on something that is not a list.

use super::{Check, Facts, Problem, Rule, Severity, Visit, shown};
use crate::syntax::ast::{Span, Step, StepKind};
use crate::syntax::functions::Types;

pub(super) static RULE: Rule = Rule {
    name: "query-on-object",
    severity: Severity::Error,
    summary: "A query or `#` on something that is not a list",
    details: "`#` and `#(...)` work on arrays only, and find nothing on anything else. `[@this]` puts\n\
        one object in a list, and `@values` makes a list of its members. `#(...)` without the\n\
        second `#` gives one element, so a second filter can't follow it.",
    flagged: r#"--target katib --failure 'status.#(phase=="Failed")#'"#,
    fixed: r#"--target katib --failure 'status.[@this].#(phase=="Failed")#'"#,
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let (on, span) = (&visit.on, visit.step.span);
    if !visit.step.kind.maps() || on.types.fits(Types::ARRAY) {
        return None;
    }
    let step = shown(facts.text(span));
    let problem = |help: String| {
        Problem::new(
            span,
            format!("`{step}` needs a list, but {} is {}", on.name(), on.types),
            help,
        )
    };
    let is_query = matches!(visit.step.kind, StepKind::Query { .. });
    Some(match visit.before.last() {
        Some(Step {
            kind: StepKind::Query { all: false, .. },
            span: first,
            ..
        }) => {
            let closer = Span::new(first.end() - 1, first.end());
            let fixed =
                (is_query && !visit.is_mapped).then(|| format!("{}#|#", facts.text(closer)));
            problem(format!(
                "keep all the matches, and pipe them on: `{}#|{step}`",
                shown(facts.text(*first))
            ))
            .fix(closer.start()..span.start() + 1, fixed)
        }
        _ if on.is_map() || (!is_query && !on.is_scalar()) => problem(format!(
            "take its members first: `@values.{step}`; for the object itself, write `[@this].{step}`"
        )),
        _ if is_query => {
            let is_plain = !visit.is_mapped && !on.is_scalar() && !on.is_at("status.conditions.#");
            let start = span.start();
            problem(format!("put it in a list first: `[@this].{step}`"))
                .fix(start..start + 1, is_plain.then(|| "[@this].#".to_owned()))
        }
        _ => problem("compare the value itself".to_owned()),
    })
}
