//! Keeps diagnoses up to date, at a cost that goes with the changes and not with the cluster.
//!
//! ```text
//! add, release ─→ Holdings ── topics ──┐
//!                                      ├─→ Agenda ─→ a round ─────→ Update
//! pass_time ───────────────────────────┘      ▲           │
//!                                             └───────────┘ what it looked at, and until when it holds
//! ```

mod agenda;
mod holdings;
mod look;

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::{Diagnosis, Handle, Judge};
use crate::error::{Error, Result};
use crate::kubernetes::causes::footprint::Topic;
use crate::kubernetes::causes::{Evidence, Listing, ObjectId, Scope};
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::State;
use crate::options::{self, Limits};
use agenda::Agenda;
use holdings::Holdings;

/// The objects of a cluster, and the diagnoses of some of them, as both change.
///
/// Of each object it keeps just what the rules and causes read. What is deleted stays only while it
/// may explain a workload. A workload is diagnosed again when something that it rests on has
/// changed, or time alone may have changed the answer.
///
/// ```
/// use std::time::SystemTime;
///
/// use jobcond::diagnosis::{Interest, Judge, Monitor, Update};
/// use jobcond::objects::Object;
/// use jobcond::{Document, Limits, RuleSet, Standing};
///
/// let judge = Judge::new(RuleSet::builtin());
/// let mut monitor = Monitor::new(&judge, &Limits::default());
/// for line in std::fs::read_to_string("examples/oom-job.jsonl")?.lines() {
///     let object = Object::new(Document::parse(line.as_bytes())?);
///     let handle = monitor.add(&object, None)?;
///     if object.kind() == Some("Job") {
///         monitor.follow(handle, Interest::Topmost, &judge);
///     }
/// }
/// let now = SystemTime::now();
/// let to_watch = monitor.start_round(now);
/// assert!(to_watch.iter().any(|it| it.kind == "Pod"));
/// let Some(Update::Diagnosed(_, job)) = monitor.next_update(now) else {
///     panic!("a new workload is due");
/// };
/// assert_eq!((job.standing, job.causes[0].name()), (Standing::Failed, "OutOfMemory"));
/// assert!(monitor.next_update(now).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Monitor {
    judge: Judge,
    holdings: Holdings,
    scope: Scope,
    followed: BTreeMap<ObjectId, Followed>,
    agenda: Agenda,
    /// It comes next, after its last diagnosis has been given.
    dropped: Option<ObjectId>,
}

/// When a workload is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interest {
    /// Whatever owns it.
    Always,
    /// As [`Judge::workloads_among`]: unless another speaks for it. A schedule gives way to its runs.
    Topmost,
    /// Likewise, and only while it has failed or is stuck, and once more when that is over.
    InTrouble,
}

/// News of one workload.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are diagnoses")]
pub enum Update {
    /// It may say the same as the last one.
    Diagnosed(ObjectId, Diagnosis),
    /// It has no verdict, or its rule fails on it.
    Unjudged(ObjectId, Error),
    /// It is no longer reported.
    Dropped(ObjectId),
}

struct Followed {
    judge: Judge,
    interest: Interest,
    /// If not, it is here as the run of a schedule, or on its way out.
    is_chosen: bool,
    is_run: bool,
    is_reported: bool,
    is_spoken_for: bool,
    /// Whether what is gone may explain it.
    is_troubled: bool,
    /// Of a schedule.
    runs: Vec<ObjectId>,
    /// The most Pods that it has had at once.
    most_pods: usize,
    /// What is gone and is kept for it, each with since when, in order.
    remnants: Vec<(Handle, SystemTime)>,
}

impl Followed {
    fn is_leaving(&self) -> bool {
        !self.is_chosen && !self.is_run
    }
}

impl Monitor {
    /// It keeps what `judge` reads, with its conditions and without, up to [`Limits::document_bytes`] in all.
    pub fn new(judge: &Judge, limits: &Limits) -> Self {
        Self {
            judge: judge.clone(),
            holdings: Holdings::new(judge, limits),
            scope: Scope::default(),
            followed: BTreeMap::new(),
            agenda: Agenda::default(),
            dropped: None,
        }
    }

