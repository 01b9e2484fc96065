//! A dot where the whole list of matches was meant.

use crate::syntax::ast::StepKind;
use crate::syntax::modifiers::Modifier;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "dot-for-pipe",
    severity: Severity::Error,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if !applied.is_mapped || applied.on.types.fits(Types::ARRAY) || !is_for_list(applied) {
        return None;
    }
    let dot = applied.dot(facts.cx.source)?;
    let step = shown(facts.text(applied.step.span));
    let message = format!("after a dot, `{step}` applies to each element, not to the list of them");
    let problem = Problem::new(applied.step.span, message, format!("use a pipe: `|{step}`"));
    // A pipe ends every mapping that is under way, and only the last one was meant to end.
    let last_pipe = applied.before.iter().rposition(|step| step.piped);
    let since_pipe = &applied.before[last_pipe.unwrap_or(0)..];
    let mappings = since_pipe.iter().filter(|step| step.kind.maps()).count();
    Some(problem.with_fix_if(mappings == 1, dot, "|"))
}

fn is_for_list(applied: &AppliedStep<'_>) -> bool {
    let follows_mapping = applied.before.last().is_some_and(|step| step.kind.maps());
    match &applied.step.kind {
        // An object further in was more likely meant to be queried itself.
        StepKind::Hash | StepKind::Query { .. } => follows_mapping || applied.on.is_scalar(),
        StepKind::Modifier { modifier, .. } => {
            matches!(modifier, Modifier::Reverse | Modifier::Flatten { .. })
        }
        _ => applied.is_index() && !applied.on.is_map(),
    }
}
