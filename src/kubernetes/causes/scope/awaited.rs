//! Which of the objects that Pods wait on to list: claims, PodGroups, Nodes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use super::Namespaces;
use super::listing::{Listing, Listings, Need};
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::family::{Member, Tie};

/// For more of one kind, the whole kind is listed.
const MOST_BY_NAME: usize = 8;

/// What is younger is most likely just starting.
const BRIEF_START: Duration = Duration::from_secs(120);

const NAME_IS: &str = "metadata.name=";

/// One object that a Pod waits on.
pub(super) struct Wait<'a> {
    pub(super) group: &'a str,
    pub(super) kind: &'a str,
    namespace: Option<&'a str>,
    name: String,
    /// `None` if it has waited long already.
    pub(super) long_from: Option<SystemTime>,
}

/// There may be thousands of Nodes, and a namespace's user may read none.
pub(super) fn is_node(group: &str, kind: &str) -> bool {
    (group, kind) == ("", "Node")
}

/// When it will have had the time to start, unless it has.
pub(super) fn end_of_start(record: &Record, now: SystemTime) -> Option<SystemTime> {
    let created = SystemTime::try_from(record.created?).ok()?;
    created.checked_add(BRIEF_START).filter(|&end| now < end)
}

pub(super) fn waits_in<'a>(family: &'a [Member<'_>], now: SystemTime) -> Vec<Wait<'a>> {
    let mut waits = Vec::new();
    // What is itself waited on has not been asked for its needs.
    let may_wait = |it: &&Member<'_>| it.tie == Tie::Awaited || !it.needs.is_empty();
    for Member { record, kind, .. } in family.iter().filter(may_wait) {
        let long_from = end_of_start(record, now);
        for awaited in &kind.facts().waits_on {
            let (group, kind) = (&*awaited.group, &*awaited.kind);
            let namespace = Some(&*record.reference.namespace)
                .filter(|it| !it.is_empty() && !is_node(group, kind));
            let names = awaited.names(&record.document()).into_iter();
            waits.extend(names.map(|name| Wait {
                group,
                kind,
                namespace,
                name,
                long_from,
            }));
        }
    }
    waits
}

pub(super) fn list(
    waits: &[Wait<'_>],
    namespaces: &Namespaces<'_>,
    asks_by_name: bool,
    listings: &mut Listings,
) {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for wait in waits {
        let of_kind = by_kind.entry((wait.group, wait.kind)).or_default();
        of_kind.push(wait);
    }
    for ((group, kind), waits) in by_kind {
        let all_in = |namespace| Listing::new(group, kind, namespace, Need::Awaited);
        let whole_kind = match is_node(group, kind) {
            true => vec![all_in(None)],
            false => namespaces.iter().copied().map(all_in).collect(),
        };
        if whole_kind.iter().all(|it| listings.cover(it)) {
            continue;
        }
        let room = match asks_by_name {
            true => MOST_BY_NAME - listings.count(group, kind, NAME_IS),
            false => 0,
        };
        let by_name = |is_wanted: fn(&Wait<'_>) -> bool| {
            let wanted = waits.iter().filter(|it| is_wanted(it));
            let names: BTreeSet<_> = wanted.map(|it| (it.namespace, &*it.name)).collect();
            let each = names.into_iter();
            let each = each.map(|(namespace, name)| all_in(namespace).with_field(NAME_IS, name));
            listings.uncovered(each, room)
        };
        let mut wanted = by_name(|_| true);
        if wanted.is_none() && is_node(group, kind) {
            wanted = by_name(|it| it.long_from.is_none());
        }
        for listing in wanted.unwrap_or(whole_kind) {
            listings.add(listing);
        }
    }
}
