//! Decides which objects of the evidence are workloads.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Judge;
use super::runs::Runs;
use super::unruled::is_kubernetes_own;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::{Evidence, ObjectId};
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{elements, member, text_member};
use crate::kubernetes::verdict::{Basis, State};

/// What an object is to a diagnosis.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It gets a verdict or an error, and speaks for all that it owns.
    Workload,
    /// It keeps running and has succeeded, which says nothing of what it owns.
    ReadyOwner,
    /// It is one of Kubernetes' own that serve workloads, such as a Service, a Node or an owned ReplicaSet.
    Support { is_well: bool },
    /// It has no verdict, but starts [runs](Runs) that do.
    Schedule,
    /// It is of a custom kind, and should have a verdict but has none.
    Unjudged,
    /// It needs none, as a ConfigMap doesn't.
    Inert,
}

/// The objects to diagnose, in the order that they were added.
#[derive(Default)]
pub(super) struct Choice {
    pub(super) workloads: BTreeSet<ObjectId>,
    /// Those among them that a ready owner would speak for, if nothing were wrong with them.
    pub(super) owned: HashSet<ObjectId>,
    /// The objects at the top that were left out for want of a verdict.
    pub(super) unjudged: Vec<ObjectId>,
}

/// Some objects of the evidence, each with its role.
pub(super) struct Candidates<'a> {
    judge: &'a Judge,
    evidence: &'a Evidence,
    roles: Vec<(ObjectId, Role)>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        judge: &'a Judge,
        evidence: &'a Evidence,
        ids: impl IntoIterator<Item = ObjectId>,
    ) -> Self {
        let mut misspelt = HashMap::new();
        let roles = ids.into_iter().filter_map(|id| {
            let record = evidence.records.get(id)?;
            let (group, kind) = (&*record.reference.group, &*record.reference.kind);
            let is_misspelt = *misspelt.entry((group, kind)).or_insert_with(|| {
                let rules = judge.rules();
                rules.basis(group, kind).is_none()
                    && !rules.never_reports(group, kind)
                    && rules.is_misspelt(group, kind)
            });
            // It gets an error, as a slip must not turn a Job into something to pass over.
            let role = (is_misspelt || !is_typed(record)).then_some(Role::Workload);
            Some((id, role.unwrap_or_else(|| role_of(record, judge))))
        });
        Self {
            judge,
            evidence,
            roles: roles.collect(),
        }
    }

    /// When each was asked for, so that none is passed over.
    pub(super) fn all_asked_for(&self) -> Result<Choice> {
        let owners = self.having(|role| role == Role::Workload);
        let mut choice = Choice::default();
        choice.workloads.extend(self.at_top(&owners)?);
        for id in self.not_owned(|role| role != Role::Workload, &owners) {
            let record = &self.evidence.records[id];
            let runs = Runs::of(record, self.judge, self.evidence);
            choice.workloads.extend(runs.iter().flat_map(Runs::current));
            if runs.is_none_or(|runs| runs.last().is_none()) {
                choice.workloads.insert(id);
            }
        }
        Ok(choice)
    }

    /// When they are whatever a dump happened to hold.
    pub(super) fn in_dump(&self) -> Result<Choice> {
        let mut owners = self.having(|role| role == Role::Workload);
        let ready = self.having(|role| role == Role::ReadyOwner);
        if owners.is_empty() && ready.is_empty() {
            return self.without_workloads();
        }
        owners.extend(self.troubled_support());
        let all = [&owners[..], &ready].concat();

        let mut choice = Choice::default();
        choice.workloads.extend(self.at_top(&all)?);
        if !ready.is_empty() {
            for id in self.at_top(&owners)? {
                if choice.workloads.insert(id) {
                    choice.owned.insert(id);
                }
            }
        }
        for id in self.not_owned(|role| role == Role::Schedule, &owners) {
            let Some(runs) = Runs::of(&self.evidence.records[id], self.judge, self.evidence) else {
                continue;
            };
            let mut is_standing_in = false;
            for past in runs.past() {
                is_standing_in |= choice.workloads.remove(&past) && runs.last().is_none();
            }
            if is_standing_in || runs.is_last_lost() {
                choice.workloads.insert(id);
            }
        }
        choice.unjudged = self.at_top(&self.not_owned(|role| role == Role::Unjudged, &all))?;
        Ok(choice)
    }

    /// Then the rest are what was meant. Those with no verdict get errors, as silence would pass for success.
    fn without_workloads(&self) -> Result<Choice> {
        let mut meant = self.having(|role| role != Role::Inert);
        if meant.is_empty() {
            meant = self.having(|_| true);
        }
        Ok(Choice {
            workloads: self.at_top(&meant)?.into_iter().collect(),
            ..Choice::default()
        })
    }

    /// What has not succeeded, and is no other workload's evidence.
    fn troubled_support(&self) -> Vec<ObjectId> {
        let mut ids = self.having(|role| role == Role::Support { is_well: false });
        let mut used_claims = None;
        ids.retain(|&id| {
            let record = &self.evidence.records[id];
            let own = &record.reference;
            let rules = self.judge.rules();
            let is_manifest = record.at(&["status"]).is_empty();
            if is_manifest
                || self.judge.has_rule_for_any_kind()
                || rules.basis(&own.group, &own.kind).is_none()
            {
                return false;
            }
            if !record.is("", "PersistentVolumeClaim") {
                return !own.kind_in(rules).is_part();
            }
            let used = used_claims.get_or_insert_with(|| used_claims_in(self.evidence));
            !used.contains(&(&*own.namespace, own.name.to_string()))
        });
        ids
    }

    fn having(&self, is_wanted: impl Fn(Role) -> bool) -> Vec<ObjectId> {
        let wanted = self.roles.iter().filter(|(_, role)| is_wanted(*role));
        wanted.map(|&(id, _)| id).collect()
    }

    /// Those of `ids` that none of them owns.
    fn at_top(&self, ids: &[ObjectId]) -> Result<Vec<ObjectId>> {
        self.evidence.top_level(self.judge.rules(), ids)
    }

    /// Those with a role that none of `owners` owns.
    fn not_owned(&self, is_wanted: impl Fn(Role) -> bool, owners: &[ObjectId]) -> Vec<ObjectId> {
        let mut ids = self.having(is_wanted);
        if !ids.is_empty() {
            let owned = self.evidence.owned_by(self.judge.rules(), owners);
            ids.retain(|id| !owned.contains(id));
        }
        ids
    }
}

