//! The objects that have been read, and which of them are workloads.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use jobcond::causes::{Evidence, ObjectId};
use jobcond::kinds::{self, Pods};
use jobcond::objects::qualified_kind;
use jobcond::text::{abridged, listed};
use jobcond::{Error, Options, State};

use super::diagnosis::Diagnosis;
use crate::input::{Event, Place, PlacedObject, Source};
use crate::judge::{Judge, Unruled};
use crate::output::{Console, Failure};

const MOST_KINDS_NAMED: usize = 5;

pub(super) struct Case {
    pub(super) evidence: Evidence,
    /// Those that have a rule, by their positions in the evidence.
    workloads: BTreeMap<ObjectId, Place<'static>>,
    /// The objects of custom kinds with no rule.
    unruled: BTreeMap<ObjectId, Place<'static>>,
    /// The other objects that aren't Events, such as ReplicaSets.
    inert: BTreeMap<ObjectId, Place<'static>>,
    has_pods: bool,
    has_events: bool,
    /// The name of the source that was last read from.
    source_name: &'static str,
    options: Options,
}

impl Case {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            evidence: Evidence::with_limits(options.get_limits()),
            workloads: BTreeMap::new(),
            unruled: BTreeMap::new(),
            inert: BTreeMap::new(),
            has_pods: false,
            has_events: false,
            source_name: "",
            options: options.clone(),
        }
    }

    /// Takes in every object of a source, each of which may be a workload. An empty List is no error.
    pub(super) fn read(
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

    fn add(&mut self, object: PlacedObject<'_>, judge: &Judge) -> Result<(), Error> {
        let object = judge.with_default_kind(object);
        let Some(position) = self.evidence.add(&object)? else {
            self.has_events = true;
            return Ok(());
        };
        self.has_pods |= object.kind() == Some("Pod");
        // A place outlives its source. There is a name for each of the command's arguments.
        if self.source_name != object.place.source() {
            self.source_name = object.place.source().to_owned().leak();
        }
        let place = object.place.in_source(self.source_name);
        let rules = judge.rules();
        let unruled = match object.group().zip(object.kind()) {
            Some((group, kind)) if rules.get(group, kind).is_none() => {
                Some(Unruled::of(group, kind, rules))
            }
            _ => None,
        };
        // A slip, or an object with no kind, gets its error when it is judged.
        let objects = match unruled {
            Some(Unruled::Inert) => &mut self.inert,
            Some(Unruled::Custom) if !judge.has_rule_for_any_kind() => &mut self.unruled,
            Some(Unruled::Custom | Unruled::Slip) | None => &mut self.workloads,
        };
        objects.insert(position, place);
        Ok(())
    }

    /// Takes the objects that have no rule for workloads too, so that each gets a verdict or an error.
    pub(super) fn insist_on_all(&mut self) {
        self.workloads.append(&mut self.unruled);
        self.workloads.append(&mut self.inert);
    }

    /// The top-level workloads with their verdicts, but no causes yet. An error about one hides no other.
    pub(super) fn judge(
        &self,
        judge: &mut Judge,
        console: &mut Console,
    ) -> Result<Vec<(ObjectId, Diagnosis)>, Error> {
        let positions: Vec<_> = self.workloads.keys().copied().collect();
        let mut judged = Vec::new();
        for position in self.evidence.top_level(judge.rules(), &positions)? {
            let object = self.placed(position);
            match judge.rule_and_verdict(&object, console) {
                Ok((_, verdict)) => {
                    object.place.warn_if_cut_off(&object, console);
                    judged.push((position, Diagnosis::new(&object, verdict)));
                }
                Err(error) => console.error(&error),
            }
        }
        Ok(judged)
    }

    /// Finds the causes of the workloads that [`Case::judge`] gave.
    pub(super) fn explain(
        &self,
        judged: Vec<(ObjectId, Diagnosis)>,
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
    pub(super) fn diagnose(
        &mut self,
        judge: &mut Judge,
        console: &mut Console,
    ) -> Result<Vec<Diagnosis>, Error> {
        if self.workloads.is_empty() {
            self.insist_on_all();
        }
        let judged = self.judge(judge, console)?;
        self.explain(judged, judge, console)
    }

    /// Says what the input lacks, if a cause may have been missed for it.
    pub(super) fn warn_of_gaps(
        &self,
        judge: &Judge,
        diagnoses: &[Diagnosis],
        console: &mut Console,
    ) {
        self.warn_of_unruled_kinds(judge, console);
        let unexplained = diagnoses
            .iter()
            .filter(|it| it.causes.is_empty() && it.verdict.state() != State::Succeeded);
        let may_have_pods = |diagnosis: &Diagnosis| {
            let mut records =
                kinds::all().filter(|it| Some(it.name()) == diagnosis.kind.as_deref());
            !records.any(|record| *record.pods() == Pods::None)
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

    /// Names the custom kinds that would be top-level workloads if they had a rule.
    fn warn_of_unruled_kinds(&self, judge: &Judge, console: &mut Console) {
        if self.unruled.is_empty() {
            return;
        }
        let mut kinds = BTreeSet::new();
        let candidates = self.unruled.keys().chain(self.workloads.keys());
        let candidates: Vec<_> = candidates.copied().collect();
        for position in self
            .evidence
            .top_level(judge.rules(), &candidates)
            .unwrap_or_default()
        {
            let object = self.evidence.get(position).expect("none is removed");
            if self.unruled.contains_key(&position)
                && let Some((group, kind)) = object.group().zip(object.kind())
            {
                kinds.insert(abridged(&qualified_kind(group, kind), 100).into_owned());
            }
        }
        let kinds: Vec<_> = kinds.into_iter().take(MOST_KINDS_NAMED).collect();
        if !kinds.is_empty() {
            console.warn(&format!(
                "there is no rule for {}, so only what it owns is shown; \
                pass `--success EXPR` and `--failure EXPR`, or `--rules FILE`",
                listed(&kinds, "or")
            ));
        }
    }

    pub(super) fn placed(&self, position: ObjectId) -> PlacedObject<'_> {
        let object = self.evidence.get(position).expect("none is removed");
        PlacedObject::new(object, self.workloads[&position])
    }
}
