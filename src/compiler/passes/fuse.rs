//! Merges a step that builds an array into the loop that reads it, so that it is never built.
//!
//! `[@this].#(a)`, `@values.#(a)`, `#(a)#|#(b)#` and `#(a)#|#` each become one loop.

use crate::compiler::bytecode::Source;
use crate::compiler::plan::{Each, Node, NodeKind, Step, StepKind, Take};
use crate::syntax::literals::Modifier;

pub(super) fn rewrite(node: &mut Node) {
    let NodeKind::Chain(_, steps) = &mut node.kind else {
        return;
    };
    // The later step is dropped once the earlier has taken it in.
    steps.dedup_by(|next, step| {
        let fused = fuse(step, &mut next.kind);
        if fused {
            step.span = step.span.to(next.span);
        }
        fused
    });
}

fn fuse(step: &mut Step, next: &mut StepKind) -> bool {
    if let StepKind::Each(first) = &mut step.kind
        && is_filter(first)
        && matches!(next, StepKind::Length)
    {
        (first.source, first.take) = (piped(first.source), Take::Count);
        return true;
    }
    let StepKind::Each(second) = next else {
        return false;
    };
    if !matches!(second.source, Source::Elements | Source::OnlyElements) {
        return false;
    }
    second.source = match &mut step.kind {
        StepKind::Array(members)
            if matches!(
                members[..],
                [Node {
                    kind: NodeKind::Current,
                    ..
                }]
            ) =>
        {
            Source::Alone
        }
        StepKind::Modifier(Modifier::Values) => Source::Values,
        StepKind::Each(first)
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
fn can_take_more(filter: &Node) -> bool {
    !matches!(&filter.kind, NodeKind::And(all) if all.len() >= 16) && filter.is_infallible()
}

fn is_filter(each: &Each) -> bool {
    each.take == Take::All && each.body.is_none()
}

/// On an object the first step finds nothing, and the second would then have stopped the path.
fn piped(source: Source) -> Source {
    if source == Source::Elements {
        Source::OnlyElements
    } else {
        source
    }
}

fn both(first: Option<Node>, second: Option<Node>) -> Option<Node> {
    let (mut first, second) = match (first, second) {
        (Some(first), Some(second)) => (first, second),
        (first, second) => return first.or(second),
    };
    match &mut first.kind {
        NodeKind::And(all) => all.push(second),
        _ => first.kind = NodeKind::And(vec![first.take(), second]),
    }
    Some(first)
}
