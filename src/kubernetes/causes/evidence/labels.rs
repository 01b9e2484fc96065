//! Ties an object to a workload by a label, for when the objects between them aren't given.

use std::sync::LazyLock;

use super::record::Record;
use crate::kubernetes::kinds::{self, Pods};
use crate::kubernetes::objects::fields::text_member;

const RAY_CLUSTER: &str = "ray.io/cluster";

/// Stands for a label with the Deployment's name, which its Pods don't have.
const DEPLOYMENT: &str = "deployment";

/// The keys under which an object is filed: one for each label that names a workload.
pub(super) fn keys_of_member(record: &Record) -> Vec<String> {
    static LABELS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut labels: Vec<_> = kinds::all()
            .filter_map(|kind| label_in(kind.pods()))
            .collect();
        labels.push(RAY_CLUSTER);
        labels.sort_unstable();
        labels.dedup();
        labels
    });

    let labels = record.at(&["metadata", "labels"]);
    let mut keys = Vec::new();
    for label in LABELS.iter() {
        if let Some(value) = text_member(labels, label) {
            keys.push(key(record, label, &value));
        }
    }
    if let Some(hash) = text_member(labels, "pod-template-hash")
        && let [replica_set] = record.owners.as_slice()
        && let Some(deployment) = replica_set.name.strip_suffix(&format!("-{hash}"))
    {
        keys.push(key(record, DEPLOYMENT, deployment));
    }
    keys
}

/// The key under which a workload's members are filed.
pub(super) fn key_of_workload(record: &Record) -> Option<String> {
    let own = &record.reference;
    // A Job owns its Pods directly. One with its label alone was left by an earlier namesake.
    if record.is("batch", "Job") {
        return None;
    }
    if record.is("apps", "Deployment") {
        return Some(key(record, DEPLOYMENT, &own.name));
    }
    if *own.group == *"ray.io" {
        let cluster = text_member(record.at(&["status"]), "rayClusterName")?;
        return Some(key(record, RAY_CLUSTER, &cluster));
    }
    let label = label_in(kinds::get(&own.group, &own.kind)?.pods())?;
    Some(key(record, label, &own.name))
}

/// Whether an object with the workload's label is this workload's, and not a namesake's.
pub(super) fn is_member(record: &Record, workload: &Record) -> bool {
    let is_older = record.created.is_some() && record.created < workload.created;
    let is_of_namesake = record.owners.iter().any(|owner| {
        owner.name == workload.reference.name && owner.group == workload.reference.group
    });
    !is_older && !is_of_namesake
}

fn label_in(pods: &Pods) -> Option<&str> {
    match pods {
        Pods::OwnedWithLabel(label) => Some(label),
        Pods::None | Pods::Itself | Pods::Owned => None,
    }
}

fn key(record: &Record, label: &str, value: &str) -> String {
    format!("{} {label} {value}", record.reference.namespace)
}
