//! Stops `#(test)#` at its first match when all that is asked is whether it holds.

use crate::compiler::bytecode::Judge;
use crate::compiler::plan::{Node, NodeKind, Step, StepKind, Take};

pub(super) fn rewrite(node: &mut Node) {
    let NodeKind::Judge(judge, value) = &mut node.kind else {
        return;
    };
    let NodeKind::Chain(_, steps) = &mut value.kind else {
        return;
    };
    let Some((
        Step {
            kind: StepKind::Each(each),
            ..
        },
        before,
    )) = steps.split_last_mut()
    else {
        return;
    };
    let Some(filter) = &each.filter else { return };

    // The `[]` of a path that ended early would pass for a match.
    let ends_early = |step: &Step| matches!(&step.kind, StepKind::Each(each) if each.ends_path_if_none && each.take == Take::All);
    // An array of booleans is an error, which the first match alone can't show.
    let first_decides = *judge == Judge::Katib || matches_only_containers(filter);
    if each.take == Take::All
        && each.body.is_none()
        && filter.is_infallible()
        && first_decides
        && !before.iter().any(ends_early)
    {
        (each.take, *judge) = (Take::First, Judge::Match);
    }
}

fn matches_only_containers(filter: &Node) -> bool {
    match &filter.kind {
        NodeKind::Test { on_container, .. } => *on_container,
        NodeKind::And(all) => all.iter().any(matches_only_containers),
        NodeKind::Or(all) => all.iter().all(matches_only_containers),
        _ => false,
    }
}
