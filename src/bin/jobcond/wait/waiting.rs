//! The objects that are being waited for, and when the wait is over.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use jobcond::causes::Evidence;
use jobcond::diagnosis::Judge;
use jobcond::objects::Object;
use jobcond::track::{Assessment, Goal, Ground, Release, Tracked, Tracker};
use jobcond::{Diagnosis, Error, ErrorKind, Options, State};

use super::deadline::Deadline;
use super::kubectl_for::TypeSpelling;
use super::progress;
use crate::cluster::Skip;
use crate::input::PlacedObject;
use crate::judge::Reviewer;
use crate::output::{Console, Exit};
use crate::signals::Signals;

/// How often the conditions that use the clock are tested again, and progress is drawn.
pub(super) const TICK: Duration = Duration::from_millis(100);

/// How long objects with no verdict are waited for once nothing else is, as their controller may
/// only just have started. docs/wait.md states it.
const TIME_TO_REPORT: Duration = Duration::from_secs(30);

/// Bounds the memory of an endless stream of objects to skip.
const MOST_LEFT_OUT: usize = 200_000;

/// Why a wait ended, when it didn't stop at an error.
pub(super) enum WaitEnd {
    Decided,
    /// With what happened instead, such as "timed out after 10m".
    Undecided(String),
    /// By `--fail-if-stuck`, with the reason.
    Stuck(String),
    /// By a signal, with the exit status for it.
    Stopped(Exit),
}

/// Group, kind, namespace and name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ObjectKey([Option<String>; 4]);

impl ObjectKey {
    pub(super) fn of_object(it: &Object<'_>) -> Self {
        Self::of([it.group(), it.kind(), it.namespace(), it.name()])
    }

    pub(super) fn of_tracked(it: &Tracked) -> Self {
        Self::of([it.group(), it.kind(), it.namespace(), it.name()])
    }

    pub(super) fn of_diagnosis(it: &Diagnosis) -> Self {
        Self::of([&it.group, &it.kind, &it.namespace, &it.name].map(Option::as_deref))
    }

    fn of(parts: [Option<&str>; 4]) -> Self {
        Self(parts.map(|part| part.map(String::from)))
    }
}

pub(super) struct Waiting {
    pub(super) reviewer: Reviewer,
    pub(super) deadline: Deadline,
    signals: Signals,
    options: Options,
    spelling: TypeSpelling,
    pub(super) tracker: Tracker,
    /// With `-f`, once the manifests are read.
    pub(super) release: Option<Release>,
    pub(super) skips: Vec<Skip>,
    /// What the skips have left out, as in "Ingress web".
    pub(super) left_out: BTreeSet<String>,
    /// The objects that are yet to be created, as in "Job train".
    pub(super) expected: Vec<String>,
    /// Of the objects that have not succeeded, for the JSON.
    pub(super) diagnoses: HashMap<ObjectKey, Diagnosis>,
    /// Whether those are made here, from each object alone, as there is no other evidence.
    pub(super) diagnoses_alone: bool,
    last_tick: Instant,
    /// Since when only objects with no verdict have been awaited.
    unjudged_since: Option<Instant>,
}

impl Waiting {
    pub(super) fn new(
        reviewer: Reviewer,
        goal: Goal,
        spelling: TypeSpelling,
        deadline: Deadline,
        options: &Options,
    ) -> Result<Self, Error> {
        Ok(Self {
            tracker: Tracker::with_kinds(reviewer.judge().rules().clone()).until(goal),
            reviewer,
            deadline,
            signals: Signals::catch()?,
            options: options.clone(),
            spelling,
            release: None,
            skips: Vec::new(),
            left_out: BTreeSet::new(),
            expected: Vec::new(),
            diagnoses: HashMap::new(),
            diagnoses_alone: false,
            last_tick: Instant::now(),
            unjudged_since: None,
        })
    }

    /// The end of the wait, if a signal has come.
    pub(super) fn signalled(&self) -> Option<WaitEnd> {
        self.signals.caught().map(WaitEnd::Stopped)
    }

    pub(super) fn stop_expecting(&mut self, object: &str) {
        if let Some(position) = self.expected.iter().position(|it| it == object) {
            self.expected.remove(position);
        }
    }

    /// Whether a failure ends the wait, whatever else may come.
    pub(super) fn is_cut_short(&self) -> bool {
        self.tracker.is_cut_short()
    }

    /// Whether nothing that is known of is left to wait for.
    pub(super) fn have_all_ended(&self) -> bool {
        self.tracker.have_all_ended() && self.expected.is_empty()
    }

    pub(super) fn is_decided(&self) -> bool {
        self.is_cut_short() || self.have_all_ended()
    }

    /// The judge that gives the verdicts on an object, if any does.
    pub(super) fn judge_of(&self, object: &Object<'_>) -> Option<&Judge> {
        let (group, kind) = object.group().zip(object.kind())?;
        let is_skipped = (self.skips.iter()).any(|it| it.covers(group, kind, object.name()));
        match &self.release {
            _ if is_skipped || self.tracker.goal() == Goal::Deletion => None,
            Some(release) if release.need_only_exist(object) => None,
            Some(release) => Some(release.judge_for(group, kind)),
            None => Some(self.reviewer.judge()),
        }
    }

