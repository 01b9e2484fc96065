//! What to tell a user who has named no workload in a cluster: every job, and what else is in trouble.

use std::collections::HashSet;
use std::time::SystemTime;

use super::{Diagnoses, Judge, Standing};
use crate::kubernetes::causes::{Evidence, ObjectId};
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::verdict::{RuleSet, State};
use crate::options;

impl RuleSet {
    /// The kinds to list when no type is named. Some may be wildcards, which can't be listed.
    pub fn surveyed_kinds(&self) -> impl Iterator<Item = &Kind> {
        // Their schemas come to many megabytes, and they are nobody's workload.
        let is_definition = |kind: &Kind| kind.name() == "CustomResourceDefinition";
        let kinds = self.kinds().map(|kind| &**kind);
        kinds.filter(move |kind| !kind.is_part() && !is_definition(kind))
    }

    /// Those of these ongoing objects that may be in trouble: they have a verdict, and it isn't success.
    pub fn unready_among(
        &self,
        ongoing: &[ObjectId],
        evidence: &Evidence,
        now: SystemTime,
    ) -> Vec<ObjectId> {
        let judge = Judge::new(self.clone());
        let is_unready = |id: &ObjectId| {
            let state = evidence.get(*id).map(|it| judge.state_of(&it));
            matches!(state, Some(Ok(State::Running | State::Failed)))
        };
        options::at_time(now, || ongoing.iter().copied().filter(is_unready).collect())
    }
}

impl Diagnoses {
    /// Keeps the ongoing workloads that have failed or are stuck, unless one of the `jobs` or another
    /// that is kept owns them. An owner that is left out hides nothing.
    pub fn retain_troubled(&mut self, jobs: &[ObjectId], evidence: &Evidence, rules: &RuleSet) {
        self.workloads
            .retain(|it| matches!(it.standing, Standing::Failed | Standing::Stuck));
        let troubled = self.workloads.iter().filter_map(|it| it.id);
        let all: Vec<_> = jobs.iter().copied().chain(troubled).collect();
        match evidence.top_level(rules, &all) {
            Ok(at_top) => {
                let at_top: HashSet<_> = at_top.into_iter().collect();
                self.workloads
                    .retain(|it| it.id.is_some_and(|id| at_top.contains(&id)));
            }
            Err(error) => self.errors.push(error),
        }
    }
}
