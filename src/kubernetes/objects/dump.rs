//! Follows the Lists of `kubectl cluster-info dump`, whose order is all that shows a cut between two.

const FIRST_LIST: &str = "NodeList";

/// They follow for each namespace.
const LISTS_OF_NAMESPACE: [&str; 7] = [
    "EventList",
    "ReplicationControllerList",
    "ServiceList",
    "DaemonSetList",
    "DeploymentList",
    "ReplicaSetList",
    "PodList",
];

/// Anyone may pass Nodes and then Events, but hardly ReplicationControllers next.
const LISTS_THAT_TELL: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DumpOrder {
    /// How many Lists have followed the Nodes in a dump's order. `None` once another has come.
    count: Option<usize>,
}

impl DumpOrder {
    pub(super) fn note(&mut self, kind: &str) {
        self.count = match self.count {
            _ if kind == FIRST_LIST => Some(0),
            Some(count) if kind == list_after(count) => Some(count + 1),
            _ => None,
        };
    }

    /// The kind of the List that must come next, if the Lists so far stop within a namespace of a dump.
    pub(super) fn missing(self) -> Option<&'static str> {
        let count = self.count.filter(|&count| count >= LISTS_THAT_TELL)?;
        (count % LISTS_OF_NAMESPACE.len() != 0).then(|| list_after(count))
    }
}

fn list_after(count: usize) -> &'static str {
    LISTS_OF_NAMESPACE[count % LISTS_OF_NAMESPACE.len()]
}
