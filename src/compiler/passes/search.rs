//! Turns queries for a first match into searches, which read each element once however many fields
//! they test and however many of them look in the same array.

use std::collections::BTreeMap;

use crate::compiler::bytecode::{Alternative, Chunk, Search, Source, as_index, intern};
use crate::compiler::plan::{Each, Node, NodeKind, Step, StepKind, Take};
use crate::document::json::Key;
use crate::syntax::literals::Check;

pub(super) fn run(plans: &mut [Node], chunk: &mut Chunk) {
    // The newest search of each array, by the keys that lead to it.
    let mut searches = BTreeMap::<Vec<String>, u32>::new();
    for plan in plans {
        plan.rewrite(&mut |node| {
            let NodeKind::Chain(head, steps) = &mut node.kind else {
                return;
            };
            if !matches!(head.kind, NodeKind::Root) {
                return;
            }
            let path: Vec<_> = steps
                .iter()
                .map_while(Step::as_key)
                .map(str::to_owned)
                .collect();
            let Some(step) = steps.get_mut(path.len()) else {
                return;
            };
            let StepKind::Each(each) = &mut step.kind else {
                return;
            };
            let Some(fields) = tested_fields(each) else {
                return;
            };

            let index = match searches.get(&path) {
                Some(&index) if has_room(&chunk.searches[index as usize], &fields) => index,
                _ => {
                    let search = Search {
                        cursor_slot: chunk.new_slot(),
                        ..Search::default()
                    };
                    intern(&mut chunk.searches, search)
                }
            };
            searches.insert(path, index);
            let slot = chunk.new_slot();
            let alternative = add(&mut chunk.searches[index as usize], each, &fields, slot);
            step.kind = StepKind::Search(index, alternative);
        });
    }
}

/// The field of each test, if the query is one that a search can do.
fn tested_fields(each: &mut Each) -> Option<Vec<String>> {
    if each.take != Take::First || !matches!(each.source, Source::Elements | Source::OnlyElements) {
        return None;
    }
    let field = |test: &mut Node| {
        let NodeKind::Test {
            subject,
            on_container: true,
            ..
        } = &test.kind
        else {
            return None;
        };
        let NodeKind::Chain(head, steps) = &subject.kind else {
            return None;
        };
        let ([step], NodeKind::Current) = (&steps[..], &head.kind) else {
            return None;
        };
        step.as_key()
            .filter(|key| as_index(key).is_none())
            .map(str::to_owned)
    };
    let fields: Option<Vec<_>> = conjuncts(each.filter.as_mut()?)
        .into_iter()
        .map(field)
        .collect();
    fields.filter(|fields| fields.len() <= Search::MOST_KEYS)
}

fn conjuncts(filter: &mut Node) -> Vec<&mut Node> {
    match filter {
        Node {
            kind: NodeKind::And(all),
            ..
        } => all.iter_mut().flat_map(conjuncts).collect(),
        _ => vec![filter],
    }
}

fn position(search: &Search, field: &str) -> Option<usize> {
    search.keys.iter().position(|key| key.name() == field)
}

fn has_room(search: &Search, fields: &[String]) -> bool {
    let new_keys = fields
        .iter()
        .filter(|field| position(search, field).is_none())
        .count();
    search.alternatives.len() < Search::MOST_ALTERNATIVES
        && search.keys.len() + new_keys <= Search::MOST_KEYS
}

fn add(search: &mut Search, each: &mut Each, fields: &[String], slot: usize) -> u8 {
    let mut checks = Vec::with_capacity(fields.len());
    for (test, field) in each.filter.iter_mut().flat_map(conjuncts).zip(fields) {
        let NodeKind::Test { check, .. } = &mut test.kind else {
            continue;
        };
        let key = position(search, field)
            .unwrap_or_else(|| intern(&mut search.keys, Key::new(field)) as usize);
        checks.push((key, std::mem::replace(&mut **check, Check::Exists)));
    }
    let (stops_at_object, stops_if_none) =
        (each.source == Source::OnlyElements, each.ends_path_if_none);
    intern(
        &mut search.alternatives,
        Alternative {
            checks,
            slot,
            stops_at_object,
            stops_if_none,
        },
    ) as u8
}
