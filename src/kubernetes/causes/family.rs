//! Gathers what belongs to one workload and still matters to it.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use jiff::Timestamp;

use super::awaited::{self, Need};
use super::evidence::ObjectId;
use super::evidence::event::Event;
use super::evidence::record::Record;
use super::evidence::reference::Reference;
use super::pod::{self, Phase};
use super::relations::Relations;
use crate::document::index_set::IndexSet;
use crate::error::Result;
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::kinds::history::{Children, Revision};
use crate::kubernetes::verdict::{RuleSet, State};

/// What makes an object a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    Workload,
    Owned,
    /// It is owned, but has succeeded or been superseded. It matters only while a Pod of it won't go.
    Past,
    /// It isn't owned, but a member waits on it.
    Awaited,
}

/// The Pods that an object owns at any depth, but for those that have ended or are being deleted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PodCounts {
    pub(super) all: usize,
    pub(super) running: usize,
}

/// The workload, something that it owns at any depth, or something that one of those waits on.
pub(super) struct Member<'e> {
    pub(super) record: Cow<'e, Record>,
    pub(super) kind: &'e Kind,
    pub(super) tie: Tie,
    pub(super) events: Vec<&'e Event>,
    /// The position of its owner among the members.
    pub(super) owner: Option<usize>,
    /// The kind of what created it. A label may have tied it to an owner further up.
    pub(super) creator: Option<&'e Kind>,
    /// Which of its owner's indexes it is an attempt at.
    pub(super) index: Option<u32>,
    /// Whether it keeps running and has succeeded, or is of a kind that never reports, so that it waits for nothing.
    pub(super) is_settled: bool,
    /// Whether it or one of its owners below the workload is deleted or has failed.
    pub(super) is_abandoned: bool,
    /// When it last created an object.
    pub(super) newest_child: Option<Timestamp>,
    /// Whether one of its owners goes on without waiting for it to go, once it is deleted.
    pub(super) is_replaceable: bool,
    pub(super) pods: PodCounts,
    /// What it waits on.
    pub(super) needs: Vec<Need<'e>>,
    /// Whether it is among any member's `needs`.
    pub(super) is_awaited: bool,
    /// The positions of those members, but for the abandoned.
    pub(super) waiters: Vec<usize>,
}

impl<'e> Member<'e> {
    /// With no Events and no owner.
    pub(super) fn alone(record: Cow<'e, Record>, rules: &'e RuleSet) -> Self {
        Self {
            kind: record.reference.kind_in(rules),
            record,
            tie: Tie::Workload,
            events: Vec::new(),
            owner: None,
            creator: None,
            index: None,
            is_settled: false,
            is_abandoned: false,
            newest_child: None,
            is_replaceable: false,
            pods: PodCounts::default(),
            needs: Vec::new(),
            is_awaited: false,
            waiters: Vec::new(),
        }
    }

    fn with_events(record: Cow<'e, Record>, relations: &Relations<'e>) -> Self {
        let evidence = relations.evidence;
        let ids = evidence.events_about(&record);
        Self {
            events: ids.map(|id| &evidence.events[id]).collect(),
            ..Self::alone(record, relations.rules)
        }
    }
}

/// The workload first, then what it owns, each after its owner, and then what they wait on.
pub(super) fn members<'e>(
    workload: &'e Record,
    relations: &Relations<'e>,
) -> Result<Vec<Member<'e>>> {
    relations.check()?;
    let mut members = vec![Member::with_events(Cow::Borrowed(workload), relations)];
    let mut walk = Walk {
        relations,
        seen: relations.evidence.ids_of(&workload.reference).collect(),
        gone_names: HashSet::new(),
    };
    let mut next = 0;
    while let Some(owner) = members.get_mut(next) {
        let mut children = walk.children(owner);
        children.extend(walk.gone_children(owner));
        relations.check()?;
        for mut child in children {
            child.owner = Some(next);
            members.push(child);
        }
        next += 1;
    }
    count_pods(&mut members);
    awaited::add(&mut members, relations);
    relations.check()?;
    Ok(members)
}

