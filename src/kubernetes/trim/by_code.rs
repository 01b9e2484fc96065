//! What the library's own code reads of an object that it keeps. Code that reads another field adds it here.
//!
//! `#` stands for each element and `*` for each member. A path keeps a scalar, or that a container is there.

use crate::compiler::Demand;
use crate::kubernetes::objects::Object;

const OF_ANY_KIND: &[&str] = &[
    // Who it is, and whose.
    "apiVersion",
    "kind",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.creationTimestamp",
    "metadata.labels.*",
    "metadata.ownerReferences.#.apiVersion",
    "metadata.ownerReferences.#.kind",
    "metadata.ownerReferences.#.name",
    "metadata.ownerReferences.#.uid",
    // Its deletion, and what holds that up. A Namespace has finalizers in its spec.
    "metadata.deletionTimestamp",
    "metadata.deletionGracePeriodSeconds",
    "metadata.finalizers.#",
    "spec.finalizers.#",
    "status.conditions.#.message",
    // Whether its controller has seen its spec.
    "metadata.generation",
    "status.observedGeneration",
    // The claims that it uses, which are then no workloads.
    "spec.volumes.#.persistentVolumeClaim.claimName",
    "spec.template.spec.volumes.#.persistentVolumeClaim.claimName",
    // What a tracker says of its progress.
    "status.phase",
    "status.progress",
    "status.active",
    "status.succeeded",
    "status.failed",
    // Slips.
    "status.conditions.#.type",
    "status.conditions.#.status",
];

/// Most of these are the fields of `causes::pod::Pod`.
const OF_POD: &[&str] = &[
    "spec.restartPolicy",
    "status.reason",
    "status.conditions.#.reason",
    "status.conditions.#.lastTransitionTime",
];

const POD_ANNOTATIONS: &[&str] = &[
    "batch.kubernetes.io/job-completion-index",
    "batch.kubernetes.io/job-index-failure-count",
    "batch.kubernetes.io/job-index-ignored-failure-count",
];

/// The keys of a Pod's containers in its spec, and in its status.
pub(super) const CONTAINERS: [(&str, &str); 2] = [
    ("initContainers", "initContainerStatuses"),
    ("containers", "containerStatuses"),
];

const OF_CONTAINER_SPEC: &[&str] = &["name", "restartPolicy"];

const OF_CONTAINER_STATUS: &[&str] = &[
    "name",
    "ready",
    "restartCount",
    "state.terminated.exitCode",
    "state.terminated.reason",
    "state.terminated.finishedAt",
    "lastState.terminated.exitCode",
    "lastState.terminated.reason",
    "lastState.terminated.finishedAt",
];

pub(super) fn add(demand: &mut Demand, object: &Object<'_>) {
    read_all(demand, &[], OF_ANY_KIND);
    if (object.group().unwrap_or_default(), object.kind()) == ("", Some("Pod")) {
        read_all(demand, &[], OF_POD);
        for key in POD_ANNOTATIONS {
            demand.read(&["metadata", "annotations", key]);
        }
        for (specs, statuses) in CONTAINERS {
            read_all(demand, &["spec", specs, "#"], OF_CONTAINER_SPEC);
            read_all(demand, &["status", statuses, "#"], OF_CONTAINER_STATUS);
        }
    }
}

fn read_all(demand: &mut Demand, under: &[&str], paths: &[&str]) {
    for path in paths {
        let steps: Vec<_> = under.iter().copied().chain(path.split('.')).collect();
        demand.read(&steps);
    }
}
