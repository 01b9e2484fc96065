//! A condition that holds at no stage of the kind's life cycle.

use crate::kubernetes::verdict::State;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{AllConditions, Blamed, Hook, LintRule, WalkedCondition};

pub(super) static RULE: LintRule = LintRule {
    name: "never-holds",
    severity: Severity::Warning,
    hooks: &[Hook::Together(check)],
};

fn check(all: &AllConditions<'_>) -> Vec<Blamed> {
    let mut problems = Vec::new();
    for half in Half::BOTH {
        for condition in all.halves.get(half) {
            problems.extend(problem(condition, half, all).map(|problem| condition.blame(problem)));
        }
    }
    problems
}

fn problem(
    condition: &WalkedCondition<'_>,
    half: Half,
    all: &AllConditions<'_>,
) -> Option<Problem> {
    let facts = &condition.facts;
    if condition.says_never() {
        return None;
    }
    let run = condition.life_cycle()?;
    let mut is_overruled = false;
    for (index, stage) in run
        .stages()
        .filter(|&(index, _)| !run.is_ruled_out_at(index))
    {
        let fails_first = half == Half::Success
            && (stage.state() == State::Failed || stage.may_count_as(State::Failed))
            && all.holds_at(Half::Failure, index);
        if !fails_first {
            return None;
        }
        is_overruled = true;
    }
    let setting = facts.cx.setting;
    let kind = setting.kind_name();
    let (ending, _) = run
        .stages()
        .find(|(_, stage)| stage.state() == half.state())?;
    let ending = run.samples.describe(ending);
    let message = if is_overruled {
        format!(
            "this holds only where the failure condition comes first, and not at the stage {ending}"
        )
    } else {
        format!("this holds at no stage of the {kind}'s life, not even at {ending}")
    };
    Some(Problem::new(
        facts.expr.span,
        message,
        setting.outcome_help(half),
    ))
}
