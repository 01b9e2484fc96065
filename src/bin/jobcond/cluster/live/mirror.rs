//! A mirror of the part of a cluster that a command follows.
//!
//! ```text
//! API server ─→ a Feed for each List and its watch ─→ Monitor ─→ rounds of updates ─→ wait, watch
//!                         ▲                              │
//!                         └──── the evidence it needs ───┘
//! ```
//!
//! All of it runs on the command's thread. The feeds move only inside [`Mirror::run_for`].

use std::cell::{Ref, RefMut};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::pin::pin;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use jobcond::causes::ObjectId;
use jobcond::diagnosis::{Interest, Judge, Monitor, Update};
use jobcond::{Diagnosis, Error, Options};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::timeout;

use super::connection::Connection;
use super::feed::{Currency, Feed, LossCause, Purpose};
use super::lookup::{self, Lookup, NamedObject};
use super::pace::{Pace, SHORTEST_PAUSE};
use super::runtime::Runtime;
use super::session::Session;
use super::troubles::Troubles;
use super::{awaited, log, patient};
use crate::cluster::args::ClusterArgs;
use crate::cluster::fetched::FetchError;
use crate::cluster::log_request::LogRequest;
use crate::cluster::target::{ObjectType, Target};
use crate::cluster::workloads::{WatchRequest, WorkloadEvent};
use crate::output::Console;
use crate::why::unseen::Unseen;

/// After this long, a round lets the feeds move.
const LONGEST_STRETCH: Duration = Duration::from_millis(100);

/// How long a round waits for a List that shows no progress: the first round, and any other.
const FIRST_HOLD: Duration = Duration::from_secs(10);
const LATER_HOLD: Duration = Duration::from_secs(3);

pub(crate) struct Mirror {
    session: Rc<Session>,
    options: Options,
    troubles: Troubles,
    unseen: Unseen,
    next_round: Instant,
    /// Since when the next round has waited for Lists.
    held_since: Option<Instant>,
    has_had_round: bool,
    is_in_round: bool,
    pace: Pace,
    tasks: LocalSet,
    runtime: Runtime,
}

/// How far a call has got with a round of diagnoses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Round {
    NotBegun,
    UnderWay,
    Ended,
}

impl Mirror {
    pub(crate) const LATE: &str = "not all the evidence came in time";

    /// It makes no request yet. It keeps of each object what `judge` reads.
    ///
    /// The kubeconfig may be a slow pipe, which is waited for until `interruption` gives something.
    pub(crate) fn open<T>(
        args: &ClusterArgs,
        judge: &Judge,
        options: &Options,
        interruption: impl Fn() -> Option<T>,
    ) -> Result<ControlFlow<T, Self>, Error> {
        let (runtime, limits) = (Runtime::start()?, options.get_limits());
        let mut opening = pin!(Connection::open(args.clone(), *limits));
        let connection = loop {
            match runtime.block_on(async { timeout(SHORTEST_PAUSE, &mut opening).await }) {
                Ok(connection) => break connection?,
                Err(_) if let Some(end) = interruption() => return Ok(ControlFlow::Break(end)),
                Err(_) => {}
            }
        };
        Ok(ControlFlow::Continue(Self {
            session: Rc::new(Session::new(connection, Monitor::new(judge, limits))),
            options: options.clone(),
            troubles: Troubles::default(),
            unseen: Unseen::default(),
            next_round: Instant::now(),
            held_since: None,
            has_had_round: false,
            is_in_round: false,
            pace: Pace::default(),
            tasks: LocalSet::new(),
            runtime,
        }))
    }

    /// Follows the objects of a wait. Their news comes as [events](Self::next_event).
    pub(crate) fn wait_for(&self, request: WatchRequest) {
        let session = Rc::clone(&self.session);
        self.tasks.spawn_local(async move {
            if let Err(error) = awaited::follow(&session, &request).await {
                session.send(WorkloadEvent::Failed(error));
            }
        });
    }