    /// The objects that follow stand in one document.
    pub(super) fn start_document(&mut self) {
        self.tracker.start_document();
    }

    /// Takes in an object. `deletion` says what happened to it, should it be deleted unfinished.
    pub(super) fn observe(
        &mut self,
        object: PlacedObject<'_>,
        deletion: &str,
        console: &mut Console,
    ) -> Result<(), Error> {
        let object = &self.reviewer.with_default_kind(object);
        if self.leave_out(object) {
            return Ok(());
        }
        self.spelling.meet(object, console);
        let mut is_assessed = false;
        let observed = self.tracker.observe_with(object, object, deletion, || {
            let assessment = assess(object, &mut self.reviewer, self.release.as_ref(), console)?;
            is_assessed = true;
            if self.diagnoses_alone
                && let Assessment::Judged(_, verdict, _) = &assessment
                && verdict.state() != State::Succeeded
            {
                let (judge, now) = (self.reviewer.judge(), self.options.now());
                let diagnosis = judge.diagnose_workload(object, &Evidence::new(), now);
                self.diagnoses
                    .extend(diagnosis.map(|it| (ObjectKey::of_object(object), it)));
            }
            Ok(assessment)
        });
        // A limit that is passed after the verdict is the tracker's, on the number of objects.
        observed.map_err(|error| match error.kind() {
            ErrorKind::Limit if is_assessed => error.with_help("`jobcond check` takes any number"),
            _ => error,
        })
    }

    /// Tells whether a skip covers the object, and notes it if so.
    pub(super) fn leave_out(&mut self, object: &Object<'_>) -> bool {
        let Some((group, kind)) = object.group().zip(object.kind()) else {
            return false;
        };
        let mut skips = self.skips.iter_mut();
        let Some(skip) = skips.find(|it| it.covers(group, kind, object.name())) else {
            return false;
        };
        skip.is_used = true;
        if self.left_out.len() < MOST_LEFT_OUT {
            self.left_out.insert(object.to_string());
        }
        true
    }

    /// Tests the conditions that use the clock again, at most once per [`TICK`], and gives up on
    /// objects that get no verdict.
    pub(super) fn tick(&mut self) -> Result<(), Error> {
        if self.last_tick.elapsed() >= TICK {
            self.tracker.refresh()?;
            self.last_tick = Instant::now();
        }
        if !self.tracker.awaits_only_unjudged() || !self.expected.is_empty() {
            self.unjudged_since = None;
        } else if self
            .unjudged_since
            .get_or_insert_with(Instant::now)
            .elapsed()
            >= TIME_TO_REPORT
        {
            let context = format!("gave up after {} s", TIME_TO_REPORT.as_secs());
            return self
                .check_all_judged()
                .map_err(|error| error.with_context(&context));
        }
        Ok(())
    }

    /// An object may have got its verdict unseen, so the time for that starts anew.
    pub(super) fn note_out_of_contact(&mut self) {
        self.unjudged_since = None;
    }

    /// For when no more will be learnt of the objects.
    pub(super) fn check_all_judged(&self) -> Result<(), Error> {
        let mut unjudged = self.tracker.objects().filter_map(|it| match it.ground() {
            Ground::Unjudged(error) => Some((it, error)),
            _ => None,
        });
        let Some((first, error)) = unjudged.next() else {
            return Ok(());
        };
        let mut message = error.message().to_owned();
        let others: Vec<_> = unjudged.map(|(it, _)| it.to_string()).collect();
        if let Some(others) = progress::first_few(others.iter().cloned(), others.len()) {
            message += &format!("; also without a verdict: {others}");
        }
        let skip = progress::skip_option(first, &self.tracker);
        let help = match self.release {
            Some(_) => {
                format!("`--rules FILE` gives a kind a rule, and `{skip}` leaves this one out")
            }
            None => error.help().unwrap_or_default().to_owned(),
        };
        Err(Error::new(error.kind(), message).with_help(help))
    }
}

fn assess<'d>(
    object: &PlacedObject<'d>,
    reviewer: &mut Reviewer,
    release: Option<&Release>,
    console: &mut Console,
) -> Result<Assessment<'d>, Error> {
    if release.is_some_and(|it| it.need_only_exist(object)) {
        return Ok(Assessment::NeedOnlyExist);
    }
    let (group, kind) = (
        object.group().unwrap_or_default(),
        object.kind().unwrap_or_default(),
    );
    let judged = match release.filter(|it| !it.takes_conditions(group, kind)) {
        Some(release) => release
            .judge_for(group, kind)
            .judge(object, &object.place.provenance())
            .map(|it| Assessment::Judged(it.rule, it.verdict, Some(it.basis))),
        None => reviewer
            .rule_and_verdict(object, console)
            .map(|(rule, verdict)| {
                Assessment::Judged(rule, verdict, Some(reviewer.judge().basis(object)))
            }),
    };
    let judge = reviewer.judge();
    let may_get_one = || {
        judge.rule_for(object.group(), object.kind()).is_ok()
            && !judge.rules().is_inert(group, kind)
            && judge.rules().reports(object)
    };
    match judged {
        Err(error) if error.kind() == ErrorKind::NoRule && (release.is_some() || may_get_one()) => {
            Ok(Assessment::Unjudged(error))
        }
        judged => judged,
    }
}
