//! What has to be listed in a cluster to find the causes of some workloads.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::evidence::reference::{Reference, record_in};
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::RuleSet;

/// More namespaces are listed all at once.
const MOST_SEPARATE_NAMESPACES: usize = 8;

/// The owners of a namespace's Pods are of any number of kinds, and each takes a List.
const MOST_KINDS_BETWEEN: usize = 16;

/// One List or watch, whose objects belong in the [`Evidence`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The API group. The core group is `""`.
    pub group: String,
    /// The kind, such as `Pod`.
    pub kind: String,
    /// `None` for all namespaces.
    pub namespace: Option<String>,
    /// A label selector, such as `app=web,tier=front`. `None` for all objects.
    pub selector: Option<String>,
}

impl Listing {
    fn of_kind(group: &str, kind: &str) -> Self {
        Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
            namespace: None,
            selector: None,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        (&self.group, &self.kind) == (&other.group, &other.kind)
            && (self.namespace.is_none() || self.namespace == other.namespace)
            && (self.selector.is_none() || self.selector == other.selector)
    }
}

/// Says what to list for the causes of some workloads, and remembers what it has said.
///
/// ```
/// use jobcond::causes::{Evidence, Scope};
/// use jobcond::objects::Object;
/// use jobcond::{Document, RuleSet};
///
/// let job = br#"{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "etl", "namespace": "prod"},
///     "spec": {"selector": {"matchLabels": {"controller-uid": "1"}}}}"#;
/// let workloads = [Object::new(Document::parse(job)?)];
/// let (rules, evidence, mut scope) = (RuleSet::builtin(), Evidence::new(), Scope::default());
///
/// let listings = scope.new_listings(&rules, &workloads, &evidence);
/// let wanted: Vec<_> = listings.iter().map(|it| (&*it.kind, it.selector.as_deref())).collect();
/// assert_eq!(wanted, [("Event", None), ("Pod", Some("controller-uid=1"))]);
/// assert!(scope.new_listings(&rules, &workloads, &evidence).is_empty());
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scope {
    given: Vec<Listing>,
    /// The groups and kinds that may stand between a workload and its Pods.
    kinds_between: BTreeSet<(String, String)>,
}

impl Scope {
    /// The listings that it hasn't given yet. Add their objects to the evidence and ask again, until
    /// there are none: the Pods name owners, and those have owners too.
    ///
    /// However many workloads there are, a kind is listed once for each of up to 8 namespaces, or else
    /// once for the cluster.
    pub fn new_listings(
        &mut self,
        rules: &RuleSet,
        workloads: &[Object<'_>],
        evidence: &Evidence,
    ) -> Vec<Listing> {
        let of_each_namespace = self.wanted(rules, workloads, evidence);
        let mut listings = Vec::new();
        for namespace in namespaces(workloads) {
            for wanted in &of_each_namespace {
                let listing = Listing {
                    namespace: namespace.map(String::from),
                    ..wanted.clone()
                };
                if !self.given.iter().any(|given| given.covers(&listing)) {
                    self.given.push(listing.clone());
                    listings.push(listing);
                }
            }
        }
        listings
    }

    /// In any one namespace.
    fn wanted(
        &mut self,
        rules: &RuleSet,
        workloads: &[Object<'_>],
        evidence: &Evidence,
    ) -> Vec<Listing> {
        let mut with_pods = Vec::new();
        for workload in workloads {
            let group = workload.group().unwrap_or_default();
            let kind = workload.kind().unwrap_or_default();
            let pods = &record_in(rules, group, kind).facts().pods;
            if !pods.is_none {
                with_pods.push((workload, pods));
            }
        }

        let mut wanted = vec![Listing::of_kind("", "Event")];
        match with_pods.as_slice() {
            [] => {}
            [(workload, pods)] => wanted.push(Listing {
                selector: pods.selector(workload.name().unwrap_or_default(), workload.document()),
                ..Listing::of_kind("", "Pod")
            }),
            _ => wanted.push(Listing::of_kind("", "Pod")),
        }
        for kind in rules.records().filter(|kind| !kind.is_wildcard()) {
            if let Some(test) = kind.evidence_for()
                && workloads.iter().any(|it| test.holds(it.document()))
            {
                wanted.push(Listing::of_kind(kind.group(), kind.name()));
            }
        }
        if with_pods.iter().any(|(_, pods)| !pods.direct) {
            self.add_kinds_between(evidence);
            let kinds = self.kinds_between.iter();
            wanted.extend(kinds.map(|(group, kind)| Listing::of_kind(group, kind)));
        }
        wanted
    }

    fn add_kinds_between(&mut self, evidence: &Evidence) {
        // An owner in the core group, such as a Node or a Secret, leads to no workload.
        let kinds = kinds_missing(evidence).into_iter();
        for (group, kind) in kinds.filter(|(group, _)| !group.is_empty()) {
            if self.kinds_between.len() < MOST_KINDS_BETWEEN {
                self.kinds_between.insert((group.into(), kind.into()));
            }
        }
    }
}

/// `None` stands for all of them.
fn namespaces<'w>(workloads: &'w [Object<'_>]) -> BTreeSet<Option<&'w str>> {
    let namespaces: BTreeSet<_> = workloads.iter().map(Object::namespace).collect();
    if namespaces.len() > MOST_SEPARATE_NAMESPACES || namespaces.contains(&None) {
        return BTreeSet::from([None]);
    }
    namespaces
}

/// The groups and kinds of objects that aren't in the evidence, but may stand between a workload and
/// a cause: owners, and what couldn't create a Pod.
fn kinds_missing(evidence: &Evidence) -> BTreeSet<(&str, &str)> {
    let owners = evidence.records.iter().flat_map(|(_, it)| &it.owners);
    let events = evidence.events.iter().map(|(_, event)| event);
    // As in `FailedCreate`. Each controller has its own such reason, and a user's rule may read any.
    let creators = events
        .filter(|it| it.is_warning && it.reason.contains("Creat") && *it.about.kind != *"Pod")
        .map(|event| &event.about);
    owners
        .chain(creators)
        .filter(|reference| evidence.ids_of(reference).next().is_none())
        .map(|Reference { group, kind, .. }| (&**group, &**kind))
        .collect()
}