    /// Has the monitor follow the objects of these targets, as they come and go.
    pub(crate) fn watch(&self, targets: Vec<(Target, Interest, Judge)>) {
        let session = Rc::clone(&self.session);
        let mut runs = Vec::new();
        for (target, interest, judge) in targets {
            let purpose = Purpose::Watch {
                target: target.clone(),
                interest,
                judge,
            };
            let feed = session.add_feed(purpose, target.type_.clone());
            runs.push(patient::run(Rc::clone(&session), feed, target));
        }
        self.tasks.spawn_local(async move {
            match session.discover().await {
                Ok(()) => runs.into_iter().for_each(|run| drop(spawn_local(run))),
                Err(error) => session.send(WorkloadEvent::Failed(error)),
            }
        });
    }

    /// Lets the feeds move for this long, or until there is news for the command.
    pub(crate) fn run_for(&self, time: Duration) {
        let time = match self.is_in_round {
            true => Duration::from_millis(1),
            false => time,
        };
        let news = async { timeout(time, self.session.on_news.notified()).await };
        let _ = self.runtime.block_on(self.tasks.run_until(news));
    }

    /// Lets the feeds move while the test holds, up to a time.
    pub(crate) fn run_while(&self, end: Instant, goes_on: impl Fn(&Self) -> bool) {
        while goes_on(self)
            && let Some(left) = end.checked_duration_since(Instant::now())
        {
            self.run_for(left);
        }
    }

    /// How long there is until the next round, or else until it is worth asking again.
    pub(crate) fn time_to_round(&self) -> Duration {
        let left = self.next_round.checked_duration_since(Instant::now());
        left.map_or(SHORTEST_PAUSE, |it| it.min(SHORTEST_PAUSE))
    }

    pub(crate) fn next_event(&self) -> Option<WorkloadEvent> {
        self.session.events.borrow_mut().pop_front()
    }

    pub(crate) fn has_events(&self) -> bool {
        !self.session.events.borrow().is_empty()
    }