/// A reference can't tell the core group from none.
fn is_typed(record: &Record) -> bool {
    let own = &record.reference;
    !own.kind.is_empty() && (!own.group.is_empty() || record.object().group().is_some())
}

/// Whether what it owns is left out when both are asked for.
pub(super) fn speaks_for_children(record: &Record, judge: &Judge) -> bool {
    role_of(record, judge) == Role::Workload
}

fn role_of(record: &Record, judge: &Judge) -> Role {
    let (rules, own) = (judge.rules(), &record.reference);
    let basis = rules.basis(&own.group, &own.kind);
    // Most objects are Pods, which are spared a second verdict.
    if record.is_pod() && basis == Some(Basis::BuiltIn) {
        return Role::Workload;
    }
    let (object, is_own) = (record.object(), is_kubernetes_own(&own.group));
    let kind = own.kind_in(rules);
    let state = judge.state_of(&object);
    if matches!(&state, Err(error) if error.kind() == ErrorKind::NoRule) {
        return match kind.facts().runs {
            Some(_) => Role::Schedule,
            None if is_own || !rules.reports(&object) => Role::Inert,
            None => Role::Unjudged,
        };
    }
    if rules.never_reports(&own.group, &own.kind) {
        return Role::Inert;
    }
    let is_well = matches!(state, Ok(State::Succeeded));
    let is_link = kind.is_part() && !record.owners.is_empty();
    let is_support = match basis {
        Some(Basis::BuiltIn) => kind.facts().pods.is_none || is_link,
        Some(_) => false,
        None => true,
    };
    if is_own && is_support {
        return Role::Support { is_well };
    }
    let is_ongoing = judge.kind_of(&object).is_some_and(|it| it.is_ongoing());
    // Kubernetes' own rollouts count their Pods.
    if is_well && is_ongoing && (!is_own || kind.is_part()) {
        return Role::ReadyOwner;
    }
    Role::Workload
}

/// The namespace and the name of each claim that a Pod or a Pod's template has for a volume.
fn used_claims_in(evidence: &Evidence) -> HashSet<(&str, String)> {
    let mut claims = HashSet::new();
    for (_, record) in evidence.records.iter() {
        for spec in [&["spec"][..], &["spec", "template", "spec"]] {
            let volumes = elements(record.at(spec), "volumes");
            let names = volumes
                .filter_map(|it| text_member(member(it, "persistentVolumeClaim"), "claimName"));
            claims.extend(names.map(|name| (&*record.reference.namespace, name.into_owned())));
        }
    }
    claims
}

impl Judge {
    /// Refuses an object in snake_case, unless the user's conditions may have been written for that.
    pub(super) fn check_spelling(&self, object: &Object<'_>) -> Result<()> {
        object.check_spelling().or_else(|error| {
            let kind = object.group().zip(object.kind());
            let basis = kind.and_then(|(group, kind)| self.rules().basis(group, kind));
            let is_meant = self.has_rule_for_any_kind() || basis == Some(Basis::Yours);
            if is_meant { Ok(()) } else { Err(error) }
        })
    }

    /// Just the state of the verdict.
    pub(super) fn state_of(&self, object: &Object<'_>) -> Result<State> {
        if self.is_silent(object) {
            return Err(Error::new(ErrorKind::NoRule, "it reports nothing"));
        }
        let rule = self.rule_for(object.group(), object.kind())?;
        Ok(rule.verdict(object.document())?.state())
    }
}
