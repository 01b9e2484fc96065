//! Which Events to list.
//!
//! A field selector takes one name, and the server reads all the namespace's Events for each List.
//! So a few objects are asked about by name, and more by their kind.

use std::collections::{BTreeMap, BTreeSet};

use super::Namespaces;
use super::awaited::is_node;
use super::listing::{Listing, Listings, Need};
use crate::kubernetes::causes::family::Member;
use crate::kubernetes::objects::fields::{elements, number_member, text_member};
use crate::sort;

/// Enough for a Job with its default seven attempts.
const MOST_BY_NAME: usize = 8;

const NAME_IS: &str = "involvedObject.name=";
const KIND_IS: &str = "involvedObject.kind=";
const KIND_IS_NOT: &str = "involvedObject.kind!=";

/// Where the Events about an object that has no namespace are kept.
pub(super) const NAMESPACE_OF_CLUSTER_EVENTS: &str = "default";

fn all_events(namespace: Option<&str>, need: Need) -> Listing {
    Listing::new("", "Event", namespace, need)
}

/// An object whose Events are wanted.
struct Subject<'a> {
    namespace: &'a str,
    kind: &'a str,
    name: &'a str,
    is_untroubled_pod: bool,
}

impl<'a> Subject<'a> {
    /// The member, and what it waits on in vain: a user who may not read a claim can read its Events.
    fn all_of(member: &'a Member<'_>) -> impl Iterator<Item = Self> {
        let own = &member.record.reference;
        let needs = member.needs.iter();
        let absent = needs.filter(|it| !it.is_found && !is_node("", it.kind));
        let absent = absent.map(|it| Self {
            namespace: &own.namespace,
            kind: it.kind,
            name: &it.name,
            is_untroubled_pod: false,
        });
        absent.chain([Self {
            namespace: &own.namespace,
            kind: &own.kind,
            name: &own.name,
            is_untroubled_pod: is_untroubled_pod(member),
        }])
    }
}

/// The Events about each workload and its members.
pub(super) fn of_families(
    families: &[Vec<Member<'_>>],
    namespaces: &Namespaces<'_>,
    listings: &mut Listings,
) {
    if listings.cover(&all_events(None, Need::Required)) {
        return;
    }
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for subject in families.iter().flatten().flat_map(Subject::all_of) {
        let namespace = match subject.namespace {
            _ if namespaces.contains(&None) => None,
            "" => Some(NAMESPACE_OF_CLUSTER_EVENTS),
            namespace => Some(namespace),
        };
        let subjects = by_kind.entry((namespace, subject.kind)).or_default();
        subjects.push(subject);
    }
    // The rarer kinds get their names in first, as Pods may be too many in any case.
    let mut by_kind = Vec::from_iter(by_kind);
    sort::by_key(&mut by_kind, |(_, subjects)| subjects.len());
    for ((namespace, kind), subjects) in by_kind {
        // A Node's Events are in another namespace than the workload.
        let need = match namespaces.contains(&namespace) {
            true => Need::Required,
            false => Need::Optional,
        };
        of_one_kind(&all_events(namespace, need), kind, &subjects, listings);
    }
}

fn of_one_kind(all: &Listing, kind: &str, subjects: &[Subject<'_>], listings: &mut Listings) {
    let of_kind = all.with_field(KIND_IS, kind);
    if listings.cover(&of_kind) {
        return;
    }
    let room = MOST_BY_NAME - listings.count("", "Event", NAME_IS);
    let by_name = |is_wanted: fn(&Subject<'_>) -> bool| {
        let wanted = subjects.iter().filter(|it| is_wanted(it));
        let names: BTreeSet<_> = wanted.map(|it| it.name).collect();
        let each = names.into_iter().map(|name| all.with_field(NAME_IS, name));
        listings.uncovered(each, room)
    };
    let wanted = by_name(|_| true).or_else(|| {
        let mut of_troubled = by_name(|it| !it.is_untroubled_pod)?;
        // They tell whether the others are as untroubled as they look.
        of_troubled.push(of_kind.with_field("type=", "Warning"));
        Some(of_troubled)
    });
    for listing in wanted.unwrap_or(vec![of_kind]) {
        listings.add(listing);
    }
}

/// The Warnings that may lead to a child with no Pods, such as a ReplicaSet whose Pods are refused.
pub(super) fn of_unknown_children(namespaces: &Namespaces<'_>, listings: &mut Listings) {
    for &namespace in namespaces {
        let not_of_pods = all_events(namespace, Need::Required).with_field(KIND_IS_NOT, "Pod");
        listings.add(not_of_pods.with_field("type=", "Warning"));
    }
}

/// It is ready, has never restarted and has no Warning, so its Events only tell how it started.
fn is_untroubled_pod(member: &Member<'_>) -> bool {
    let record = &member.record;
    let status = record.at(&["status"]);
    let is_ready = elements(status, "conditions").any(|it| {
        text_member(it, "type").as_deref() == Some("Ready")
            && text_member(it, "status").as_deref() == Some("True")
    });
    let has_restarted = elements(status, "containerStatuses")
        .chain(elements(status, "initContainerStatuses"))
        .any(|it| number_member::<u64>(it, "restartCount") > Some(0));
    record.is_pod()
        && is_ready
        && !has_restarted
        && !record.is_deleted
        && !member.events.iter().any(|it| it.is_warning)
}
