//! `--fail-if-stuck`
//!
//! What the mirror holds may be old: a watch can die unnoticed, and Kubernetes repeats a complaint
//! only after a back-off. So a cause that has lasted too long is only a suspicion, until
//!
//! 1. no object that it says is missing turns out to exist, and
//! 2. everything has been listed again, and it is found in what could be.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant, SystemTime};

use jobcond::Diagnosis;
use jobcond::causes::{Cause, Outlook};
use jobcond::text::short_duration;

use super::announcer::Announcer;
use crate::cluster::{Lookup, Mirror, NamedObject};
use crate::output::Console;
use crate::why::wording::elapsed;

/// Long enough for an autoscaler to add a node. The option's help and docs/wait.md state it.
const USUAL_PATIENCE: Duration = Duration::from_secs(300);

/// A cluster's times are cut to whole seconds, so a cause may be this much younger than it looks.
const ROUNDING: Duration = Duration::from_secs(1);

/// A Pod passes through odd states for a moment, so a cause that looks old is watched for this long first.
const TIME_TO_CONFIRM: Duration = Duration::from_secs(2);

/// A ReplicaSet's back-off, the longest, is 1000 s. A complaint that outlasts this is about another object.
const LONGEST_BACK_OFF: Duration = Duration::from_secs(20 * 60);

const BETWEEN_CHECKS: Duration = Duration::from_secs(5);
const LOOKUPS_AT_ONCE: usize = 16;

/// How long a wait that has timed out goes on checking.
const TIME_TO_SETTLE: Duration = Duration::from_secs(3);
/// A List this shortly before the last look is part of it, as with `--timeout 0`.
const ONE_LOOK: Duration = Duration::from_secs(1);

pub(super) struct StuckCheck {
    /// How long a workload may be stuck, if the user has said.
    patience: Option<Duration>,
    step: Step,
    /// The missing objects that have turned out to exist, and when.
    found: BTreeMap<NamedObject, Instant>,
    /// Those that may not be looked up.
    unknown: BTreeSet<NamedObject>,
}

enum Step {
    IdleUntil(Instant),
    LookingUp(BTreeMap<NamedObject, Lookup<Option<bool>>>),
    ListingSince(Instant),
}

pub(super) struct Occasion<'a> {
    pub(super) announcer: &'a Announcer,
    pub(super) now: SystemTime,
    /// How many workloads must be stuck.
    pub(super) quorum: usize,
    /// When it began, if the wait is ending anyway.
    pub(super) last_look: Option<Instant>,
}

/// A running workload, and a cause that has held it up for too long.
struct Suspicion<'d> {
    workload: &'d Diagnosis,
    cause: &'d Cause,
    /// `None` if it is hopeless.
    lasted: Option<Duration>,
}

impl StuckCheck {
    pub(super) fn new(patience: Option<Duration>) -> Self {
        Self {
            patience,
            step: Step::IdleUntil(Instant::now()),
            found: BTreeMap::new(),
            unknown: BTreeSet::new(),
        }
    }

    /// Takes the next step, without blocking. Says why to give up, once that is sure.
    pub(super) fn advance(
        &mut self,
        diagnoses: &[&Diagnosis],
        occasion: &Occasion<'_>,
        mirror: &Mirror,
        console: &mut Console,
    ) -> Option<String> {
        self.take_answers();
        let suspicions = self.suspicions(diagnoses.iter().copied(), occasion);
        if suspicions.is_empty() {
            self.rest(Duration::ZERO);
            return None;
        }
        if matches!(self.step, Step::IdleUntil(time) if time <= Instant::now()) {
            self.step = Step::LookingUp(BTreeMap::new());
        }
        if let Step::LookingUp(lookups) = &mut self.step
            && look_up(&suspicions, lookups, mirror)
        {
            let of_look = occasion.last_look.and_then(|it| it.checked_sub(ONE_LOOK));
            let since = of_look.unwrap_or_else(Instant::now);
            mirror.confirm_all(since);
            self.step = Step::ListingSince(since);
        }
        let Step::ListingSince(since) = self.step else {
            return None;
        };
        // An event that the wait has yet to take in may end it otherwise.
        let is_behind = occasion.last_look.is_none() && mirror.has_events();
        if !mirror.is_confirmed() || mirror.is_listing() || is_behind {
            return None;
        }
        self.rest(BETWEEN_CHECKS);
        let ids = Vec::from_iter(suspicions.iter().filter_map(|it| it.workload.id));
        let fresh = mirror.on_evidence_since(since, &ids);
        let confirmed = self.suspicions(fresh.iter(), occasion);
        let first = confirmed.first().filter(|_| mirror.outage().is_none())?;
        for object in first.missing().filter(|it| self.unknown.contains(it)) {
            let NamedObject { type_, name, .. } = object;
            console.warn(&format!(
                "can't tell whether the {type_} {name} exists by now"
            ));
        }
        Some(first.reason())
    }

