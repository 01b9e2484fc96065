//! What has to be listed in a cluster to find the causes of some workloads.

mod awaited;
mod children;
mod events;
mod listing;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::SystemTime;

use super::cause::Outlook;
use super::evidence::Evidence;
use super::evidence::record::Record;
use super::evidence::reference::record_in;
use super::family::{self, Member};
use super::relations::Relations;
use crate::kubernetes::diagnosis::Diagnosis;
use crate::kubernetes::diagnosis::unruled::is_kubernetes_own;
use crate::kubernetes::kinds::facts::Facts;
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::{RuleSet, State};
use crate::options;
pub use listing::Listing;
use listing::{Listings, Need};

/// More namespaces are listed all at once.
const MOST_SEPARATE_NAMESPACES: usize = 8;

/// The owners of a namespace's Pods are of any number of kinds, and each takes a List.
const MOST_KINDS_BETWEEN: usize = 16;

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
/// let [events, pods] = &scope.new_listings(&rules, &workloads, &evidence, SystemTime::now())[..] else {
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
    /// The kinds that may stand between a workload and a cause.
    kinds_between: BTreeMap<GroupKind, Need>,
    /// For each kind that is waited on: the workloads that do, and whether each has for long.
    waiting: BTreeMap<GroupKind, HashMap<WorkloadName, bool>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct WorkloadName {
    kind: String,
    namespace: String,
    name: String,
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
        let known = self.given.0.len();
        let namespaces = namespaces(workloads, rules);
        let records: Vec<_> = workloads.iter().map(Record::read).collect();
        options::at_time(now, || {
            let families = records.iter().map(|it| family_of(it, evidence, rules));
            let families = Vec::from_iter(families);
            events::of_families(&families, &namespaces, &mut self.given);
            self.list_pods(workloads, rules, &namespaces);
            self.list_children(&records, evidence, rules, &namespaces);
            self.list_awaited(&families, rules, &namespaces, now);
        });
        self.given.0[known..].to_vec()
    }

    /// Likewise, those that give the runs of the schedules among these objects, such as a CronJob's Jobs.
    pub fn listings_of_runs(&mut self, rules: &RuleSet, objects: &[Object<'_>]) -> Vec<Listing> {
        let known = self.given.0.len();
        let mut kinds = BTreeSet::new();
        let mut schedules = Vec::new();
        for object in objects {
            if let Some(runs) = &facts_of(object, rules).runs {
                kinds.extend(runs.kinds.iter().map(|it| (&it.group, &it.kind)));
                schedules.push(object.clone());
            }
        }
        let namespaces = namespaces(&schedules, rules);
        for (group, kind) in kinds {
            self.list_kind(group, kind, &namespaces, Need::Required);
        }
        self.given.0[known..].to_vec()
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
        let name = WorkloadName {
            kind: workload.kind.clone().unwrap_or_default(),
            namespace: workload.namespace.clone().unwrap_or_default(),
            name: workload.name.clone().unwrap_or_default(),
        };
        let kind = (listing.group.clone(), listing.kind.clone());
        self.waiting.get(&kind)?.get(&name).copied()
    }

    fn list_kind(&mut self, group: &str, kind: &str, namespaces: &Namespaces<'_>, need: Need) {
        for &namespace in namespaces {
            self.given.add(Listing::new(group, kind, namespace, need));
        }
    }

    fn list_pods(
        &mut self,
        workloads: &[Object<'_>],
        rules: &RuleSet,
        namespaces: &Namespaces<'_>,
    ) {
        let pods = workloads.iter().map(|it| (it, &facts_of(it, rules).pods));
        let with_pods: Vec<_> = pods.filter(|(_, pods)| !pods.is_none).collect();
        let selector = match with_pods[..] {
            [] => return,
            [(only, pods)] => pods.selector(only.name().unwrap_or_default(), only.document()),
            _ => None,
        };
        for &namespace in namespaces {
            self.given.add(Listing {
                selector: selector.clone(),
                ..Listing::new("", "Pod", namespace, Need::Required)
            });
        }
    }

    /// What the workloads own, other than Pods.
    fn list_children(
        &mut self,
        workloads: &[Record],
        evidence: &Evidence,
        rules: &RuleSet,
        namespaces: &Namespaces<'_>,
    ) {
        let pods_of = |workload: &Record| &workload.reference.kind_in(rules).facts().pods;
        let has_pods_further_down = |it: &Record| !pods_of(it).is_none && !pods_of(it).direct;
        let may_own_others = |it: &Record| {
            has_pods_further_down(it)
                || (pods_of(it).is_none && !is_kubernetes_own(&it.reference.group))
        };
        if !workloads.iter().any(may_own_others) {
            return;
        }
        events::of_unknown_children(namespaces, &mut self.given);

        let follows_pods = workloads.iter().any(has_pods_further_down);
        let awaited = &record_in(rules, "", "Pod").facts().waits_on;
        let is_link = |record: &&Record| match follows_pods {
            // The owner of a Node or a claim leads to no workload.
            true => !awaited.iter().any(|it| record.is(&it.group, &it.kind)),
            false => (self.kinds_between.keys()).any(|(group, kind)| record.is(group, kind)),
        };
        let links = evidence.records.iter().map(|(_, it)| it).filter(is_link);
        let owners = children::kinds_of_owners(links, evidence);
        let suspects = children::kinds_with_warnings(workloads, evidence, rules);
        for (kind, need) in owners.into_iter().chain(suspects) {
            if let Some(known) = self.kinds_between.get_mut(&kind) {
                *known = need.max(*known);
            } else if self.kinds_between.len() < MOST_KINDS_BETWEEN {
                self.kinds_between.insert(kind, need);
            }
        }
        for ((group, kind), need) in self.kinds_between.clone() {
            self.list_kind(&group, &kind, namespaces, need);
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
        let kinds = rules.records().filter(|kind| !kind.is_wildcard());
        let tests: Vec<_> = kinds
            .filter_map(|it| Some((it, it.evidence_for()?)))
            .collect();
        let mut all = Vec::new();
        for family in families {
            let workload = &family[0].record;
            let name = WorkloadName {
                kind: workload.reference.kind.to_string(),
                namespace: workload.reference.namespace.to_string(),
                name: workload.reference.name.to_string(),
            };
            for workloads in self.waiting.values_mut() {
                workloads.remove(&name);
            }
            for (kind, test) in &tests {
                if test.holds(&workload.document()) {
                    let (group, kind) = (kind.group(), kind.name());
                    self.list_kind(group, kind, namespaces, Need::Awaited);
                    self.note_wait(&name, group, kind, awaited::is_old(workload, now));
                }
            }
            for wait in awaited::waits_in(family, now) {
                self.note_wait(&name, wait.group, wait.kind, wait.is_long);
                all.push(wait);
            }
        }
        awaited::list(&all, namespaces, &mut self.given);
    }

    fn note_wait(&mut self, workload: &WorkloadName, group: &str, kind: &str, is_long: bool) {
        let workloads = self.waiting.entry((group.into(), kind.into())).or_default();
        *workloads.entry(workload.clone()).or_default() |= is_long;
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

fn facts_of<'r>(object: &Object<'_>, rules: &'r RuleSet) -> &'r Facts {
    let (group, kind) = (object.group(), object.kind());
    record_in(rules, group.unwrap_or_default(), kind.unwrap_or_default()).facts()
}

fn namespaces<'w>(workloads: &'w [Object<'_>], rules: &RuleSet) -> Namespaces<'w> {
    let namespace_of = |workload: &'w Object<'_>| {
        let facts = facts_of(workload, rules);
        let has_only_events = facts.pods.is_none && facts.runs.is_none();
        let of_events = has_only_events.then_some(events::NAMESPACE_OF_CLUSTER_EVENTS);
        workload.namespace().or(of_events)
    };
    let namespaces: BTreeSet<_> = workloads.iter().map(namespace_of).collect();
    if namespaces.len() > MOST_SEPARATE_NAMESPACES || namespaces.contains(&None) {
        return BTreeSet::from([None]);
    }
    namespaces
}
