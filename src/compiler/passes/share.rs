//! Computes once what can't change: each path of keys from the root, wherever it is used, and any
//! part of a loop that doesn't look at the loop's item.

use std::collections::BTreeMap;

use crate::compiler::bytecode::{Chunk, Field, Place, intern};
use crate::compiler::plan::{Binding, Node, NodeKind, Step};

/// The VM recurses along a place's parents.
const LONGEST_PLACE: usize = 16;

pub(super) fn run(plans: &mut [Node], chunk: &mut Chunk) {
    let mut places = BTreeMap::new();
    for plan in plans {
        plan.rewrite(&mut |node| load_place(node, &mut places, chunk));
        hoist(plan, false, chunk);
    }
}

fn load_place(
    node: &mut Node,
    places: &mut BTreeMap<(Option<u32>, String), u32>,
    chunk: &mut Chunk,
) {
    let NodeKind::Chain(head, steps) = &mut node.kind else {
        return;
    };
    if !matches!(head.kind, NodeKind::Root) {
        return;
    }
    let (mut parent, mut len) = (None, 0);
    for key in steps.iter().map_while(Step::as_key).take(LONGEST_PLACE) {
        let place = *places.entry((parent, key.to_owned())).or_insert_with(|| {
            let place = Place {
                parent,
                field: Field::new(key),
                slot: chunk.new_slot(),
            };
            intern(&mut chunk.places, place)
        });
        head.kind = NodeKind::Load(place);
        (parent, len) = (Some(place), len + 1);
    }
    if let Some(last) = steps.drain(..len).next_back() {
        head.span = node.span.to(last.span);
    }
}

fn hoist(node: &mut Node, in_loop: bool, chunk: &mut Chunk) {
    if in_loop
        && is_worth_keeping(node)
        && !reads_current(node)
        && let Ok(slot) = u16::try_from(chunk.slots)
    {
        chunk.new_slot();
        hoist(node, false, chunk);
        node.kind = NodeKind::Once(slot, Box::new(node.take()));
        return;
    }
    node.for_each_child(&mut |child, binding| {
        hoist(child, in_loop || binding == Binding::Looped, chunk)
    });
}

fn is_worth_keeping(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Chain(_, steps) => !steps.is_empty(),
        kind => !matches!(
            kind,
            NodeKind::Constant(_) | NodeKind::Json(_) | NodeKind::Root | NodeKind::Load(_)
        ),
    }
}

fn reads_current(node: &mut Node) -> bool {
    let mut reads = matches!(
        node.kind,
        NodeKind::Current
            | NodeKind::Test {
                on_container: true,
                ..
            }
    );
    node.for_each_child(&mut |child, binding| {
        reads = reads || (binding == Binding::Inherited && reads_current(child))
    });
    reads
}
