//! Diagnoses all the workloads in the evidence.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::time::SystemTime;

use super::candidates::{Candidates, Choice};
use super::runs::Runs;
use super::{Diagnosis, Judge, Standing};
use crate::error::{Error, Result};
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::footprint::Footprint;
use crate::kubernetes::causes::{Evidence, ObjectId};
use crate::kubernetes::objects::qualified_kind;
use crate::kubernetes::verdict::RuleSet;
use crate::options;
use crate::text::{abridged, listed, printable};

const MOST_KINDS_NAMED: usize = 5;

/// What [`RuleSet::diagnose`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diagnoses {
    /// In the order that they were first added to the evidence.
    pub workloads: Vec<Diagnosis>,
    /// Each names its object. One that has a verdict is among the workloads too, without causes.
    pub errors: Vec<Error>,
    /// What the evidence or the rules lack, if the answer may be the poorer for it.
    pub gaps: Vec<Gap>,
}

/// Something that would have made for a better answer. `Display` says it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gap {
    /// The first few custom kinds whose objects were left out, as neither a rule nor the conventions judge them, as in `example.com/Render`.
    NoRule(Vec<String>),
    /// The evidence has only [a part of a List](Evidence::note_lists), so a workload that failed may be missing.
    PartialList(String),
    /// A workload has no cause, and the evidence lacks one of these altogether, or both.
    NoEvidence {
        /// Whether it has no Pod.
        pods: bool,
        /// Whether it has no Event.
        events: bool,
    },
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRule(kinds) => {
                let kinds = listed(kinds, "or");
                let line =
                    format!("no rule for {kinds} gives a verdict, so only what it owns is shown");
                f.write_str(&printable(&line))
            }
            Self::PartialList(message) => f.write_str(&printable(message)),
            Self::NoEvidence { pods, events } => {
                let lacking = match (pods, events) {
                    (true, true) => "Pods or Events",
                    (true, false) => "Pods",
                    (false, _) => "Events",
                };
                write!(f, "the input has no {lacking}, so a cause may be missed")
            }
        }
    }
}

impl RuleSet {
    /// Diagnoses the workloads in the evidence, in linear time. `now` is also what `age()` reads.
    ///
    /// A workload is an object with a verdict, by a rule or by convention, that no other such object owns.
    /// Beside workloads, what only serves them is left out, such as a Node or a ready Service, and so are
    /// a CronJob's earlier runs. A ready owner doesn't hide what is in trouble.
    ///
    /// An object with no kind, or whose kind looks misspelt, gets an error. One with no verdict
    /// gets it only if there is no workload.
    pub fn diagnose(&self, evidence: &Evidence, now: SystemTime) -> Diagnoses {
        Judge::new(self.clone()).diagnose(evidence, now)
    }
}

impl Judge {
    /// As [`RuleSet::diagnose`].
    pub fn diagnose(&self, evidence: &Evidence, now: SystemTime) -> Diagnoses {
        let all = evidence.records.iter().map(|(id, _)| id);
        let mut found =
            match options::at_time(now, || Candidates::new(self, evidence, all).in_dump()) {
                Ok(choice) => self.diagnose_choice(&choice, evidence, now),
                Err(error) => Diagnoses {
                    errors: vec![error],
                    ..Diagnoses::default()
                },
            };
        for error in evidence.partial_lists().errors() {
            found.gaps.push(Gap::PartialList(error.message().into()));
        }
        found
            .gaps
            .extend(lack_of_evidence(&found.workloads, evidence, self.rules()));
        found
    }

    fn diagnose_choice(&self, choice: &Choice, evidence: &Evidence, now: SystemTime) -> Diagnoses {
        let ids = Vec::from_iter(choice.workloads.iter().copied());
        let mut found = self.diagnose_each(&ids, evidence, now);
        found.workloads.retain(|it| {
            let owned = it.id.filter(|id| choice.owned.contains(id));
            owned.is_none_or(|id| belies_owner(it, &evidence.records[id], self.rules()))
        });
        found.gaps.extend(lack_of_rules(&choice.unjudged, evidence));
        found
    }

