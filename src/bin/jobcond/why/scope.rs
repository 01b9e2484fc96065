//! Turns what the library wants listed into targets in a cluster.

use jobcond::RuleSet;
use jobcond::causes::{Evidence, Listing, Scope};
use jobcond::objects::Object;

use crate::cluster::{Namespace, ObjectSelection, ObjectType, Target};

/// The targets that `scope` hasn't given yet. The objects that they bring may call for more.
pub(crate) fn new_targets(
    scope: &mut Scope,
    rules: &RuleSet,
    workloads: &[Object<'_>],
    evidence: &Evidence,
) -> Vec<Target> {
    let listings = scope.new_listings(rules, workloads, evidence);
    listings.into_iter().map(target_of).collect()
}

fn target_of(listing: Listing) -> Target {
    Target {
        type_: type_of(&listing.group, &listing.kind),
        namespace: listing.namespace.map_or(Namespace::All, Namespace::Named),
        selection: listing
            .selector
            .map_or(ObjectSelection::All, ObjectSelection::Labels),
    }
}

pub(super) fn type_of(group: &str, kind: &str) -> ObjectType {
    ObjectType::Kind {
        group: group.to_owned(),
        kind: kind.to_owned(),
    }
}
