//! Tells the kinds that need no rule from those that lack one.

use jobcond::RuleSet;
use jobcond::text::closest;

/// The API server's groups that end in `.k8s.io`. Others with that ending are add-ons.
const OWN_GROUPS: [&str; 18] = [
    "admissionregistration",
    "apiextensions",
    "apiregistration",
    "authentication",
    "authorization",
    "certificates",
    "coordination",
    "discovery",
    "events",
    "flowcontrol.apiserver",
    "internal.apiserver",
    "networking",
    "node",
    "rbac.authorization",
    "resource",
    "scheduling",
    "storage",
    "storagemigration",
];

/// Why a kind has no rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unruled {
    /// It is one of Kubernetes' own with no outcome, such as a ConfigMap.
    Inert,
    /// It is in one of Kubernetes' own groups, but looks like a misspelling of a kind with a rule.
    Slip,
    Custom,
}

impl Unruled {
    pub(crate) fn of(group: &str, kind: &str, rules: &RuleSet) -> Self {
        if !is_kubernetes_own(group) {
            return Self::Custom;
        }
        // A slip in the group or the kind must not turn a Job into something to pass over in silence.
        let is_near_miss = rules.iter().any(|(known_group, known, _)| {
            known.eq_ignore_ascii_case(kind)
                || (known_group == group && closest(kind, [known]).is_some())
        });
        if is_near_miss || !kind.chars().all(|c| c.is_ascii_alphanumeric()) {
            Self::Slip
        } else {
            Self::Inert
        }
    }
}

/// A custom resource's group must have a dot.
fn is_kubernetes_own(group: &str) -> bool {
    let start = group.strip_suffix(".k8s.io");
    !group.contains('.') || start.is_some_and(|start| OWN_GROUPS.contains(&start))
}
