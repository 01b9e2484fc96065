//! Computes once what can't change: each path of keys from the root, wherever it is used, and any
//! part of a loop that doesn't look at the loop's item.

use std::collections::BTreeMap;

use crate::compiler::bytecode::{Chunk, FieldKey, SharedPath, intern};
use crate::compiler::plan::{Binding, Plan, PlanKind, PlanStep};

/// The VM recurses along a shared path's parents.
const LONGEST_SHARED_PATH: usize = 16;

pub(super) fn run(plans: &mut [Plan], chunk: &mut Chunk) {
    let mut shared_paths = BTreeMap::new();
    for plan in plans {
        plan.rewrite(&mut |node| load_shared_path(node, &mut shared_paths, chunk));
        hoist(plan, false, chunk);
    }
}

fn load_shared_path(
    node: &mut Plan,
    shared_paths: &mut BTreeMap<(Option<u32>, String), u32>,
    chunk: &mut Chunk,
) {
    let PlanKind::Chain(head, steps) = &mut node.kind else {
        return;
    };
    if !matches!(head.kind, PlanKind::Root) {
        return;
    }
    let mut parent = None;
    let mut len = 0;
    for key in steps
        .iter()
        .map_while(PlanStep::as_key)
        .take(LONGEST_SHARED_PATH)
    {
        let path = *shared_paths
            .entry((parent, key.to_owned()))
            .or_insert_with(|| {
                let path = SharedPath {
                    parent,
                    field: FieldKey::new(key),
                    slot: chunk.new_slot(),
                };
                intern(&mut chunk.shared_paths, path)
            });
        head.kind = PlanKind::Load(path);
        parent = Some(path);
        len += 1;
    }
    if let Some(last) = steps.drain(..len).next_back() {
        head.span = node.span.to(last.span);
    }
}

fn hoist(node: &mut Plan, in_loop: bool, chunk: &mut Chunk) {
    if in_loop
        && is_worth_keeping(node)
        && !reads_current(node)
        && let Ok(slot) = u16::try_from(chunk.slots)
    {
        chunk.new_slot();
        hoist(node, false, chunk);
        node.kind = PlanKind::Once(slot, Box::new(node.take()));
        return;
    }
    node.for_each_child(&mut |child, binding| {
        hoist(child, in_loop || binding == Binding::Looped, chunk)
    });
}

fn is_worth_keeping(node: &Plan) -> bool {
    match &node.kind {
        PlanKind::Chain(_, steps) => !steps.is_empty(),
        kind => !matches!(
            kind,
            PlanKind::Constant(_) | PlanKind::Json(_) | PlanKind::Root | PlanKind::Load(_)
        ),
    }
}

fn reads_current(node: &mut Plan) -> bool {
    let mut reads = matches!(
        node.kind,
        PlanKind::Current
            | PlanKind::Test {
                on_container: true,
                ..
            }
    );
    node.for_each_child(&mut |child, binding| {
        reads = reads || (binding == Binding::Inherited && reads_current(child))
    });
    reads
}