    /// The objects to diagnose when a user has asked for these, in the order that they were added.
    ///
    /// Those that another of them speaks for are left out. A schedule such as a CronJob gives way to its
    /// last run, if [that is in the evidence](crate::causes::Scope::listings_of_runs).
    ///
    /// # Errors
    /// As [`Evidence::top_level`].
    pub fn workloads_among(
        &self,
        asked_for: &[ObjectId],
        evidence: &Evidence,
        now: SystemTime,
    ) -> Result<Vec<ObjectId>> {
        let candidates = || Candidates::new(self, evidence, asked_for.iter().copied());
        let choice = options::at_time(now, || candidates().all_asked_for())?;
        Ok(choice.workloads.into_iter().collect())
    }

    /// Diagnoses just these objects of the evidence, such as those that a user named. It tells of no gaps.
    pub fn diagnose_each(
        &self,
        workloads: &[ObjectId],
        evidence: &Evidence,
        now: SystemTime,
    ) -> Diagnoses {
        let mut found = Diagnoses::default();
        let mut schedules = HashMap::new();
        for &id in workloads {
            if evidence.records.get(id).is_none() {
                continue;
            }
            match self.examine_record(id, evidence, now, &mut schedules, None) {
                Ok((diagnosis, error)) => {
                    found.workloads.push(diagnosis);
                    found.errors.extend(error);
                }
                Err(error) => found.errors.push(error),
            }
        }
        found
    }

    /// As [`Judge::examine`]. `schedules` remembers the runs of the owners that have been met.
    pub(super) fn examine_record<'a>(
        &'a self,
        id: ObjectId,
        evidence: &'a Evidence,
        now: SystemTime,
        schedules: &mut HashMap<ObjectId, Option<Runs<'a>>>,
        footprint: Option<&mut Footprint>,
    ) -> Result<(Diagnosis, Option<Error>)> {
        let runs_of = |record| options::at_time(now, || Runs::of(record, self, evidence));
        let record = &evidence.records[id];
        let (object, provenance) = (record.object(), &record.provenance);
        let (mut diagnosis, error) = match runs_of(record).filter(|it| it.last().is_none()) {
            Some(runs) => (runs.diagnose(self, now), None),
            None => self.examine(&object, provenance, evidence, now, footprint)?,
        };
        diagnosis.id = Some(id);
        let owner = record.owners.first();
        let owner = owner.and_then(|it| evidence.ids_of(it).next());
        let run = owner.and_then(|owner| {
            let runs = schedules.entry(owner);
            let runs = runs.or_insert_with(|| runs_of(&evidence.records[owner]));
            Some(runs.as_ref()?.describe(id))
        });
        diagnosis.schedule = diagnosis.schedule.or(run);
        Ok((diagnosis, error))
    }
}

/// Whether a workload is worth telling of, although what owns it is ready.
fn belies_owner(workload: &Diagnosis, record: &Record, rules: &RuleSet) -> bool {
    match workload.standing {
        Standing::Succeeded => false,
        // A Pod that serves is Running for good.
        Standing::Running => !record.is_pod(),
        // A ReplicaSet replaces one that has failed.
        Standing::Failed if record.is_pod() => {
            !record.owners.iter().any(|it| it.kind_in(rules).is_part())
        }
        Standing::Failed | Standing::Stuck | Standing::Waiting => true,
    }
}

fn lack_of_rules(unjudged: &[ObjectId], evidence: &Evidence) -> Option<Gap> {
    let kinds: BTreeSet<_> = unjudged
        .iter()
        .map(|&id| &evidence.records[id].reference)
        .map(|it| abridged(&qualified_kind(&it.group, &it.kind), 100).into_owned())
        .collect();
    let kinds: Vec<_> = kinds.into_iter().take(MOST_KINDS_NAMED).collect();
    (!kinds.is_empty()).then_some(Gap::NoRule(kinds))
}

fn lack_of_evidence(workloads: &[Diagnosis], evidence: &Evidence, rules: &RuleSet) -> Option<Gap> {
    let pods = !evidence.records.iter().any(|(_, record)| record.is_pod());
    let events = !evidence.has_events();
    let may_have_pods = |workload: &Diagnosis| {
        let kind = workload.group.as_deref().zip(workload.kind.as_deref());
        let kind = kind.and_then(|(group, kind)| rules.kind(group, kind));
        kind.is_none_or(|kind| !kind.facts().pods.is_none || kind.name() == "Pod")
    };
    let is_unexplained = |workload: &Diagnosis| {
        workload.causes.is_empty()
            && workload.standing != Standing::Succeeded
            && may_have_pods(workload)
    };
    ((pods || events) && workloads.iter().any(is_unexplained))
        .then_some(Gap::NoEvidence { pods, events })
}
