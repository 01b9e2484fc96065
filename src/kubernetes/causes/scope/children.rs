//! Which kinds may stand between a workload and a cause.
//!
//! It reads each object and each Event once, so it may be asked at every change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::listing::{Listing, Listings, Need};
use super::{GroupKind, Namespaces, events, facts_of};
use crate::kubernetes::causes::evidence::event::Event;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::evidence::reference::{Reference, record_in};
use crate::kubernetes::causes::evidence::{Evidence, ObjectId};
use crate::kubernetes::diagnosis::unruled::is_kubernetes_own;
use crate::kubernetes::verdict::RuleSet;

/// The owners of a namespace's Pods are of any number of kinds, and each takes a List.
const MOST_KINDS: usize = 16;

const LONGEST_NAME: usize = 253;

#[derive(Clone, Debug, Default)]
pub(super) struct Between {
    kinds: BTreeMap<GroupKind, Need>,
    /// The workloads that may own more than Pods: under `namespace/name`, the path of each.
    owners: BTreeMap<String, BTreeSet<Arc<str>>>,
    /// Where there have been any. `None` stands for everywhere.
    namespaces: BTreeSet<Option<String>>,
    /// Whether one of them has had Pods further down.
    follows_pods: bool,
    last_record: Option<ObjectId>,
    last_event: Option<ObjectId>,
    /// The Warnings about absent objects, which may belong to a workload that is yet to come.
    warnings: Vec<ObjectId>,
}

impl Between {
    pub(super) fn meet(
        &mut self,
        workloads: &[&Record],
        namespaces: &Namespaces<'_>,
        rules: &RuleSet,
    ) {
        let mut has_met_any = false;
        for workload in workloads {
            let (own, pods) = (&workload.reference, &facts_of(workload, rules).pods);
            let has_pods_further_down = !pods.is_none && !pods.direct;
            if has_pods_further_down && !std::mem::replace(&mut self.follows_pods, true) {
                self.last_record = None;
            }
            if has_pods_further_down || (pods.is_none && !is_kubernetes_own(&own.group)) {
                let namesakes = self.owners.entry(key(&own.namespace, &own.name));
                namesakes.or_default().insert(own.path.clone());
                has_met_any = true;
            }
        }
        if has_met_any {
            let namespaces = namespaces.iter().map(|it| it.map(String::from));
            self.namespaces.extend(namespaces);
        }
    }

    pub(super) fn forget(&mut self, workload: &Reference) {
        if self.owners.is_empty() {
            return;
        }
        let key = key(&workload.namespace, &workload.name);
        if let Some(namesakes) = self.owners.get_mut(&key)
            && namesakes.remove(&workload.path)
            && namesakes.is_empty()
        {
            self.owners.remove(&key);
        }
    }

    /// What the workloads own, other than Pods.
    pub(super) fn list(&mut self, evidence: &Evidence, rules: &RuleSet, listings: &mut Listings) {
        if self.owners.is_empty() {
            return;
        }
        let owners = self.kinds_of_owners(evidence, rules);
        let suspects = self.kinds_with_warnings(evidence, rules);
        for (kind, need) in owners.into_iter().chain(suspects) {
            if let Some(known) = self.kinds.get_mut(&kind) {
                *known = need.max(*known);
            } else if self.kinds.len() < MOST_KINDS {
                self.kinds.insert(kind, need);
                // Objects of that kind may be here already, and are now links.
                self.last_record = self.last_record.filter(|_| self.follows_pods);
            }
        }
        let namespaces = self.namespaces.iter().map(Option::as_deref).collect();
        events::of_unknown_children(&namespaces, listings);
        for ((group, kind), &need) in &self.kinds {
            for &namespace in &namespaces {
                listings.add(Listing::new(group, kind, namespace, need));
            }
        }
    }

    /// The kinds of the absent owners of the new objects.
    fn kinds_of_owners(&mut self, evidence: &Evidence, rules: &RuleSet) -> Kinds {
        let awaited = &record_in(rules, "", "Pod").facts().waits_on;
        let mut kinds = Kinds::new();
        for (id, record) in evidence.records.after(self.last_record) {
            self.last_record = Some(id);
            let is_link = match self.follows_pods {
                // The owner of a Node or a claim leads to no workload.
                true => !awaited.iter().any(|it| record.is(&it.group, &it.kind)),
                false => (self.kinds.keys()).any(|(group, kind)| record.is(group, kind)),
            };
            for owner in record.owners.iter().filter(|_| is_link) {
                // Nor does an owner in the core group, such as a Node or a Secret.
                if !owner.group.is_empty() && is_absent(owner, evidence) {
                    note(&mut kinds, owner, Need::Required);
                }
            }
        }
        kinds
    }

    /// The kinds of the absent objects that have a Warning, and may belong to one of the workloads.
    fn kinds_with_warnings(&mut self, evidence: &Evidence, rules: &RuleSet) -> Kinds {
        for (id, event) in evidence.events.after(self.last_event) {
            self.last_event = Some(id);
            if event.is_warning && *event.about.kind != *"Pod" {
                self.warnings.push(id);
            }
        }
        let mut kinds = Kinds::new();
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.retain(|&id| {
            let event = evidence.events.get(id);
            let Some(event) = event.filter(|it| is_absent(&it.about, evidence)) else {
                return false;
            };
            let need = self.need_of(event, rules);
            need.inspect(|&need| note(&mut kinds, &event.about, need))
                .is_none()
        });
        self.warnings = warnings;
        kinds
    }

    fn need_of(&self, warning: &Event, rules: &RuleSet) -> Option<Need> {
        let about = &warning.about;
        // As in `FailedCreate`. Each controller has its own such reason, and a user's rule may read any.
        if warning.reason.contains("Creat") && !about.group.is_empty() {
            return Some(Need::Required);
        }
        // Controllers name a child after its owner.
        let own = key(&about.namespace, &about.name);
        let longest = about.namespace.len() + 1 + LONGEST_NAME;
        let ends = own.match_indices(['-', '.']).map(|(end, _)| end);
        let mut ends = ends.chain([own.len()]).take_while(|&end| end <= longest);
        let is_named_after_one = ends.any(|end| self.owners.contains_key(&own[..end]));
        // No Secret is ever listed.
        let may_be_read = || !about.group.is_empty() || rules.basis("", &about.kind).is_some();
        (is_named_after_one && may_be_read()).then_some(Need::Optional)
    }
}

type Kinds = BTreeMap<GroupKind, Need>;

fn note(kinds: &mut Kinds, reference: &Reference, need: Need) {
    let kind = (reference.group.to_string(), reference.kind.to_string());
    let strongest = kinds.entry(kind).or_insert(need);
    *strongest = need.max(*strongest);
}

fn key(namespace: &str, name: &str) -> String {
    format!("{namespace}/{name}")
}

fn is_absent(reference: &Reference, evidence: &Evidence) -> bool {
    evidence.ids_of(reference).next().is_none()
}