fn count_pods(members: &mut [Member<'_>]) {
    for position in (1..members.len()).rev() {
        let member = &members[position];
        let PodCounts {
            mut all,
            mut running,
        } = member.pods;
        if member.record.is_pod() && !member.is_abandoned && !pod::has_failed(&member.record) {
            all += 1;
            running += usize::from(Phase::of(&member.record) == Some(Phase::Running));
        }
        if let Some(owner) = member.owner {
            members[owner].pods.all += all;
            members[owner].pods.running += running;
        }
    }
}

/// Meets each object once, however many owners it has.
struct Walk<'r, 'e> {
    relations: &'r Relations<'e>,
    seen: HashSet<ObjectId>,
    gone_names: HashSet<Box<str>>,
}

impl<'e> Walk<'_, 'e> {
    /// Those that still matter. It also notes the owner's `newest_child`.
    fn children(&mut self, owner: &mut Member<'e>) -> Vec<Member<'e>> {
        let (evidence, rules) = (self.relations.evidence, self.relations.rules);
        let by_reference = evidence.children_by_reference(&owner.record);
        let mut found: Vec<_> = by_reference.map(|id| (id, owner.kind)).collect();
        for id in self.relations.children_by_label(&owner.record) {
            let absent_owner = evidence.records[id].owners.first();
            found.push((id, absent_owner.map_or(owner.kind, |it| it.kind_in(rules))));
        }
        found.retain(|&(id, _)| self.seen.insert(id));

        let progress = Progress::of(owner);
        let is_replaceable =
            owner.is_replaceable || progress.keys.replace_deleted(&owner.record.document());
        let mut children = Vec::new();
        for (id, creator) in found {
            let record = evidence.owned_record(id);
            owner.newest_child = owner.newest_child.max(record.created);
            let state = state_of(record, rules);
            let index = creator.facts().children.index(&record.document());
            // What keeps running has not ended, whatever its verdict, and its Pods may be in trouble.
            let has_ended =
                state != State::Running && !record.reference.kind_in(rules).is_ongoing();
            let is_past = owner.tie == Tie::Past
                || (has_ended && state == State::Succeeded)
                || progress.has_passed(record, index);
            let may_linger = if record.is_pod() {
                record.is_terminating()
            } else {
                !has_ended
            };
            if is_past && (is_replaceable || !may_linger) {
                continue;
            }
            let has_failed = has_ended && !record.is_pod();
            children.push(Member {
                tie: if is_past { Tie::Past } else { Tie::Owned },
                is_replaceable,
                creator: Some(creator),
                index,
                is_settled: state == State::Succeeded
                    || rules.never_reports(&record.reference.group, &record.reference.kind),
                is_abandoned: owner.is_abandoned || record.is_deleted || has_failed || is_past,
                ..Member::with_events(Cow::Borrowed(record), self.relations)
            });
        }
        children
    }

    fn gone_children(&mut self, owner: &Member<'e>) -> Vec<Member<'e>> {
        if owner.tie == Tie::Past {
            return Vec::new();
        }
        let mut pods = gone_pods(owner, self.relations);
        pods.retain(|pod| self.gone_names.insert(pod.reference.name.clone()));
        let members = pods.into_iter().map(|pod| Member {
            tie: Tie::Owned,
            is_abandoned: true,
            ..Member::with_events(Cow::Owned(pod), self.relations)
        });
        members.collect()
    }
}

/// Even with a set that has only a user's kinds, a Pod or a Job that has succeeded is no cause.
fn state_of(record: &Record, rules: &RuleSet) -> State {
    static BUILTIN: LazyLock<RuleSet> = LazyLock::new(RuleSet::builtin);
    let (group, kind) = (&record.reference.group, &record.reference.kind);
    let rule = rules.get(group, kind).or_else(|| BUILTIN.get(group, kind));
    let verdict = rule.and_then(|rule| rule.verdict(&record.document()).ok());
    verdict.map_or(State::Running, |verdict| verdict.state())
}

/// Once a Pod is gone, only its name in its owner's Events or status ties its own Events to the owner.
fn gone_pods(owner: &Member<'_>, relations: &Relations<'_>) -> Vec<Record> {
    let mut created = BTreeMap::<(&str, &str), Option<Timestamp>>::new();
    let in_status = relations.named_pod(&owner.record);
    if let Some(name) = &in_status {
        created.insert(
            (&owner.record.reference.namespace, name),
            owner.record.created,
        );
    }
    for event in &owner.events {
        if let Some(name) = event.pod_of_controller() {
            let time = created.entry((&event.about.namespace, name)).or_default();
            if event.message.starts_with("Created") {
                *time = event.last_time.max(*time);
            }
        }
    }
    created
        .into_iter()
        .filter(|&((namespace, name), _)| {
            let pod = Reference::new(None, "", "Pod", namespace, name);
            relations.evidence.ids_of(&pod).next().is_none()
        })
        .map(|((namespace, name), time)| Record::of_gone_pod(namespace, name, time))
        .collect()
}

/// How far an owner has got, which makes some of what it owns a thing of the past.
struct Progress<'e> {
    keys: &'e Children,
    completed_indexes: Option<IndexSet>,
    latest_revision: Option<Revision>,
    succeeded: HashSet<String>,
}

impl<'e> Progress<'e> {
    fn of(owner: &Member<'e>) -> Self {
        let (keys, document) = (&owner.kind.facts().children, owner.record.document());
        Self {
            keys,
            completed_indexes: keys.completed_indexes(&document),
            latest_revision: keys.latest_revision(&document),
            succeeded: keys.succeeded(&document),
        }
    }

    fn has_passed(&self, child: &Record, index: Option<u32>) -> bool {
        let completed = self.completed_indexes.as_ref().zip(index);
        // The Pods of an earlier revision are being replaced, perhaps because they are broken.
        let is_superseded = |latest: &Revision| {
            let own = self.keys.revision(&child.document());
            own.is_some_and(|own| latest.supersedes(&own))
        };
        let id = self.keys.id(&child.document());
        completed.is_some_and(|(completed, index)| completed.contains(index))
            || self.latest_revision.as_ref().is_some_and(is_superseded)
            || id.is_some_and(|id| self.succeeded.contains(&id))
    }
}
