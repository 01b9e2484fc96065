//! What the gjson 1.14.1 in Katib does not have yet.

use super::not_gjson::NULL_HELP;
use crate::syntax::ast::StepKind;
use crate::syntax::modifiers::Modifier;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::target::Target;
use crate::tools::lint::walk::{AppliedStep, Facts, LiteralTest, WrittenLiteral};

pub(super) static RULE: LintRule = LintRule {
    name: "newer-gjson",
    severity: Severity::Error,
    hooks: &[Hook::Step(step), Hook::Literal(tilde)],
};

fn runs_old_gjson(facts: &Facts<'_>) -> bool {
    match facts.cx.setting.target {
        Target::Katib => true,
        Target::Jobcond | Target::Argo => false,
    }
}

fn step(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if !runs_old_gjson(facts) {
        return None;
    }
    match &applied.step.kind {
        StepKind::Dig(_)
        | StepKind::Modifier {
            modifier: Modifier::Dig,
            ..
        } => {
            let help = "write the path to the field in full";
            Some(Problem::new(
                applied.step.span,
                "gjson 1.14.1 has no `@dig`",
                help,
            ))
        }
        StepKind::Modifier { .. } | StepKind::Array(_) | StepKind::Object(_) => {
            after_escape(applied, facts)
        }
        _ => None,
    }
}

fn after_escape(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let previous = applied.before.last()?;
    if !previous.kind.is_key() || !facts.text(previous.span).contains('\\') {
        return None;
    }
    let dot = applied.dot(facts.cx.source)?;
    let message = "after a key with an escape, gjson 1.14.1 takes this for another key";
    let problem = Problem::new(
        applied.step.span,
        message,
        "put `|` before it, in place of the dot",
    );
    Some(problem.with_fix_if(!applied.is_mapped, dot, "|"))
}

fn tilde(_: &LiteralTest<'_>, literal: &WrittenLiteral<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if !runs_old_gjson(facts) {
        return None;
    }
    let (message, help) = match literal.text {
        "~*" => (
            "gjson 1.14.1 has no `~*`",
            "a path by itself tests that it exists: `#(field)`",
        ),
        "~null" => ("gjson 1.14.1 has no `~null`", NULL_HELP),
        "~false" => (
            "in gjson 1.14.1, `~false` matches other values than it does later",
            "test `field==false`, or `field!=~true` to include a missing one",
        ),
        _ => return None,
    };
    Some(Problem::new(literal.span, message, help))
}
