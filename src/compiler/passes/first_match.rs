//! Stops `#(test)#` at its first match when all that is asked is whether it holds.

use crate::compiler::bytecode::TruthRule;
use crate::compiler::plan::{Plan, PlanKind, PlanStep, PlanStepKind, Take};

pub(super) fn rewrite(node: &mut Plan) {
    let PlanKind::Judge(judge, value) = &mut node.kind else {
        return;
    };
    let PlanKind::Chain(_, steps) = &mut value.kind else {
        return;
    };
    let Some((last, before)) = steps.split_last_mut() else {
        return;
    };
    let PlanStepKind::Each(each) = &mut last.kind else {
        return;
    };
    let Some(filter) = &each.filter else { return };

    // An array of booleans is an error, which the first match alone can't show.
    let first_decides = *judge == TruthRule::Katib || matches_only_containers(filter);
    if each.take == Take::All
        && each.body.is_none()
        && filter.is_infallible()
        && first_decides
        && !before.iter().any(ends_early)
    {
        each.take = Take::First;
        *judge = TruthRule::Match;
    }
}

/// The `[]` of a path that ended early would pass for a match.
fn ends_early(step: &PlanStep) -> bool {
    match &step.kind {
        PlanStepKind::Each(each) => each.ends_path_if_none && each.take == Take::All,
        _ => false,
    }
}

fn matches_only_containers(filter: &Plan) -> bool {
    match &filter.kind {
        PlanKind::Test { on_container, .. } => *on_container,
        PlanKind::And(all) => all.iter().any(matches_only_containers),
        PlanKind::Or(all) => all.iter().all(matches_only_containers),
        _ => false,
    }
}
