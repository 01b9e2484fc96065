//! Merges a step that builds an array into the loop that reads it, so that it is never built.
//!
//! `[@this].#(a)`, `@values.#(a)`, `#(a)#|#(b)#` and `#(a)#|#` each become one loop.

use crate::compiler::bytecode::LoopSource;
use crate::compiler::plan::{Each, Plan, PlanKind, PlanStep, PlanStepKind, Take};
use crate::syntax::modifiers::Modifier;

pub(super) fn rewrite(node: &mut Plan) {
    let PlanKind::Chain(_, steps) = &mut node.kind else {
        return;
    };
    let mut fused: Vec<PlanStep> = Vec::with_capacity(steps.len());
    for mut next in steps.drain(..) {
        if let Some(step) = fused.last_mut()
            && fuse(step, &mut next.kind)
        {
            step.span = step.span.to(next.span);
        } else {
            fused.push(next);
        }
    }
    *steps = fused;
}

/// Makes `step` do the work of `next` too, if it can. `next` is then to be dropped.
fn fuse(step: &mut PlanStep, next: &mut PlanStepKind) -> bool {
    if let PlanStepKind::Each(first) = &mut step.kind
        && is_filter(first)
        && matches!(next, PlanStepKind::Length)
    {
        first.source = piped(first.source);
        first.take = Take::Count;
        return true;
    }
    let PlanStepKind::Each(second) = next else {
        return false;
    };
    if !matches!(
        second.source,
        LoopSource::Elements | LoopSource::OnlyElements
    ) {
        return false;
    }
    second.source = match &mut step.kind {
        PlanStepKind::Array(members)
            if members.len() == 1 && matches!(members[0].kind, PlanKind::Current) =>
        {
            LoopSource::Alone
        }
        PlanStepKind::Modifier(Modifier::Values) => LoopSource::Values,
        PlanStepKind::Each(first)
            if is_filter(first) && first.filter.as_ref().is_some_and(can_take_more) =>
        {
            second.filter = both(first.filter.take(), second.filter.take());
            piped(first.source)
        }
        _ => return false,
    };
    std::mem::swap(&mut step.kind, next);
    true
}

/// Each fusion looks at the whole filter again, so its width is bounded to keep compiling linear.
fn can_take_more(filter: &Plan) -> bool {
    !matches!(&filter.kind, PlanKind::And(all) if all.len() >= 16) && filter.is_infallible()
}

fn is_filter(each: &Each) -> bool {
    each.take == Take::All && each.body.is_none()
}

/// On an object the first step finds nothing, and the second would then have stopped the path.
fn piped(source: LoopSource) -> LoopSource {
    if source == LoopSource::Elements {
        LoopSource::OnlyElements
    } else {
        source
    }
}

fn both(first: Option<Plan>, second: Option<Plan>) -> Option<Plan> {
    let (mut first, second) = match (first, second) {
        (Some(first), Some(second)) => (first, second),
        (first, second) => return first.or(second),
    };
    match &mut first.kind {
        PlanKind::And(all) => all.push(second),
        _ => first.kind = PlanKind::And(vec![first.take(), second]),
    }
    Some(first)
}
