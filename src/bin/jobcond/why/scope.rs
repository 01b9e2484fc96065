//! What has to be listed to find the causes of some workloads.

use std::collections::{BTreeMap, BTreeSet};

use jobcond::causes::Evidence;
use jobcond::kinds::{self, Pods};
use jobcond::objects::Object;
use jobcond::unstable::causes::kinds_missing;
use serde::Deserialize;

use crate::cluster::{Namespace, ObjectSelection, ObjectType, Target};

/// More namespaces are listed all at once.
const MOST_SEPARATE_NAMESPACES: usize = 8;

/// The owners of a namespace's Pods are of any number of kinds, and each takes a List.
const MOST_FURTHER_KINDS: usize = 16;

const QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";
const LONGEST_LABEL_VALUE: usize = 63;

/// Gives each target once.
#[derive(Default)]
pub(crate) struct Scope {
    given: Vec<Target>,
    further_kinds: BTreeSet<(String, String)>,
}

/// What some workloads have in common.
#[derive(Default)]
pub(crate) struct Needs {
    /// `None` stands for a workload in no namespace.
    namespaces: BTreeSet<Option<String>>,
    /// For each workload with Pods, the labels that they all have, if those are known.
    pod_selectors: Vec<Option<String>>,
    /// Whether other objects may stand between a workload and its Pods.
    has_layers: bool,
    is_queued: bool,
}

impl Needs {
    pub(crate) fn add(&mut self, workload: &Object<'_>) {
        let (group, kind) = (workload.group(), workload.kind());
        let record = group.zip(kind).and_then(|(it, kind)| kinds::get(it, kind));
        let pods = record.map_or(Pods::Owned, |record| record.pods());
        let labels = Labels::of(workload);
        self.namespaces
            .insert(workload.namespace().map(String::from));
        self.is_queued |= labels.metadata.labels.contains_key(QUEUE_LABEL);
        if !matches!(pods, Pods::None | Pods::Itself) {
            self.has_layers |= group != Some("batch");
            self.pod_selectors
                .push(pod_selector(workload, pods, &labels));
        }
    }
}

impl Scope {
    /// The targets that haven't been given yet. The objects that they bring may call for more.
    pub(crate) fn new_targets(&mut self, needs: &Needs, evidence: &Evidence) -> Vec<Target> {
        let mut wanted = vec![(type_of("", "Event"), ObjectSelection::All)];
        match needs.pod_selectors.as_slice() {
            [] => {}
            [Some(labels)] => {
                wanted.push((type_of("", "Pod"), ObjectSelection::Labels(labels.clone())));
            }
            _ => wanted.push((type_of("", "Pod"), ObjectSelection::All)),
        }
        if needs.is_queued {
            let workloads = type_of("kueue.x-k8s.io", "Workload");
            wanted.push((workloads, ObjectSelection::All));
        }
        if needs.has_layers {
            self.add_further_kinds(evidence);
            let kinds = self.further_kinds.iter();
            wanted.extend(kinds.map(|(group, kind)| (type_of(group, kind), ObjectSelection::All)));
        }

        let mut targets = Vec::new();
        for namespace in namespaces(needs) {
            for (type_, selection) in &wanted {
                let target = Target {
                    type_: type_.clone(),
                    namespace: namespace.clone(),
                    selection: selection.clone(),
                };
                if !self.given.iter().any(|given| covers(given, &target)) {
                    self.given.push(target.clone());
                    targets.push(target);
                }
            }
        }
        targets
    }

    fn add_further_kinds(&mut self, evidence: &Evidence) {
        // An owner in the core group, such as a Node or a Secret, leads to no workload.
        let kinds = kinds_missing(evidence).into_iter();
        for (group, kind) in kinds.filter(|(group, _)| !group.is_empty()) {
            if self.further_kinds.len() < MOST_FURTHER_KINDS {
                self.further_kinds.insert((group.into(), kind.into()));
            }
        }
    }
}

pub(super) fn type_of(group: &str, kind: &str) -> ObjectType {
    ObjectType::Kind {
        group: group.to_owned(),
        kind: kind.to_owned(),
    }
}

fn namespaces(needs: &Needs) -> Vec<Namespace> {
    let namespaces = &needs.namespaces;
    if namespaces.len() > MOST_SEPARATE_NAMESPACES || namespaces.contains(&None) {
        return vec![Namespace::All];
    }
    let named = namespaces.iter().flatten().cloned();
    named.map(Namespace::Named).collect()
}

fn covers(given: &Target, other: &Target) -> bool {
    given.type_ == other.type_
        && (given.namespace == other.namespace || given.namespace == Namespace::All)
        && (given.selection == other.selection || given.selection == ObjectSelection::All)
}

fn pod_selector(workload: &Object<'_>, pods: Pods, labels: &Labels) -> Option<String> {
    // Their own selector is sure, where a label may be absent: a Job can choose its labels.
    if matches!(workload.group(), Some("batch" | "apps")) {
        let pairs = labels.spec.selector.match_labels.iter();
        let pairs: Vec<_> = pairs.map(|(key, value)| format!("{key}={value}")).collect();
        return (!pairs.is_empty()).then(|| pairs.join(","));
    }
    match (pods, workload.name()?) {
        (Pods::OwnedWithLabel(label), name) if name.len() <= LONGEST_LABEL_VALUE => {
            Some(format!("{label}={name}"))
        }
        _ => None,
    }
}

/// A workload's own labels, and those that it selects.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Labels {
    metadata: Metadata,
    spec: Spec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    labels: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    selector: Selector,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Selector {
    match_labels: BTreeMap<String, String>,
}

impl Labels {
    fn of(workload: &Object<'_>) -> Self {
        serde_json::from_slice(workload.document().as_bytes()).unwrap_or_default()
    }
}
