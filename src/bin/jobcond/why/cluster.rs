//! Asks a cluster why: a List for each type of workload, and a few for the evidence of all of them.

use std::collections::BTreeSet;

use jobcond::causes::ObjectId;
use jobcond::diagnosis::{Basis, Judge, Provenance};
use jobcond::kinds::Kind;
use jobcond::objects::qualified_kind;
use jobcond::{Diagnosis, Error, ErrorKind, RuleSet, State};

use super::gather::{self, Gathering};
use super::logs::Logs;
use super::unseen::{cant_see, plurals};
use super::{Diagnosed, Inquiry};
use crate::cluster::{FetchError, Fetcher, Namespace, ObjectSelection, ObjectType, Target};
use crate::input::{self, Source};
use crate::output::{Console, Failure};

/// What there is of the kinds that are listed when no type is named.
#[derive(Default)]
struct Surveyed {
    jobs: Vec<Vec<u8>>,
    ongoing: Vec<Vec<u8>>,
    /// The kinds that the user may not list.
    refused: BTreeSet<String>,
}

impl Inquiry<'_> {
    /// The workloads that the arguments name.
    pub(super) fn ask(
        &mut self,
        targets: &[Target],
        possible_file: Option<&str>,
    ) -> Result<Diagnosed, Failure> {
        let in_doubt = |error| input::in_doubt(error, possible_file);
        let mut fetcher = Fetcher::open(&self.args.selection.cluster, self.options.get_limits())
            .map_err(in_doubt)?;
        let fetched = fetcher.fetch(targets);
        let mut absence = String::new();
        for error in fetched.errors {
            match error {
                // A selector that matches nothing is more often a slip than an answer.
                FetchError::NoMatch(error)
                    if self.args.selection.selection() == ObjectSelection::All =>
                {
                    absence = error.message().to_owned();
                }
                FetchError::NoSuchType(error) => self.console.error(&in_doubt(error)),
                error => self.console.error(&error.into_error()),
            }
        }
        let diagnoses = self.diagnose(fetched.objects, Vec::new(), &mut fetcher)?;
        Ok(Diagnosed {
            logs: self.logs(&diagnoses, &fetcher),
            diagnoses,
            is_by_name: targets
                .iter()
                .all(|target| matches!(target.selection, ObjectSelection::Name(_))),
            absence,
        })
    }

    /// Every job that the cluster has, and what keeps running if it has failed or is stuck.
    pub(super) fn survey(&mut self) -> Result<Diagnosed, Failure> {
        let selection = &self.args.selection;
        let rules = self.reviewer.judge().rules().clone();
        let kinds = kinds_to_survey(&rules, self.console);
        let mut fetcher = Fetcher::open(&selection.cluster, self.options.get_limits())?;
        let found = self.list_kinds(kinds, &mut fetcher)?;
        let diagnoses = self.diagnose(found.jobs, found.ongoing, &mut fetcher)?;

        let place = match selection.namespace() {
            Namespace::All => "any namespace".to_owned(),
            _ => format!("the namespace {}", fetcher.namespace()),
        };
        if let ObjectSelection::Labels(selector) = selection.selection()
            && diagnoses.is_empty()
            && !self.console.had_errors()
        {
            let message = format!("no job matches `{selector}` in {place}");
            return Err(Error::new(ErrorKind::Cluster, message).into());
        }
        let absence = match found.refused.is_empty() {
            true => format!("there are no jobs in {place}"),
            false => format!("of the types that may be listed, there are no jobs in {place}"),
        };
        Ok(Diagnosed {
            logs: self.logs(&diagnoses, &fetcher),
            diagnoses,
            is_by_name: false,
            absence,
        })
    }

    /// It is an error if the user may list none.
    fn list_kinds(
        &mut self,
        mut kinds: Vec<&Kind>,
        fetcher: &mut Fetcher,
    ) -> Result<Surveyed, Error> {
        let selection = &self.args.selection;
        let type_of = |kind: &Kind| ObjectType::of_kind(kind.group(), kind.name());
        if selection.namespace() != Namespace::All {
            kinds.retain(|it| !it.is_ongoing() || !fetcher.is_cluster_scoped(&type_of(it)));
        }
        let targets = kinds.iter().map(|kind| Target {
            type_: type_of(kind),
            namespace: selection.namespace(),
            selection: selection.selection(),
        });
        let answers = fetcher.fetch_each(&Vec::from_iter(targets));

        let mut found = Surveyed::default();
        let mut refusal = None;
        let mut has_seen_any = false;
        for (kind, fetched) in kinds.iter().zip(answers) {
            match kind.is_ongoing() {
                true => found.ongoing.extend(fetched.objects),
                false => found.jobs.extend(fetched.objects),
            }
            match fetched.errors.into_iter().next() {
                None | Some(FetchError::NoMatch(_)) => has_seen_any = true,
                Some(FetchError::NoSuchType(_)) => {}
                Some(FetchError::Forbidden(error)) => {
                    found.refused.insert(kind.name().to_owned());
                    refusal.get_or_insert(error);
                }
                Some(error) => self.console.error(&error.into_error()),
            }
        }
        match refusal {
            Some(error) if !has_seen_any => return Err(error),
            Some(error) => {
                let warning = cant_see(&plurals(&found.refused), "so they are left out", &error);
                self.console.warn(&warning);
            }
            None => {}
        }
        Ok(found)
    }

    /// Each of `asked_for` is reported, and of `others` those that are in trouble.
    fn diagnose(
        &mut self,
        asked_for: Vec<Vec<u8>>,
        others: Vec<Vec<u8>>,
        fetcher: &mut Fetcher,
    ) -> Result<Vec<Diagnosis>, Failure> {
        self.read(Source::of_cluster(asked_for))?;
        let (judge, now) = (self.reviewer.judge().clone(), self.options.now());
        let (rules, evidence) = (judge.rules(), &mut self.evidence);
        let asked_for: Vec<_> = evidence.objects().map(|(id, _)| id).collect();
        Gathering::new(fetcher).for_runs(rules, evidence)?;
        let workloads = judge.workloads_among(&asked_for, evidence, now)?;
        let others = gather::add_all(others, evidence)?;
        let others = rules.unready_among(&others, evidence, now);

        let has_causes = |id: &ObjectId| {
            let object = evidence.get(*id);
            let judged = object.map(|it| judge.judge(&it, &Provenance::default()));
            matches!(judged, Some(Ok(it)) if it.verdict.state() != State::Succeeded)
        };
        let mut with_causes: Vec<_> = workloads.iter().copied().filter(has_causes).collect();
        with_causes.extend(&others);
        let mut gathering = Gathering::new(fetcher);
        let overflow = gathering
            .for_causes(&with_causes, rules, evidence, now)
            .err();

        let now = self.options.now();
        let mut found = judge.diagnose_each(&workloads, evidence, now);
        // The conditions on the command line are about the jobs.
        let mut troubled = Judge::new(rules.clone()).diagnose_each(&others, evidence, now);
        for diagnoses in [&mut found.workloads, &mut troubled.workloads] {
            if let Some(warning) = gathering.unseen.note_on(diagnoses, &gathering.scope) {
                self.console.warn(&warning);
            }
        }
        if !others.is_empty() {
            troubled.retain_troubled(&workloads, evidence, rules);
        }
        found.workloads.extend(troubled.workloads);
        found.errors.extend(troubled.errors);
        if let Some(error) = overflow {
            for diagnosis in &mut found.workloads {
                diagnosis.note_missing_evidence("there is too much evidence to keep");
            }
            found.errors.push(error);
        }
        Ok(self.reviewer.workloads_of(found, evidence, self.console))
    }

    fn logs(&mut self, diagnoses: &[Diagnosis], fetcher: &Fetcher) -> Logs {
        let shown = diagnoses
            .iter()
            .filter(|diagnosis| self.args.states.shows(diagnosis));
        let wanted = shown.filter_map(|it| self.args.logs.request(it));
        Logs::read(wanted, |requests| fetcher.logs(requests), self.console)
    }
}

/// The kinds to list when no type is named.
pub(crate) fn kinds_to_survey<'r>(rules: &'r RuleSet, console: &mut Console) -> Vec<&'r Kind> {
    let (wildcards, kinds): (Vec<_>, _) =
        rules.surveyed_kinds().partition(|kind| kind.is_wildcard());
    let is_yours = |it: &&Kind| rules.basis(it.group(), it.name()) == Some(Basis::Yours);
    if let Some(wildcard) = wildcards.into_iter().find(is_yours) {
        console.warn(&format!(
            "the kinds that only a wildcard such as {} matches are left out; name their types",
            qualified_kind(wildcard.group(), wildcard.name())
        ));
    }
    kinds
}