    /// Takes all the steps, as far as they go in a few seconds.
    pub(super) fn settle(
        &mut self,
        diagnoses: &[&Diagnosis],
        occasion: &Occasion<'_>,
        mirror: &Mirror,
        console: &mut Console,
    ) -> Option<String> {
        let end = Instant::now() + TIME_TO_SETTLE;
        self.step = Step::IdleUntil(Instant::now());
        loop {
            let why = self.advance(diagnoses, occasion, mirror, console);
            if matches!(self.step, Step::IdleUntil(_)) {
                return why;
            }
            mirror.run_for(end.checked_duration_since(Instant::now())?);
        }
    }

    fn rest(&mut self, pause: Duration) {
        if !matches!(self.step, Step::IdleUntil(_)) {
            self.step = Step::IdleUntil(Instant::now() + pause);
        }
    }

    fn take_answers(&mut self) {
        let Step::LookingUp(lookups) = &self.step else {
            return;
        };
        for (object, answer) in lookups {
            match answer.get() {
                Some(Some(true)) => {
                    self.found
                        .entry(object.clone())
                        .or_insert_with(Instant::now);
                }
                Some(None) => drop(self.unknown.insert(object.clone())),
                Some(Some(false)) | None => {}
            }
        }
    }

    /// One for each workload that has any, or none if they are too few.
    fn suspicions<'d>(
        &self,
        diagnoses: impl Iterator<Item = &'d Diagnosis>,
        occasion: &Occasion<'_>,
    ) -> Vec<Suspicion<'d>> {
        let first_of = |workload: &'d Diagnosis| {
            let causes = workload.causes.iter();
            let mut all = causes.filter_map(|cause| self.suspect(workload, cause, occasion));
            all.find(|it| !self.is_mended(it))
        };
        let running = diagnoses.filter(|it| !it.verdict.is_finished());
        let suspicions: Vec<_> = running.filter_map(first_of).collect();
        match suspicions.len() >= occasion.quorum {
            true => suspicions,
            false => Vec::new(),
        }
    }

    fn suspect<'d>(
        &self,
        workload: &'d Diagnosis,
        cause: &'d Cause,
        occasion: &Occasion<'_>,
    ) -> Option<Suspicion<'d>> {
        if cause.outlook() != Outlook::Stuck {
            return None;
        }
        let patience = self.patience.unwrap_or(USUAL_PATIENCE);
        let seen_for = occasion.announcer.seen_for(workload, cause);
        let is_steady = occasion.last_look.is_some() || seen_for >= TIME_TO_CONFIRM.min(patience);
        let lasted = match age(cause, occasion.now).max(seen_for) {
            _ if self.patience.is_none() && cause.is_hopeless() => None,
            lasted if is_steady && lasted >= patience => Some(lasted),
            _ => return None,
        };
        Some(Suspicion {
            workload,
            cause,
            lasted,
        })
    }

    fn is_mended(&self, suspicion: &Suspicion<'_>) -> bool {
        let is_found = |it| (self.found.get(&it)).is_some_and(|at| at.elapsed() < LONGEST_BACK_OFF);
        suspicion.missing().next().is_some() && suspicion.missing().all(is_found)
    }
}

/// Asks for a few more of the missing objects. Tells whether all have been answered.
fn look_up(
    suspicions: &[Suspicion<'_>],
    lookups: &mut BTreeMap<NamedObject, Lookup<Option<bool>>>,
    mirror: &Mirror,
) -> bool {
    let mut under_way = lookups.values().filter(|it| it.get().is_none()).count();
    for object in suspicions.iter().flat_map(Suspicion::missing) {
        if under_way < LOOKUPS_AT_ONCE && !lookups.contains_key(&object) {
            lookups.insert(object.clone(), mirror.exists(object));
            under_way += 1;
        }
    }
    under_way == 0
}

impl Suspicion<'_> {
    fn missing(&self) -> impl Iterator<Item = NamedObject> {
        let named = self.cause.missing_objects().into_iter();
        named.map(|(type_, name)| NamedObject {
            type_: type_.to_owned(),
            namespace: self.workload.namespace.clone(),
            name: name.to_owned(),
        })
    }

    fn reason(&self) -> String {
        let (workload, name) = (self.workload, self.cause.name());
        match self.lasted.map(short_duration) {
            Some(lasted) => format!("gave up: {workload} has been stuck for {lasted} ({name})"),
            None => format!("gave up: {workload} is stuck for good ({name})"),
        }
    }
}

/// By the cluster's account, which goes back to before the wait began.
fn age(cause: &Cause, now: SystemTime) -> Duration {
    let age = cause.since().map(|since| elapsed(since, now));
    age.unwrap_or_default().saturating_sub(ROUNDING)
}
