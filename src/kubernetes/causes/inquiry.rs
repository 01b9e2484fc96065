//! The one way from a workload to its causes.
//!
//! ```text
//! evidence ─ family ─→ members ─ search ─→ findings ─ selection, ordering ─→ causes
//! ```

use std::borrow::Cow;

use super::cause::Cause;
use super::evidence::Evidence;
use super::evidence::record::Record;
use super::family::{self, Member};
use super::footprint::Footprint;
use super::relations::Relations;
use super::rules::CauseRules;
use super::rules::applicable::{self, Applicable};
use super::{ordering, selection};
use crate::error::{Error, Result};
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::number_member;
use crate::kubernetes::verdict::{Rule, RuleSet, State, Verdict};

/// The rules by which the causes of one workload are found.
pub(crate) struct Inquiry<'a> {
    causes: &'a CauseRules,
    /// They describe the kinds, and tell which of the objects that the workload owns have finished.
    rules: &'a RuleSet,
    /// The workload's own, if it isn't the one in `rules`.
    rule: Option<&'a Rule>,
}

/// The causes of one workload.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) causes: Vec<Cause>,
    /// The first error of the search, which may have missed a cause because of it.
    pub(crate) error: Option<Error>,
}

impl Found {
    fn unless_incomplete(self) -> Result<Vec<Cause>> {
        self.error.map_or(Ok(self.causes), Err)
    }
}

impl<'a> Inquiry<'a> {
    /// `rule` is the one that gave the workload's verdict, if that isn't the one in `rules`.
    pub(crate) fn new(rules: &'a RuleSet, rule: Option<&'a Rule>) -> Self {
        let causes = rules.causes();
        Self {
            causes,
            rules,
            rule,
        }
    }

    /// As [`RuleSet::causes_of`].
    pub(crate) fn causes(
        &self,
        workload: &Object<'_>,
        verdict: &Verdict<'_>,
        evidence: &Evidence,
        footprint: Option<&mut Footprint>,
    ) -> Found {
        if verdict.state() == State::Succeeded {
            return Found::default();
        }
        let record = Record::read(workload);
        let relations = Relations::new(evidence, self.rules);
        let mut members = match family::members(&record, &relations) {
            Ok(members) => members,
            Err(error) => {
                let (causes, error) = (Vec::new(), Some(error));
                return Found { causes, error };
            }
        };
        if let Some(footprint) = footprint {
            footprint.note(&members, &relations);
        }
        let kind = members[0].kind;
        if kind.is_ongoing() && !kind.facts().any_generation && is_unobserved(&record) {
            members.truncate(1);
            members[0].needs.clear();
            members[0].waiters.clear();
        }
        let rules = applicable::to_members(self.causes, &members, self.rules, self.rule);
        find(&members, &rules, verdict)
    }

    /// Just what the causes of the workload's own kind find in the workload itself, with no evidence.
    ///
    /// If its kind has none, this copies and compiles nothing.
    pub(crate) fn own_causes(&self, workload: &Object<'_>, verdict: &Verdict<'_>) -> Found {
        let group = workload.group().unwrap_or_default();
        let kind = workload.kind().unwrap_or_default();
        let rule = self.rule.or_else(|| self.rules.get(group, kind));
        let Some(own) = Applicable::only_own(self.causes, group, kind, rule) else {
            return Found::default();
        };
        let workload = Member::alone(Cow::Owned(Record::read(workload)), self.rules);
        find(&[workload], &[own], verdict)
    }
}

fn find(members: &[Member<'_>], rules: &[Applicable<'_>], verdict: &Verdict<'_>) -> Found {
    let selection = selection::select(members, rules, verdict);
    Found {
        causes: ordering::causes(selection.found, members, verdict, selection.has_timed_out),
        error: selection.error,
    }
}

/// Whether its controller has yet to see its spec, so that its Pods are those of the last one.
fn is_unobserved(workload: &Record) -> bool {
    let generation = number_member::<u64>(workload.at(&["metadata"]), "generation");
    let observed = number_member::<u64>(workload.at(&["status"]), "observedGeneration");
    observed.is_some() && observed < generation
}

impl RuleSet {
    /// Why a workload with this verdict is held up or has failed, the most telling cause first.
    ///
    /// A Succeeded workload has none, and nor has any job that it owns which has succeeded by these
    /// rules. The time it takes grows with what the workload owns, and not with the rest of the
    /// evidence. The workload itself needn't be in the evidence.
    ///
    /// # Errors
    /// If a cause meets a wrong type or a bad value, a Pod has more than 256 containers, or
    /// the evidence has very many namesakes that only uids could tell apart.
    pub fn causes_of(
        &self,
        workload: &Object<'_>,
        verdict: &Verdict<'_>,
        evidence: &Evidence,
    ) -> Result<Vec<Cause>> {
        Inquiry::new(self, None)
            .causes(workload, verdict, evidence, None)
            .unless_incomplete()
    }
}

impl CauseRules {
    /// As [`RuleSet::causes_of`], with these causes and the built-in rules for verdicts.
    ///
    /// # Errors
    /// As [`RuleSet::causes_of`].
    pub fn causes(
        &self,
        workload: &Object<'_>,
        verdict: &Verdict<'_>,
        evidence: &Evidence,
    ) -> Result<Vec<Cause>> {
        let inquiry = Inquiry {
            causes: self,
            rules: &RuleSet::builtin(),
            rule: None,
        };
        inquiry
            .causes(workload, verdict, evidence, None)
            .unless_incomplete()
    }
}