    /// Takes in a version of an object or an Event. `held` is what the same watch got for the last one.
    ///
    /// A handle that differs from `held` has to be [released](Self::release) in the end. Several
    /// watches may hold one object, and then the higher `resourceVersion` counts.
    ///
    /// # Errors
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit) if it is new and there is no room.
    pub fn add(&mut self, object: &Object<'_>, held: Option<Handle>) -> Result<Handle> {
        let is_followed = |id| self.followed.contains_key(&id);
        let added = self.holdings.add(object, held, is_followed);
        self.note_changes();
        added
    }

    /// Says that a watch has seen it go. It counts as deleted once no other holds it.
    pub fn release(&mut self, handle: Handle) {
        if !self.holdings.release(handle) {
            return;
        }
        let may_be_needed = match handle.object() {
            Some(id) => self.followed.contains_key(&id) || !self.evidence().is_succeeded_pod(id),
            None => {
                let topics = self.holdings.touched.iter();
                let mut readers = topics.flat_map(|&it| self.agenda.readers_of(it));
                readers.any(|id| self.followed[&id].is_troubled)
            }
        };
        if !may_be_needed {
            self.holdings.discard(handle);
        }
        self.note_changes();
    }

    fn note_changes(&mut self) {
        for topic in self.holdings.touched.drain(..) {
            self.agenda.touch(topic);
        }
    }

    /// Has an object diagnosed from now on, also after its deletion. `judge` must read no more than the monitor's.
    pub fn follow(&mut self, handle: Handle, interest: Interest, judge: &Judge) {
        let followed = handle
            .object()
            .and_then(|id| self.enrol(id, interest, judge));
        if let Some(followed) = followed {
            followed.is_chosen = true;
        }
    }

    fn enrol(&mut self, id: ObjectId, interest: Interest, judge: &Judge) -> Option<&mut Followed> {
        let own = &self.holdings.evidence.records.get(id)?.reference;
        Some(self.followed.entry(id).or_insert_with(|| {
            self.agenda.add(id);
            self.agenda.touch(Topic::owner(&own.namespace, &own.name));
            Followed {
                judge: judge.clone(),
                interest,
                is_chosen: false,
                is_run: false,
                is_reported: false,
                is_spoken_for: false,
                is_troubled: false,
                runs: Vec::new(),
                most_pods: 0,
                remnants: Vec::new(),
            }
        }))
    }

    /// Ends that. If the workload has ended, it gets a last diagnosis.
    pub fn unfollow(&mut self, id: ObjectId) {
        if let Some(followed) = self.followed.get_mut(&id) {
            followed.is_chosen = false;
            self.agenda.add(id);
        }
    }

    /// Has a workload diagnosed again, though nothing has changed.
    pub fn review(&mut self, id: ObjectId) {
        if self.followed.contains_key(&id) {
            self.agenda.add(id);
        }
    }

    /// Makes those workloads due whose diagnosis time alone may have changed. Don't call it while the
    /// evidence is behind: a Pod would seem to be slow.
    pub fn pass_time(&mut self, now: SystemTime) {
        self.agenda.pass_time(now);
    }

    /// The new listings that any workload of a kind needs, for a host that follows all of them as they come.
    /// Without a `namespace` they may be in any.
    pub fn expect_kind(
        &mut self,
        group: &str,
        kind: &str,
        namespace: Option<&str>,
    ) -> Vec<Listing> {
        let rules = self.judge.rules();
        self.scope.for_kind(rules, group, kind, namespace)
    }

    /// Starts a round of [updates](Self::next_update) for the workloads that are due.
    ///
    /// It gives their [new listings](Scope::new_listings). If there are any, add their objects and start again.
    pub fn start_round(&mut self, now: SystemTime) -> Vec<Listing> {
        self.holdings.start_round();
        let (evidence, rules) = (&self.holdings.evidence, self.judge.rules());
        let (mut namespaced, mut others, mut schedules) = (Vec::new(), Vec::new(), Vec::new());
        for &id in self.agenda.start_round() {
            let Some(followed) = self.followed.get(&id).filter(|it| !it.is_spoken_for) else {
                continue;
            };
            let record = &evidence.records[id];
            let object = record.object();
            match options::at_time(now, || followed.judge.state_of(&object)) {
                Ok(State::Succeeded) => self.scope.forget(&record.reference),
                Ok(State::Running) if followed.is_leaving() => {}
                Ok(_) if record.reference.namespace.is_empty() => others.push(record),
                Ok(_) => namespaced.push(record),
                Err(_) if followed.interest == Interest::Topmost => schedules.push(object),
                Err(_) => {}
            }
        }
        let mut listings = self.scope.listings_of_runs(rules, &schedules);
        // Apart, as one that is in no namespace takes Lists of the whole cluster, which a role may refuse.
        listings.extend(self.scope.listings_for(rules, &namespaced, evidence, now));
        if !others.is_empty() {
            listings.extend(self.scope.listings_for(rules, &others, evidence, now));
        }
        listings
    }

    /// The next news of the round. `None` at its end.
    pub fn next_update(&mut self, now: SystemTime) -> Option<Update> {
        loop {
            if let Some(id) = self.dropped.take() {
                return Some(Update::Dropped(id));
            }
            let Some(id) = self.agenda.next() else {
                self.holdings.sweep(|id| self.followed.contains_key(&id));
                self.note_changes();
                return None;
            };
            if let Some(update) = self.look_at(id, now) {
                return Some(update);
            }
        }
    }

    /// The diagnoses of these workloads on just the objects of some groups and kinds, such as those
    /// that are known to be current. It takes a copy of the evidence.
    pub fn diagnose_among(
        &self,
        workloads: &[ObjectId],
        is_trusted: impl Fn(&str, &str) -> bool,
        now: SystemTime,
    ) -> Vec<Diagnosis> {
        let part = self.evidence().of_kinds(is_trusted);
        let diagnose = |id: &ObjectId| {
            let judge = &self.followed.get(id)?.judge;
            judge.diagnose_each(&[*id], &part, now).workloads.pop()
        };
        workloads.iter().filter_map(diagnose).collect()
    }

    /// Whether a workload has yet to have its first look, as the runs of a schedule have after the schedule's.
    pub fn has_newcomers(&self) -> bool {
        self.followed.len() > self.agenda.planned()
    }

    /// The judge of a workload, or else the monitor's own.
    pub fn judge_of(&self, id: ObjectId) -> &Judge {
        self.followed.get(&id).map_or(&self.judge, |it| &it.judge)
    }

    /// What it keeps of the objects.
    pub fn evidence(&self) -> &Evidence {
        &self.holdings.evidence
    }

    /// What it has asked for, and why.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }
}
