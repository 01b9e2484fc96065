//! A query or `#` on something that is not a list.

use crate::syntax::ast::{Span, StepKind};
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "query-on-object",
    severity: Severity::Error,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let on = &applied.on;
    if !applied.step.kind.maps() || on.types.fits(Types::ARRAY) {
        return None;
    }
    let span = applied.step.span;
    let step = shown(facts.text(span));
    let message = format!("`{step}` needs a list, but {} is {}", on.name(), on.types);
    let is_query = matches!(applied.step.kind, StepKind::Query { .. });
    // Both fixes end by replacing this step's `#`.
    let past_hash = span.start() + 1;

    if let Some(previous) = applied.before.last()
        && matches!(previous.kind, StepKind::Query { all: false, .. })
    {
        let help = format!(
            "keep all the matches, and pipe them on: `{}#|{step}`",
            shown(facts.text(previous.span))
        );
        let closer = Span::new(previous.span.end() - 1, previous.span.end());
        let fixed = format!("{}#|#", facts.text(closer));
        let is_safe = is_query && !applied.is_mapped;
        return Some(Problem::new(span, message, help).with_fix_if(
            is_safe,
            closer.start()..past_hash,
            fixed,
        ));
    }
    if on.is_map() || (!is_query && !on.is_scalar()) {
        let help = format!(
            "take its members first: `@values.{step}`; for the object itself, write `[@this].{step}`"
        );
        return Some(Problem::new(span, message, help));
    }
    if !is_query {
        return Some(Problem::new(span, message, "compare the value itself"));
    }
    let help = format!("put it in a list first: `[@this].{step}`");
    let is_safe = !applied.is_mapped && !on.is_scalar() && !on.is_at("status.conditions.#");
    Some(Problem::new(span, message, help).with_fix_if(
        is_safe,
        span.start()..past_hash,
        "[@this].#",
    ))
}
