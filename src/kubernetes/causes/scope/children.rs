//! Which kinds may stand between a workload and a cause.

use std::collections::{BTreeMap, HashSet};

use super::GroupKind;
use super::listing::Need;
use crate::kubernetes::causes::evidence::Evidence;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::evidence::reference::Reference;
use crate::kubernetes::verdict::RuleSet;

const LONGEST_NAME: usize = 253;

/// The kinds of the absent owners of these objects.
pub(super) fn kinds_of_owners<'e>(
    records: impl Iterator<Item = &'e Record>,
    evidence: &Evidence,
) -> BTreeMap<GroupKind, Need> {
    // An owner in the core group, such as a Node or a Secret, leads to no workload.
    let owners = records.flat_map(|it| &it.owners);
    let owners = owners.filter(|it| !it.group.is_empty());
    kinds_of_absent(owners.map(|it| (it, Need::Required)), evidence)
}

/// The kinds of the absent objects that have a Warning, and may belong to one of the workloads.
pub(super) fn kinds_with_warnings(
    workloads: &[Record],
    evidence: &Evidence,
    rules: &RuleSet,
) -> BTreeMap<GroupKind, Need> {
    let own = workloads.iter().map(|it| &it.reference);
    let names: HashSet<_> = own.map(|it| (&*it.namespace, &*it.name)).collect();
    // Controllers name a child after its owner.
    let is_named_after_one = |about: &Reference| {
        let name = &*about.name;
        let ends = name.match_indices(['-', '.']).map(|(end, _)| end);
        let mut ends = ends.chain([name.len()]).filter(|&end| end <= LONGEST_NAME);
        ends.any(|end| names.contains(&(&*about.namespace, &name[..end])))
    };
    let warnings = evidence.events.iter().map(|(_, event)| event);
    let warnings = warnings.filter(|it| it.is_warning && *it.about.kind != *"Pod");
    let suspects = warnings.filter_map(|event| {
        let about = &event.about;
        // As in `FailedCreate`. Each controller has its own such reason, and a user's rule may read any.
        if event.reason.contains("Creat") && !about.group.is_empty() {
            return Some((about, Need::Required));
        }
        // No Secret is ever listed.
        let may_be_read = || !about.group.is_empty() || rules.basis("", &about.kind).is_some();
        (is_named_after_one(about) && may_be_read()).then_some((about, Need::Optional))
    });
    kinds_of_absent(suspects, evidence)
}

fn kinds_of_absent<'e>(
    references: impl Iterator<Item = (&'e Reference, Need)>,
    evidence: &Evidence,
) -> BTreeMap<GroupKind, Need> {
    let mut kinds = BTreeMap::new();
    for (reference, need) in references {
        if evidence.ids_of(reference).next().is_none() {
            let kind = (reference.group.to_string(), reference.kind.to_string());
            let strongest = kinds.entry(kind).or_insert(need);
            *strongest = need.max(*strongest);
        }
    }
    kinds
}
