//! The objects that have been read, and which of them are workloads.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use jobcond::causes::Evidence;
use jobcond::kinds::{self, Pods};
use jobcond::objects::qualified_kind;
use jobcond::unstable::causes::{add, has_pods, object_at, top_level};
use jobcond::unstable::text::{abridged, listed};
use jobcond::{Error, Options, State};

use super::diagnosis::Diagnosis;
use crate::input::{Event, Place, PlacedObject, Source};
use crate::judge::Judge;
use crate::output::{Console, Failure};

const MOST_KINDS_NAMED: usize = 5;

pub(crate) struct Case {
    pub(super) evidence: Evidence,
    /// Those that have a rule, by their positions in the evidence.
    workloads: BTreeMap<usize, Place<'static>>,
    /// The other objects that aren't Events.
    unruled: BTreeMap<usize, Place<'static>>,
    has_pods: bool,
    has_events: bool,
    /// The name of the source that was last read from.
    source_name: &'static str,
    options: Options,
}

impl Case {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            evidence: Evidence::with_limits(options.get_limits()),
            workloads: BTreeMap::new(),
            unruled: BTreeMap::new(),
            has_pods: false,
            has_events: false,
            source_name: "",
            options: options.clone(),
        }
    }

    /// Takes in every object of a source, each of which may be a workload. An empty List is no error.
    pub(crate) fn read(
        &mut self,
        source: &mut Source,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let limits = *self.options.get_limits();
        source.documents(&limits, console, &mut |event, console| match event {
            Event::Idle => Ok(ControlFlow::Continue(())),
            Event::Item(document) => document.objects(&mut |object| {
                match object {
                    Ok(object) => self.add(object, judge)?,
                    Err(error) => console.error(&error),
                }
                Ok(ControlFlow::Continue(()))
            }),
        })
    }

    pub(crate) fn add(&mut self, object: PlacedObject<'_>, judge: &Judge) -> Result<(), Error> {
        let object = judge.with_default_kind(object);
        let Some(position) = add(&mut self.evidence, &object)? else {
            self.has_events = true;
            return Ok(());
        };
        self.has_pods |= object.kind() == Some("Pod");
        // A place outlives its source. There is a name for each of the command's arguments.
        if self.source_name != object.place.source() {
            self.source_name = object.place.source().to_owned().leak();
        }
        let place = object.place.in_source(self.source_name);
        let has_rule = judge
            .rules()
            .rule_for(object.group(), object.kind())
            .is_ok();
        if has_rule || judge.has_rule_for_any_kind() {
            self.workloads.insert(position, place);
        } else {
            self.unruled.insert(position, place);
        }
        Ok(())
    }

    /// Takes the objects that have no rule for workloads too, so that each gets an error.
    pub(super) fn insist_on_all(&mut self) {
        self.workloads.append(&mut self.unruled);
    }

    /// The top-level workloads with their verdicts, but no causes yet. An error about one hides no other.
    pub(super) fn judge(
        &self,
        judge: &mut Judge,
        console: &mut Console,
    ) -> Result<Vec<(usize, Diagnosis)>, Error> {
        let positions: Vec<_> = self.workloads.keys().copied().collect();
        let mut judged = Vec::new();
        for position in top_level(&self.evidence, &positions)? {
            let object = self.placed(position);
            match judge.rule_and_verdict(&object, console) {
                Ok((_, verdict)) => {
                    object.place.warn_if_cut_off(&object, console);
                    judged.push((position, Diagnosis::new(&object, verdict, Vec::new())));
                }
                Err(error) => console.error(&error),
            }
        }
        Ok(judged)
    }

    /// Finds the causes of the workloads that [`Case::judge`] gave.
    pub(super) fn explain(
        &self,
        judged: Vec<(usize, Diagnosis)>,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<Vec<Diagnosis>, Error> {
        let rules = judge.cause_rules()?;
        let mut diagnoses = Vec::new();
        for (position, mut diagnosis) in judged {
            let object = self.placed(position);
            match rules.causes(&object, &diagnosis.verdict, &self.evidence) {
                Ok(causes) => diagnosis.causes = causes,
                Err(error) => console.error(&error.with_context(&object.to_string())),
            }
            diagnoses.push(diagnosis);
        }
        Ok(diagnoses)
    }

    /// The top-level workloads with their causes, when all the evidence has been read.
    pub(crate) fn diagnose(
        &mut self,
        judge: &mut Judge,
        console: &mut Console,
    ) -> Result<Vec<Diagnosis>, Error> {
        if self.workloads.is_empty() {
            self.workloads.extend(self.unruled.pop_first());
        }
        let judged = self.judge(judge, console)?;
        self.explain(judged, judge, console)
    }

    /// Says what the input lacks, if a cause may have been missed for it.
    pub(crate) fn warn_of_gaps(&self, diagnoses: &[Diagnosis], console: &mut Console) {
        self.warn_of_unruled_owners(console);
        let unexplained = diagnoses
            .iter()
            .filter(|it| it.causes.is_empty() && it.verdict.state() != State::Succeeded);
        let may_have_pods = |diagnosis: &Diagnosis| {
            let mut records =
                kinds::all().filter(|it| Some(it.name()) == diagnosis.kind.as_deref());
            !records.any(|record| record.pods() == Pods::None)
        };
        let lacking = match (self.has_pods, self.has_events) {
            (false, false) => "Pods or Events",
            (false, true) => "Pods",
            (true, false) => "Events",
            (true, true) => return,
        };
        if unexplained.into_iter().any(may_have_pods) {
            console.warn(&format!(
                "the input has no {lacking}, so a cause may be missed; \
                `kubectl get jobs,pods,events -o json` gives all three"
            ));
        }
    }

    /// Their Pods are shown as workloads of their own, which needs explaining.
    fn warn_of_unruled_owners(&self, console: &mut Console) {
        let mut kinds = BTreeSet::new();
        let candidates = self.unruled.keys().chain(self.workloads.keys());
        let candidates: Vec<_> = candidates.copied().collect();
        for position in top_level(&self.evidence, &candidates).unwrap_or_default() {
            let object = object_at(&self.evidence, position);
            let (group, kind) = (object.group().unwrap_or_default(), object.kind());
            let is_custom = group.contains('.');
            if is_custom
                && self.unruled.contains_key(&position)
                && has_pods(&self.evidence, position)
            {
                let kind = qualified_kind(group, kind.unwrap_or_default());
                kinds.insert(abridged(&kind, 100).into_owned());
            }
        }
        let kinds: Vec<_> = kinds.into_iter().take(MOST_KINDS_NAMED).collect();
        if !kinds.is_empty() {
            console.warn(&format!(
                "there is no rule for {}, so what it owns is shown by itself; \
                pass `--success EXPR` and `--failure EXPR`, or `--rules FILE`",
                listed(&kinds, "or")
            ));
        }
    }

    pub(super) fn placed(&self, position: usize) -> PlacedObject<'_> {
        let object = object_at(&self.evidence, position);
        PlacedObject::new(object, self.workloads[&position])
    }
}