    pub(crate) fn monitor(&self) -> RefMut<'_, Monitor> {
        self.session.monitor.borrow_mut()
    }

    fn feeds(&self) -> Ref<'_, Vec<Rc<Feed>>> {
        self.session.feeds.borrow()
    }

    /// Goes on with the diagnoses that are due, unless it is too soon or their evidence is on its way.
    pub(crate) fn round<E>(
        &mut self,
        console: &mut Console,
        visit: &mut dyn FnMut(Update, &Monitor, &mut Console) -> Result<(), E>,
    ) -> Result<Round, E> {
        if !self.is_in_round {
            if Instant::now() < self.next_round || self.is_held() {
                return Ok(Round::NotBegun);
            }
            if let Some(time) = self.time_of_evidence() {
                self.monitor().pass_time(time);
            }
            if self.start_round() {
                return Ok(Round::NotBegun);
            }
        }
        self.diagnose_until(Instant::now() + LONGEST_STRETCH, console, visit)
    }

    /// Tells whether that takes new Lists. If so, it should be started again when they are in.
    pub(crate) fn start_round(&mut self) -> bool {
        let listings = self.monitor().start_round(self.options.now());
        self.is_in_round = false;
        let _entered = self.tasks.enter();
        for listing in listings.iter().cloned() {
            patient::start_evidence(&self.session, listing);
        }
        !listings.is_empty()
    }

    /// Goes on with the round that was started, for at least one workload.
    pub(crate) fn diagnose_until<E>(
        &mut self,
        end: Instant,
        console: &mut Console,
        visit: &mut dyn FnMut(Update, &Monitor, &mut Console) -> Result<(), E>,
    ) -> Result<Round, E> {
        self.note_what_is_unseen();
        let is_late = self.is_gathering();
        let mut monitor = self.session.monitor.borrow_mut();
        self.is_in_round = false;
        let now = self.options.now();
        loop {
            let started = Instant::now();
            let Some(mut update) = monitor.next_update(now) else {
                break;
            };
            self.pace.note_update(started.elapsed());
            if let Update::Diagnosed(_, diagnosis) = &mut update {
                let diagnoses = std::slice::from_mut(diagnosis);
                if let Some(warning) = self.unseen.note_on(diagnoses, monitor.scope()) {
                    console.warn(&warning);
                }
                if is_late {
                    diagnosis.note_missing_evidence(Self::LATE);
                }
            }
            visit(update, &monitor, console)?;
            if Instant::now() >= end {
                self.is_in_round = true;
                return Ok(Round::UnderWay);
            }
        }
        self.next_round = Instant::now() + self.pace.end_round();
        self.has_had_round = true;
        self.held_since = self.held_since.filter(|_| self.is_listing());
        Ok(Round::Ended)
    }

    fn note_what_is_unseen(&mut self) {
        self.unseen.forget_failures();
        for feed in self.session.feeds.borrow().iter() {
            let (Some(listing), Some((error, cause))) = (feed.listing(), feed.lack()) else {
                continue;
            };
            let error = match cause {
                LossCause::Forbidden => FetchError::Forbidden(error),
                _ => FetchError::Failed(error),
            };
            self.unseen.add(listing.clone(), error);
            if feed.listed_at.get().is_some() {
                self.unseen.leave_untold(&listing.kind);
            }
        }
    }

    /// A workload that is diagnosed before its evidence is in would seem to have no cause.
    fn is_held(&mut self) -> bool {
        let is_recent = |time: Option<Instant>| time.is_some_and(|it| it.elapsed() < LATER_HOLD);
        // When a server comes back, its feeds do one after the other.
        let may_be_next = |feed: &Feed| {
            let recovery = self.session.last_recovery.get();
            let loss = feed.loss().filter(|_| feed.listed_at.get().is_some());
            loss.is_some_and(|it| Some(it.since) < recovery) && is_recent(recovery)
        };
        let is_awaited = |feed: &Rc<Feed>| is_on_its_way(feed) || may_be_next(feed);
        if !self.feeds().iter().any(is_awaited) {
            self.held_since = None;
            return false;
        }
        let limit = if self.has_had_round {
            LATER_HOLD
        } else {
            FIRST_HOLD
        };
        let held_since = self.held_since.get_or_insert_with(Instant::now);
        held_since.elapsed() < limit || is_recent(self.session.last_page.get())
    }

    /// Up to when the Pods are known, if anything is.
    fn time_of_evidence(&self) -> Option<SystemTime> {
        let feeds = self.feeds();
        let mut workloads = feeds.iter().filter(|it| it.listing().is_none());
        workloads.find(|it| it.is_working())?;
        let mut time = self.options.now();
        let is_of_pods = |feed: &Feed| feed.listing().is_some_and(|it| it.kind == "Pod");
        for feed in feeds.iter().filter(|it| is_of_pods(it)) {
            match *feed.currency.borrow() {
                Currency::Current => {}
                Currency::Polled(at) => {
                    time = time.min(self.options.now().checked_sub(at.elapsed())?);
                }
                _ if feed.listed_at.get().is_none() => {}
                _ => return None,
            }
        }
        Some(time)
    }

    /// Whether a List of evidence is under way.
    pub(crate) fn is_gathering(&self) -> bool {
        let is_of_evidence = |feed: &Rc<Feed>| feed.listing().is_some() && is_on_its_way(feed);
        self.feeds().iter().any(is_of_evidence)
    }

    /// Whether any List is.
    pub(crate) fn is_listing(&self) -> bool {
        self.feeds().iter().any(|it| is_on_its_way(it))
    }

    /// Whether the workloads that can be listed have been, and there are any such or none is lost.
    pub(crate) fn has_listed_workloads(&self) -> bool {
        let feeds = self.feeds();
        let workloads = || feeds.iter().filter(|it| it.listing().is_none());
        !workloads().any(|it| is_on_its_way(it))
            && (workloads().any(|it| it.is_working()) || self.outage().is_none())
    }

    /// Warns of the feeds that have been lost, and says when they are back.
    pub(crate) fn tell_troubles(&mut self, is_last: bool, console: &mut Console) {
        let feeds = self.session.feeds.borrow();
        self.troubles.tell(&feeds, is_last, console);
    }

    /// Why a change to the workloads may be going unseen.
    pub(crate) fn outage(&self) -> Option<Error> {
        let feeds = self.feeds();
        let mut workloads = feeds.iter().filter(|it| it.listing().is_none());
        workloads.find_map(|it| Some(it.loss()?.error))
    }

    /// The server's objection to the workloads that were asked for: to a type that was named, or to all.
    pub(crate) fn refusal(&self) -> Option<Error> {
        let feeds = self.feeds();
        let workloads = || feeds.iter().filter(|it| it.listing().is_none());
        let sees_any = workloads().any(|it| it.is_working());
        workloads().find_map(|feed| {
            let loss = feed.loss().filter(|_| feed.listed_at.get().is_none())?;
            let is_refusal = matches!(loss.cause, LossCause::Forbidden | LossCause::Refused);
            (is_refusal && (is_named(feed) || !sees_any)).then_some(loss.error)
        })
    }

    /// Whether each group and kind is current. One that the cluster lacks is here only if it was named.
    pub(crate) fn types(&self) -> BTreeMap<(String, String), bool> {
        let mut types = BTreeMap::new();
        let mut never_listed = Vec::new();
        for feed in self.feeds().iter() {
            if feed.listed_at.get().is_some() {
                let is_current = feed.is_working() && feed.lack().is_none();
                *types.entry(feed.group_and_kind()).or_insert(true) &= is_current;
            } else if is_named(feed) || feed.loss().is_some() {
                never_listed.push(feed.group_and_kind());
            }
        }
        // A role that grants one namespace's Events is no worse for refusing those of the Nodes.
        for type_ in never_listed {
            types.entry(type_).or_insert(false);
        }
        types
    }

    /// Has the workloads listed again. A lone watch that runs straight on from its List has just shown
    /// that it is current. Of several, any may be behind the others, or have died unnoticed.
    pub(crate) fn confirm_workloads(&self) {
        let feeds = self.feeds();
        let workloads: Vec<_> = feeds.iter().filter(|it| it.listing().is_none()).collect();
        match workloads[..] {
            [lone] if lone.is_working() && !lone.may_lag.get() => {
                self.session.on_news.notify_one();
            }
            _ => workloads.iter().for_each(|it| it.ask_to_list()),
        }
    }

    /// Has everything listed again whose last List began before this time.
    pub(crate) fn confirm_all(&self, since: Instant) {
        for feed in self.feeds().iter() {
            if feed.listed_at.get().is_some_and(|it| it < since) {
                feed.ask_to_list();
            }
        }
    }

    /// Whether the Lists that were asked for have come. One of evidence may have failed instead.
    pub(crate) fn is_confirmed(&self) -> bool {
        !self.feeds().iter().any(|it| it.owes_list.get())
    }

    /// Likewise, of the workloads alone.
    pub(crate) fn are_workloads_confirmed(&self) -> bool {
        let is_owed = |feed: &Rc<Feed>| feed.listing().is_none() && feed.owes_list.get();
        !self.feeds().iter().any(is_owed)
    }

    /// The diagnoses of these workloads on just the types that have been listed since this time.
    pub(crate) fn on_evidence_since(
        &self,
        since: Instant,
        workloads: &[ObjectId],
    ) -> Vec<Diagnosis> {
        let feeds = self.feeds();
        let is_old = |feed: &&Rc<Feed>| feed.listed_at.get().is_some_and(|it| it < since);
        let old: Vec<_> = feeds
            .iter()
            .filter(is_old)
            .map(|it| it.group_and_kind())
            .collect();
        let is_trusted =
            |group: &str, kind: &str| !old.iter().any(|it| it.0 == group && it.1 == kind);
        let now = self.options.now();
        self.monitor().diagnose_among(workloads, is_trusted, now)
    }

    pub(crate) fn read_log(&self, request: LogRequest) -> Lookup<Result<String, Error>> {
        self.look_up(async move |session| log::read(&session.connection, &request).await)
    }

    /// The answer is `None` if there is no telling.
    pub(crate) fn exists(&self, object: NamedObject) -> Lookup<Option<bool>> {
        self.look_up(async move |session| lookup::exists(session, &object).await)
    }

    fn look_up<T: 'static>(&self, ask: impl AsyncFnOnce(&Session) -> T + 'static) -> Lookup<T> {
        let (session, answer) = (Rc::clone(&self.session), Lookup::default());
        let slot = Rc::clone(&answer);
        self.tasks.spawn_local(async move {
            let _ = slot.set(ask(&session).await);
            session.on_news.notify_one();
        });
        answer
    }
}

fn is_on_its_way(feed: &Feed) -> bool {
    feed.is(|it| matches!(it, Currency::Starting | Currency::CatchingUp))
}

/// Whether the user named its type.
fn is_named(feed: &Feed) -> bool {
    matches!(&feed.purpose, Purpose::Watch { target, .. } if matches!(target.type_, ObjectType::Typed(_)))
}
