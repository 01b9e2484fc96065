//! Turns queries for a first match into searches, which read each element once however many fields
//! they test and however many of them look in the same array.

use std::collections::BTreeMap;

use crate::compiler::bytecode::{Alternative, Chunk, LoopSource, Search, as_index, intern};
use crate::compiler::plan::{Each, Plan, PlanKind, PlanStep, PlanStepKind, Take};
use crate::document::json::Key;
use crate::syntax::dialect::ReasonSource;
use crate::syntax::literals::Check;

/// The newest search of each array, by the keys that lead to it.
type SearchesByPath = BTreeMap<Vec<String>, u32>;

pub(super) fn run(plans: &mut [Plan], chunk: &mut Chunk) {
    let mut searches = SearchesByPath::new();
    for plan in plans {
        plan.rewrite(&mut |node| rewrite(node, &mut searches, chunk));
    }
}

/// Has each search that has room note where a match's reason and message are.
pub(super) fn note_texts(chunk: &mut Chunk, source: ReasonSource) {
    for search in &mut chunk.searches {
        let keys = source.keys();
        if search.keys.len() + keys.len() <= Search::MOST_KEYS {
            search.keys.extend(keys);
            search.noted = Some(source);
        }
    }
}

fn rewrite(node: &mut Plan, searches: &mut SearchesByPath, chunk: &mut Chunk) {
    let PlanKind::Chain(head, steps) = &mut node.kind else {
        return;
    };
    if !matches!(head.kind, PlanKind::Root) {
        return;
    }
    let path: Vec<_> = steps
        .iter()
        .map_while(PlanStep::as_key)
        .map(str::to_owned)
        .collect();
    let Some(step) = steps.get_mut(path.len()) else {
        return;
    };
    let PlanStepKind::Each(each) = &mut step.kind else {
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
    step.kind = PlanStepKind::Search(index, alternative);
}

/// The field of each test, if the query is one that a search can do.
fn tested_fields(each: &mut Each) -> Option<Vec<String>> {
    if each.take != Take::First
        || !matches!(each.source, LoopSource::Elements | LoopSource::OnlyElements)
    {
        return None;
    }
    let mut fields = Vec::new();
    for test in conjuncts(each.filter.as_mut()?) {
        let PlanKind::Test {
            subject,
            on_container: true,
            ..
        } = &test.kind
        else {
            return None;
        };
        let key = subject.as_key_of_current()?;
        if as_index(key).is_some() || fields.len() == Search::MOST_KEYS {
            return None;
        }
        fields.push(key.to_owned());
    }
    Some(fields)
}

fn conjuncts(filter: &mut Plan) -> Vec<&mut Plan> {
    match filter {
        Plan {
            kind: PlanKind::And(all),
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
        let PlanKind::Test { check, .. } = &mut test.kind else {
            continue;
        };
        let key = position(search, field)
            .unwrap_or_else(|| intern(&mut search.keys, Key::new(field)) as usize);
        checks.push((key, std::mem::replace(&mut **check, Check::Exists)));
    }
    let alternative = Alternative {
        checks,
        slot,
        stops_at_object: each.source == LoopSource::OnlyElements,
        stops_if_none: each.ends_path_if_none,
    };
    intern(&mut search.alternatives, alternative) as u8
}
