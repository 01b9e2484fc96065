//! What one diagnosis has looked at: what could change it, and what it needs of the things that are gone.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::cause::Cause;
use super::evidence::live::Handle;
use super::evidence::reference::Reference;
use super::family::Member;
use super::relations::Relations;
use crate::sort;

/// For each cause, and for none, a workload keeps this many deleted objects, or as many as it has had Pods at once.
const MOST_GONE: usize = 100;

/// Of one object.
const MOST_EXPIRED_EVENTS: usize = 32;

/// What a change is about. Two may share a number, which costs only a needless diagnosis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Topic(u64);

impl Topic {
    /// The objects of this name, their Events, and what names them as its owner or in a label.
    pub(crate) fn family(namespace: &str, name: &str) -> Self {
        Self::of((true, namespace, name))
    }

    /// Just the objects of this name.
    pub(crate) fn owner(namespace: &str, name: &str) -> Self {
        Self::of((false, namespace, name))
    }

    /// A reference doesn't tell whether what it names is in a namespace.
    pub(crate) fn around(it: &Reference) -> [Self; 2] {
        [&it.namespace, ""].map(|namespace| Self::family(namespace, &it.name))
    }

    fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[derive(Default)]
pub(crate) struct Footprint {
    pub(crate) topics: Vec<Topic>,
    /// The workload's Pods that haven't ended.
    pub(crate) live_pods: usize,
    /// By the members' positions. It is empty if nothing is gone.
    members: Vec<Trace>,
}

struct Trace {
    owner: Option<usize>,
    /// If it is a Pod.
    name: Option<Box<str>>,
    /// If it is gone, and its record is still there.
    gone: Option<Handle>,
    /// The newest first.
    expired_events: Vec<Handle>,
}

/// Something that is gone, and that a diagnosis has a use for.
pub(crate) struct Remnant {
    pub(crate) handle: Handle,
    /// If not, it may yet explain a failure that is on its way.
    pub(crate) explains: bool,
}

impl Footprint {
    pub(super) fn note(&mut self, members: &[Member<'_>], relations: &Relations<'_>) {
        for member in members {
            let own = &member.record.reference;
            self.topics.push(Topic::family(&own.namespace, &own.name));
            for need in &member.needs {
                let places = [&own.namespace, ""];
                self.topics
                    .extend(places.map(|it| Topic::family(it, &need.name)));
            }
            // A label ties it only until its owner comes.
            if let Some(parent) = member.owner.map(|it| &members[it].record.reference) {
                let absent = member
                    .record
                    .owners
                    .iter()
                    .filter(|it| it.name != parent.name);
                self.topics
                    .extend(absent.map(|it| Topic::owner(&it.namespace, &it.name)));
            }
            let pods = &member.kind.facts().pods;
            for (_, name) in pods.ties(&own.name, &member.record.document()) {
                self.topics.push(Topic::family(&own.namespace, &name));
            }
        }
        self.live_pods = members[0].pods.all;

        let is_gone = |it: &Member<'_>| it.record.is_deleted && !it.record.is_terminating();
        let has_expired = |it: &Member<'_>| it.events.iter().any(|event| event.is_deleted);
        if !members.iter().any(|it| is_gone(it) || has_expired(it)) {
            return;
        }
        let evidence = relations.evidence;
        for member in members {
            let record = &*member.record;
            let id = evidence.records.id_of(record).filter(|_| is_gone(member));
            let expired = member.events.iter().filter(|it| it.is_deleted);
            let mut expired = Vec::from_iter(expired);
            sort::by_key(&mut expired, |it| Reverse(it.last_time));
            expired.truncate(MOST_EXPIRED_EVENTS);
            let expired = expired.iter().flat_map(|it| evidence.events.id_of(it));
            self.members.push(Trace {
                owner: member.owner,
                name: record.is_pod().then(|| record.reference.name.clone()),
                gone: id.map(Handle::of_object),
                expired_events: expired.map(Handle::of_event).collect(),
            });
        }
    }

    /// What is worth keeping for a workload with these causes, which has had up to `most_pods` at once.
    pub(crate) fn remnants(
        &self,
        causes: &[Cause],
        has_failed: bool,
        most_pods: usize,
    ) -> Vec<Remnant> {
        if self.members.is_empty() {
            return Vec::new();
        }
        let mut cause_by_pod = HashMap::new();
        for cause in causes.iter().rev() {
            cause_by_pod.extend(cause.pods().iter().map(|pod| (&**pod, cause.name())));
        }
        let cause_of = |it: &Trace| cause_by_pod.get(it.name.as_deref()?).copied();

        // By position: whether it is kept, and then whether it explains.
        let mut kept = vec![None; self.members.len()];
        let mut newest_first = Vec::from_iter(self.members.iter().enumerate());
        sort::by_key(&mut newest_first, |(_, it)| Reverse(it.gone));
        let mut counts = HashMap::<_, usize>::new();
        for (position, member) in newest_first {
            let cause = cause_of(member);
            let count = counts.entry(cause).or_default();
            *count += usize::from(member.gone.is_some());
            if member.gone.is_none() || *count <= MOST_GONE.max(most_pods) {
                kept[position] = Some(has_failed || cause.is_some());
            }
        }

        let mut remnants = Vec::new();
        for (position, member) in self.members.iter().enumerate().rev() {
            let Some(explains) = kept[position] else {
                continue;
            };
            // An owner is its link to the workload.
            if let Some(owner) = member.owner {
                kept[owner] = kept[owner].max(Some(explains));
            }
            remnants.extend(member.gone.map(|handle| Remnant { handle, explains }));
            if has_failed || cause_of(member).is_some() {
                let events = member.expired_events.iter();
                remnants.extend(events.map(|&handle| Remnant { handle, explains }));
            }
        }
        remnants
    }
}
