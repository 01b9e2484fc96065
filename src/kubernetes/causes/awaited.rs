//! Adds to a workload's members what they wait on, such as a Pod's claims and its Node.

use std::borrow::Cow;
use std::collections::HashMap;

use super::evidence::record::Record;
use super::evidence::reference::Reference;
use super::family::{Member, Tie};
use super::relations::Relations;
use crate::kubernetes::kinds::awaited::Awaited;

/// One object that a member waits on.
pub(super) struct Need<'e> {
    pub(super) kind: &'e str,
    pub(super) name: String,
    /// Whether the object itself is in the evidence.
    pub(super) is_found: bool,
    /// Its position among the members, unless there is nothing to look at.
    pub(super) position: Option<usize>,
}

/// Fills in the members' `needs`. An object joins them once, however many wait on it.
pub(super) fn add<'e>(members: &mut Vec<Member<'e>>, relations: &Relations<'e>) {
    let key_of = |it: &Reference| (it.group.clone(), it.path.clone());
    let mut positions = HashMap::new();
    for (position, member) in members.iter().enumerate() {
        if !member.record.is_pod() {
            positions.insert(key_of(&member.record.reference), position);
        }
    }

    for waiter in 0..members.len() {
        for (awaited, name) in names_awaited_by(&members[waiter]) {
            let namespace = &members[waiter].record.reference.namespace;
            let record = find(awaited, namespace, &name, relations);
            let is_found = matches!(record, Some(Cow::Borrowed(_)));
            let position = record.map(|record| {
                let position = positions.entry(key_of(&record.reference));
                let position = *position.or_insert_with(|| {
                    members.push(member_for(record, relations));
                    members.len() - 1
                });
                let is_held_up = !members[waiter].is_abandoned;
                members[position].is_awaited = true;
                members[position]
                    .waiters
                    .extend(is_held_up.then_some(waiter));
                position
            });
            members[waiter].needs.push(Need {
                kind: &awaited.kind,
                name,
                is_found,
                position,
            });
        }
    }
}

fn names_awaited_by<'e>(member: &Member<'e>) -> Vec<(&'e Awaited, String)> {
    let waits_on = &member.kind.facts().waits_on;
    if waits_on.is_empty() {
        return Vec::new();
    }
    let found = member.record.memo.no_needs.or_search(waits_on, || {
        let document = member.record.document().with_landmarks();
        let mut found = Vec::new();
        for awaited in waits_on {
            let names = awaited.names(&document).into_iter();
            found.extend(names.map(|name| (awaited, name)));
        }
        (!found.is_empty()).then_some(found)
    });
    found.unwrap_or_default()
}

fn member_for<'e>(record: Cow<'e, Record>, relations: &Relations<'e>) -> Member<'e> {
    let evidence = relations.evidence;
    let events = evidence.events_about_awaited(&record).into_iter();
    Member {
        tie: Tie::Awaited,
        events: events.map(|id| &evidence.events[id]).collect(),
        ..Member::alone(record, relations.rules)
    }
}

/// The object in that namespace, or else in none. Many dumps have its Events but not it, and then a name stands in.
fn find<'e>(
    awaited: &Awaited,
    namespace: &str,
    name: &str,
    relations: &Relations<'e>,
) -> Option<Cow<'e, Record>> {
    let (evidence, group, kind) = (relations.evidence, &awaited.group, &awaited.kind);
    for namespace in [namespace, ""] {
        let reference = Reference::new(None, group, kind, namespace, name);
        let namesakes = evidence.ids_of(&reference).map(|id| &evidence.records[id]);
        let namesakes = namesakes.inspect(|_| relations.count(1));
        let present = namesakes.filter(|it| it.is(group, kind) && !it.is_gone);
        if let Some(newest) = present.max_by_key(|it| it.created) {
            return Some(Cow::Borrowed(newest));
        }
    }
    let named = Record::named(group, kind, namespace, name);
    let has_events = !evidence.events_about_awaited(&named).is_empty();
    has_events.then_some(Cow::Owned(named))
}
