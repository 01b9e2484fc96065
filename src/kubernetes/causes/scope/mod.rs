//! What has to be listed in a cluster to find the causes of some workloads.

mod awaited;
mod children;
mod events;
mod listing;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use super::cause::Outlook;
use super::evidence::Evidence;
use super::evidence::record::Record;
use super::evidence::reference::{Reference, record_in};
use super::family::{self, Member};
use super::relations::Relations;
use crate::kubernetes::diagnosis::Diagnosis;
use crate::kubernetes::kinds::facts::Facts;
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::{RuleSet, State};
use crate::options;
use children::Between;
pub use listing::Listing;
use listing::{Listings, Need};

/// More namespaces are listed all at once.
const MOST_SEPARATE_NAMESPACES: usize = 8;

/// For more workloads, all the Events of their namespaces are listed.
const FEW_WORKLOADS: usize = 4;

/// The members of all the workloads in a cluster would take a third as much memory as their objects.
const FAMILIES_AT_ONCE: usize = 100;

type GroupKind = (String, String);

/// `None` stands for all of them, and is then alone.
type Namespaces<'w> = BTreeSet<Option<&'w str>>;

/// Says what to list for the causes of some workloads, and remembers what it has said.
///
/// ```
/// use std::time::SystemTime;
///
/// use jobcond::causes::{Evidence, Scope};
/// use jobcond::objects::Object;
/// use jobcond::{Document, RuleSet};
///
/// let job = br#"{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "etl", "namespace": "prod"},
///     "spec": {"selector": {"matchLabels": {"controller-uid": "1"}}}}"#;
/// let workloads = [Object::new(Document::parse(job)?)];
/// let (rules, evidence, mut scope) = (RuleSet::builtin(), Evidence::new(), Scope::default());
///
/// let [pods, events] = &scope.new_listings(&rules, &workloads, &evidence, SystemTime::now())[..] else {
///     panic!("a Job starts with two");
/// };
/// assert_eq!((&*events.kind, events.field_selector.as_deref()), ("Event", Some("involvedObject.name=etl")));
/// assert_eq!((&*pods.kind, pods.selector.as_deref()), ("Pod", Some("controller-uid=1")));
/// assert!(scope.new_listings(&rules, &workloads, &evidence, SystemTime::now()).is_empty());
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scope {
    given: Listings,
    /// The first few workloads that it has been asked about, and whether each may have Pods.
    met: BTreeMap<Arc<str>, bool>,
    /// The first few of their namespaces.
    namespaces: BTreeSet<String>,
    /// Whether any number of workloads may come, so that nothing is worth asking for by name.
    is_wide: bool,
    /// Whether they may come in any namespace.
    is_everywhere: bool,
    between: Between,
    /// By the [path](Reference::path) of each workload that waits on anything.
    waiting: BTreeMap<Arc<str>, Waits>,
}

#[derive(Clone, Debug, Default)]
struct Waits {
    /// The kinds that it waits on, and whether it has for long.
    kinds: BTreeMap<GroupKind, bool>,
    /// When the first of the others will have lasted long.
    next_long: Option<SystemTime>,
}

