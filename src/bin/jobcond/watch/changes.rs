//! Passes each diagnosis on to the records and the metrics, and to the output if it says something new.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::SystemTime;

use jobcond::causes::ObjectId;
use jobcond::diagnosis::{Judge, Monitor, Update, Warning};
use jobcond::objects::qualified_kind;
use jobcond::{Diagnosis, Error, ErrorKind, Options, Standing};

use super::lines::Printer;
use super::recoveries::Recoveries;
use crate::cluster::Mirror;
use crate::metrics::Metrics;
use crate::output::{Console, Failure};
use crate::record::Recorder;
use crate::why::identity::CauseIdentity;
use crate::why::wording::counted;

pub(super) struct Changes<'a> {
    printer: Printer<'a>,
    recorder: Option<Recorder>,
    metrics: Option<Metrics>,
    options: &'a Options,
    told: BTreeMap<ObjectId, Told>,
    /// Failures with no cause yet, by the round that they came in: this one, and the last. A Pod's last
    /// change comes before the verdict that it leads to, but through another watch.
    unexplained: [BTreeMap<ObjectId, Diagnosis>; 2],
    recoveries: Recoveries,
    /// When every workload had been diagnosed once.
    ready_since: Option<SystemTime>,
    /// Each sort of doubt is told once for each kind.
    doubts: BTreeSet<(String, Doubt)>,
}

/// What the last line about a workload said.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Told {
    standing: Standing,
    /// A hash of which causes it has.
    causes: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    NoVerdict,
    RuleFails,
    CauseFails,
    Verdict,
}

impl Told {
    fn of(diagnosis: &Diagnosis) -> Self {
        let causes = diagnosis.causes.iter().map(CauseIdentity::of);
        let mut hasher = DefaultHasher::new();
        causes.collect::<BTreeSet<_>>().hash(&mut hasher);
        Self {
            standing: diagnosis.standing,
            causes: hasher.finish(),
        }
    }
}