impl Scope {
    /// The listings that it hasn't given yet. Add their objects to the evidence and ask again, until
    /// there are none: the Pods name owners and claims, and those have Events.
    ///
    /// Their number is bounded, however many workloads and Pods there are. A few objects are asked
    /// for by name, and beyond that a kind is listed once for each of up to 8 namespaces, or else
    /// once for the cluster.
    pub fn new_listings(
        &mut self,
        rules: &RuleSet,
        workloads: &[Object<'_>],
        evidence: &Evidence,
        now: SystemTime,
    ) -> Vec<Listing> {
        let records: Vec<_> = workloads.iter().map(Record::read).collect();
        self.listings_for(rules, &Vec::from_iter(&records), evidence, now)
    }

    /// As [`Scope::new_listings`]. A workload that has had no news need not be given again.
    pub(crate) fn listings_for(
        &mut self,
        rules: &RuleSet,
        workloads: &[&Record],
        evidence: &Evidence,
        now: SystemTime,
    ) -> Vec<Listing> {
        let known = self.given.0.len();
        let namespaces = self.namespaces_of(workloads, rules);
        for workload in workloads {
            self.meet(workload, rules);
        }
        // Under a horizon, a Pod remembers that it waits on nothing.
        options::with_horizon(now, || {
            if self.is_wide || self.met.len() > FEW_WORKLOADS {
                self.list_kind("", "Event", &namespaces, Need::Required);
            }
            // These come first, as a kind that is required needn't also be listed as one that is awaited.
            self.list_pods(workloads, rules, &namespaces);
            self.between.meet(workloads, &namespaces, rules);
            self.between.list(evidence, rules, &mut self.given);
            for some in workloads.chunks(FAMILIES_AT_ONCE) {
                let families = Vec::from_iter(some.iter().map(|it| family_of(it, evidence, rules)));
                events::of_families(&families, &namespaces, &mut self.given);
                self.list_awaited(&families, rules, &namespaces, now);
            }
        });
        self.given.0[known..].to_vec()
    }

    /// Likewise, those that give the runs of the schedules among these objects, such as a CronJob's Jobs.
    pub fn listings_of_runs(&mut self, rules: &RuleSet, objects: &[Object<'_>]) -> Vec<Listing> {
        let known = self.given.0.len();
        let mut kinds = BTreeSet::new();
        let mut schedules = Vec::new();
        for object in objects {
            let (group, kind) = (object.group(), object.kind());
            let kind = record_in(rules, group.unwrap_or_default(), kind.unwrap_or_default());
            if let Some(runs) = &kind.facts().runs {
                kinds.extend(runs.kinds.iter().map(|it| (&it.group, &it.kind)));
                schedules.push(Record::read(object));
            }
        }
        let namespaces = self.namespaces_of(&Vec::from_iter(&schedules), rules);
        for (group, kind) in kinds {
            self.list_kind(group, kind, &namespaces, Need::Required);
        }
        self.given.0[known..].to_vec()
    }

    /// Likewise, those that any workload of a kind needs, for a host that follows all of them as they come.
    /// Without a `namespace` they may be in any.
    pub(crate) fn for_kind(
        &mut self,
        rules: &RuleSet,
        group: &str,
        kind: &str,
        namespace: Option<&str>,
    ) -> Vec<Listing> {
        let known = self.given.0.len();
        self.is_wide = true;
        self.is_everywhere |= namespace.is_none();
        let namespaces = Namespaces::from([namespace]);
        self.list_kind("", "Event", &namespaces, Need::Required);
        if !record_in(rules, group, kind).facts().pods.is_none {
            self.list_kind("", "Pod", &namespaces, Need::Required);
        }
        self.given.0[known..].to_vec()
    }

    /// For a workload that has succeeded or is gone.
    pub(crate) fn forget(&mut self, workload: &Reference) {
        self.waiting.remove(&workload.path);
        self.between.forget(workload);
    }

    /// When time alone may change what a workload needs.
    pub(crate) fn next_look(&self, workload: &Reference) -> Option<SystemTime> {
        self.waiting.get(&workload.path)?.next_long
    }

    /// Whether a diagnosis may lack a cause because one of its listings failed.
    ///
    /// `is_refusal` says that the user may not list it. That is no loss if it was only a guess, or
    /// what a workload or a Pod that is just starting waits on, or the Node of a workload that has a cause.
    pub fn is_missed_by(&self, listing: &Listing, is_refusal: bool, workload: &Diagnosis) -> bool {
        let is_elsewhere = listing.namespace.is_some()
            && workload.namespace.is_some()
            && listing.namespace != workload.namespace;
        if is_elsewhere || workload.verdict.state() == State::Succeeded {
            return false;
        }
        match (listing.need, is_refusal) {
            (Need::Required, _) | (Need::Optional, false) => true,
            (Need::Optional, true) => false,
            (Need::Awaited, false) => self.has_waited_long(workload, listing).is_some(),
            (Need::Awaited, true) => {
                let mut causes = workload.causes.iter();
                let is_explained = awaited::is_node(&listing.group, &listing.kind)
                    && causes.any(|it| it.outlook() != Outlook::Waiting);
                let is_long = self.has_waited_long(workload, listing);
                is_long.is_some_and(|it| it || workload.verdict.is_finished()) && !is_explained
            }
        }
    }

    /// `None` if it doesn't wait on that kind.
    fn has_waited_long(&self, workload: &Diagnosis, listing: &Listing) -> Option<bool> {
        let parts = [&workload.kind, &workload.namespace, &workload.name];
        let [kind, namespace, name] = parts.map(|it| it.as_deref().unwrap_or_default());
        let own = Reference::new(None, "", kind, namespace, name);
        let kind = (listing.group.clone(), listing.kind.clone());
        self.waiting.get(&own.path)?.kinds.get(&kind).copied()
    }

    fn meet(&mut self, workload: &Record, rules: &RuleSet) {
        if self.met.len() <= FEW_WORKLOADS {
            let own = &workload.reference;
            let key = own.uid.as_ref().unwrap_or(&own.path);
            let has_pods = !facts_of(workload, rules).pods.is_none;
            self.met.insert(key.clone(), has_pods);
        }
    }

    fn namespaces_of<'w>(&mut self, workloads: &[&'w Record], rules: &RuleSet) -> Namespaces<'w> {
        let namespace_of = |&workload: &&'w Record| {
            let facts = facts_of(workload, rules);
            let has_only_events = facts.pods.is_none && facts.runs.is_none();
            let of_events = has_only_events.then_some(events::NAMESPACE_OF_CLUSTER_EVENTS);
            let own = Some(&*workload.reference.namespace).filter(|it| !it.is_empty());
            own.or(of_events)
        };
        let namespaces: Namespaces<'w> = workloads.iter().map(namespace_of).collect();
        if !self.is_everywhere {
            let named = namespaces.iter().flatten();
            self.namespaces.extend(named.map(|&it| it.to_owned()));
            self.is_everywhere = self.namespaces.len() > MOST_SEPARATE_NAMESPACES;
        }
        if namespaces.contains(&None) || (self.is_everywhere && !namespaces.is_empty()) {
            return BTreeSet::from([None]);
        }
        namespaces
    }

    fn list_kind(&mut self, group: &str, kind: &str, namespaces: &Namespaces<'_>, need: Need) {
        for &namespace in namespaces {
            self.given.add(Listing::new(group, kind, namespace, need));
        }
    }

    fn list_pods(&mut self, workloads: &[&Record], rules: &RuleSet, namespaces: &Namespaces<'_>) {
        let pods = workloads.iter().map(|it| (it, &facts_of(it, rules).pods));
        let with_pods: Vec<_> = pods.filter(|(_, pods)| !pods.is_none).collect();
        let is_alone = |only: &Record| {
            let own = &only.reference;
            let key = own.uid.as_ref().unwrap_or(&own.path);
            let others = self.met.iter().filter(|&(it, &pods)| pods && it != key);
            !self.is_wide && self.met.contains_key(key) && others.count() == 0
        };
        let selector = match with_pods[..] {
            [] => return,
            [(only, pods)] if is_alone(only) => {
                pods.selector(&only.reference.name, &only.document())
            }
            _ => None,
        };
        for &namespace in namespaces {
            self.given.add(Listing {
                selector: selector.clone(),
                ..Listing::new("", "Pod", namespace, Need::Required)
            });
        }
    }

    /// What the Pods wait on, and what a workload may wait on before it has any, such as a PodGroup.
    fn list_awaited(
        &mut self,
        families: &[Vec<Member<'_>>],
        rules: &RuleSet,
        namespaces: &Namespaces<'_>,
        now: SystemTime,
    ) {
        if families.is_empty() {
            return;
        }
        let kinds = rules.records().filter(|kind| !kind.is_wildcard());
        let tests: Vec<_> = kinds
            .filter_map(|it| Some((it, it.evidence_for()?)))
            .collect();
        let mut all = Vec::new();
        for family in families {
            let workload = &family[0].record;
            let mut waits = Waits::default();
            for (kind, test) in &tests {
                if test.holds(&workload.document()) {
                    let (group, kind) = (kind.group(), kind.name());
                    self.list_kind(group, kind, namespaces, Need::Awaited);
                    waits.note(group, kind, awaited::end_of_start(workload, now));
                }
            }
            for wait in awaited::waits_in(family, now) {
                waits.note(wait.group, wait.kind, wait.long_from);
                all.push(wait);
            }
            let path = &workload.reference.path;
            match waits.kinds.is_empty() {
                true => self.waiting.remove(path),
                false => self.waiting.insert(path.clone(), waits),
            };
        }
        awaited::list(&all, namespaces, !self.is_wide, &mut self.given);
    }
}

impl Waits {
    /// `long_from` is `None` if the wait has been long already.
    fn note(&mut self, group: &str, kind: &str, long_from: Option<SystemTime>) {
        *self.kinds.entry((group.into(), kind.into())).or_default() |= long_from.is_none();
        self.next_long = self.next_long.into_iter().chain(long_from).min();
    }
}

/// The workload first. If the evidence is too tangled to give more, the diagnosis says so.
fn family_of<'e>(
    workload: &'e Record,
    evidence: &'e Evidence,
    rules: &'e RuleSet,
) -> Vec<Member<'e>> {
    let members = family::members(workload, &Relations::new(evidence, rules));
    members.unwrap_or_else(|_| vec![Member::alone(Cow::Borrowed(workload), rules)])
}

fn facts_of<'r>(record: &Record, rules: &'r RuleSet) -> &'r Facts {
    record.reference.kind_in(rules).facts()
}