impl<'a> Changes<'a> {
    pub(super) fn new(
        printer: Printer<'a>,
        recorder: Option<Recorder>,
        metrics: Option<Metrics>,
        options: &'a Options,
    ) -> Self {
        Self {
            printer,
            recorder,
            metrics,
            options,
            told: BTreeMap::new(),
            unexplained: Default::default(),
            recoveries: Recoveries::default(),
            ready_since: None,
            doubts: BTreeSet::new(),
        }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    pub(super) fn take_in(
        &mut self,
        update: Update,
        monitor: &Monitor,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let (Update::Diagnosed(id, _) | Update::Unjudged(id, _) | Update::Dropped(id)) = update;
        let held_back = self.unexplained.iter_mut().find_map(|it| it.remove(&id));
        let judge = monitor.judge_of(id);
        let diagnosis = match update {
            Update::Diagnosed(_, diagnosis) => diagnosis,
            Update::Unjudged(_, error) => {
                self.drop_workload(id, held_back, judge, console)?;
                self.note_unjudged(id, &error, monitor, console);
                return Ok(());
            }
            Update::Dropped(_) => return self.drop_workload(id, held_back, judge, console),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.keep(
                &diagnosis,
                monitor.evidence(),
                judge,
                self.options.now(),
                console,
            );
        }
        let has_just_failed = diagnosis.standing == Standing::Failed
            && (self.told.get(&id)).is_none_or(|it| it.standing != Standing::Failed);
        match held_back {
            None if has_just_failed && diagnosis.causes.is_empty() && self.is_ready() => {
                self.unexplained[0].insert(id, diagnosis);
                return Ok(());
            }
            Some(failure) if !has_just_failed => self.publish(id, &failure, judge, console)?,
            _ => {}
        }
        if self.seems_to_recover(id, &diagnosis, judge) {
            self.recoveries.hold(id, diagnosis);
            return Ok(());
        }
        self.recoveries.forget(id);
        self.publish(id, &diagnosis, judge, console)
    }

    /// Whether a job has lost what held it up, and has not ended.
    fn seems_to_recover(&self, id: ObjectId, diagnosis: &Diagnosis, judge: &Judge) -> bool {
        let was_held_up = |told: &Told| {
            matches!(told.standing, Standing::Stuck | Standing::Waiting)
                && *told != Told::of(diagnosis)
        };
        matches!(diagnosis.standing, Standing::Running | Standing::Waiting)
            && self.told.get(&id).is_some_and(was_held_up)
            && is_job(diagnosis, judge)
    }

    fn publish(
        &mut self,
        id: ObjectId,
        diagnosis: &Diagnosis,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let told = Told::of(diagnosis);
        let earlier = self.told.insert(id, told);
        let has_just_ended = self.has_just_ended(diagnosis, earlier, judge);
        if let Some(metrics) = &mut self.metrics {
            metrics.set(diagnosis);
            if has_just_ended {
                metrics.count_ending(diagnosis);
            }
        }
        for warning in &diagnosis.warnings {
            let doubt = match warning {
                Warning::MissingEvidence(_) => continue,
                Warning::CauseFailed(_) => Doubt::CauseFails,
                _ => Doubt::Verdict,
            };
            let kind = [&diagnosis.group, &diagnosis.kind].map(Option::as_deref);
            if self.is_new_doubt(kind, doubt) {
                console.warn(&format!("{diagnosis}: {warning}"));
            }
        }
        match earlier == Some(told) {
            true => Ok(()),
            false => self.printer.print(diagnosis, console),
        }
    }

    /// What had ended before the start is not counted, and nor is an ongoing object's becoming ready.
    fn has_just_ended(&self, diagnosis: &Diagnosis, earlier: Option<Told>, judge: &Judge) -> bool {
        let Some(start) = self.ready_since.filter(|_| diagnosis.verdict.is_finished()) else {
            return false;
        };
        let is_news = match earlier {
            Some(earlier) => earlier.standing != diagnosis.standing,
            None => {
                let time = diagnosis.times.finished.or(diagnosis.times.created);
                let start = jiff::Timestamp::try_from(start).map(|it| it.as_second());
                time.zip(start.ok())
                    .is_none_or(|(time, start)| time.as_second() >= start)
            }
        };
        is_news && (diagnosis.standing == Standing::Failed || is_job(diagnosis, judge))
    }

    fn drop_workload(
        &mut self,
        id: ObjectId,
        held_back: Option<Diagnosis>,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<(), Failure> {
        if let Some(failure) = held_back {
            self.publish(id, &failure, judge, console)?;
        }
        self.recoveries.forget(id);
        self.told.remove(&id);
        if let Some(metrics) = &mut self.metrics {
            metrics.remove(id);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.forget(id);
        }
        Ok(())
    }

    fn note_unjudged(
        &mut self,
        id: ObjectId,
        error: &Error,
        monitor: &Monitor,
        console: &mut Console,
    ) {
        let Some(object) = monitor.evidence().get(id) else {
            return;
        };
        let doubt = match error.kind() {
            ErrorKind::NoRule => Doubt::NoVerdict,
            _ => Doubt::RuleFails,
        };
        if self.is_new_doubt([object.group(), object.kind()], doubt) {
            let message = error.message();
            console.warn(&format!(
                "{message}; such objects get no line until they have a verdict"
            ));
        }
        if let Some(metrics) = &mut self.metrics {
            let parts = [object.group(), object.kind(), object.namespace()];
            let [group, kind, namespace] = parts.map(Option::unwrap_or_default);
            metrics.set_unjudged(id, group, kind, namespace);
        }
    }

    fn is_new_doubt(&mut self, kind: [Option<&str>; 2], doubt: Doubt) -> bool {
        let [group, kind] = kind.map(Option::unwrap_or_default);
        self.doubts
            .insert((qualified_kind(group, kind).into(), doubt))
    }

    pub(super) fn end_round(
        &mut self,
        mirror: &Mirror,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<(), Failure> {
        self.publish_unexplained(judge, console)?;
        for (id, recovery) in self.recoveries.end_round(mirror) {
            self.publish(id, &recovery, judge, console)?;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.catch_up(mirror.monitor().evidence(), console);
        }
        if !self.is_ready() && mirror.has_listed_workloads() && !mirror.monitor().has_newcomers() {
            self.ready_since = Some(self.options.now());
            self.note_life(mirror);
            let workloads = counted(self.told.len(), "workload");
            console.aside(format_args!("watching for changes; {workloads} so far"));
        }
        Ok(())
    }

    /// Those that have had a whole round for their cause to come.
    fn publish_unexplained(&mut self, judge: &Judge, console: &mut Console) -> Result<(), Failure> {
        self.unexplained.swap(0, 1);
        for (id, failure) in std::mem::take(&mut self.unexplained[0]) {
            self.publish(id, &failure, judge, console)?;
        }
        Ok(())
    }

    /// Tells the probes that the command is alive, and the metrics what is current.
    pub(super) fn note_life(&mut self, mirror: &Mirror) {
        let is_ready = self.is_ready();
        if let Some(metrics) = &mut self.metrics {
            let types = mirror.types();
            let types = types.iter();
            metrics.set_types(types.map(|((group, kind), &it)| (&**group, &**kind, it)));
            metrics.note_round(is_ready);
        }
    }

    pub(super) fn finish(
        mut self,
        mirror: &Mirror,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<(), Failure> {
        if let Some(recorder) = &mut self.recorder {
            recorder.finish(mirror.monitor().evidence(), console);
        }
        self.publish_unexplained(judge, console)?;
        self.publish_unexplained(judge, console)
    }
}

fn is_job(diagnosis: &Diagnosis, judge: &Judge) -> bool {
    let rule = judge.rule_for(diagnosis.group.as_deref(), diagnosis.kind.as_deref());
    rule.is_ok_and(|it| !it.is_ongoing())
}
