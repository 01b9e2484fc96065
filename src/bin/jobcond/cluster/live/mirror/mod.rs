//! A mirror of the part of a cluster that a command follows.
//!
//! ```text
//! API server ─→ a Feed for each List and its watch ─→ Monitor ─→ rounds of updates ─→ wait, watch
//!                         ▲                              │
//!                         └──── the evidence it needs ───┘
//! ```
//!
//! All of it runs on the command's thread. The feeds move only inside [`Mirror::run_for`].

mod currency;
mod pace;
mod troubles;

use std::cell::{Ref, RefMut};
use std::ops::ControlFlow;
use std::pin::pin;
use std::rc::Rc;
use std::time::{Duration, Instant};

use jobcond::diagnosis::{Interest, Judge, Monitor, Update};
use jobcond::{Error, Options};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::timeout;

use super::connection::Connection;
use super::feed::{Feed, LossCause, Purpose};
use super::lookup::{self, Lookup, NamedObject};
use super::runtime::Runtime;
use super::session::Session;
use super::{awaited, log, patient};
use crate::cluster::args::ClusterArgs;
use crate::cluster::fetched::FetchError;
use crate::cluster::log_request::LogRequest;
use crate::cluster::target::Target;
use crate::cluster::workloads::{WatchRequest, WorkloadEvent};
use crate::output::Console;
use crate::why::unseen::Unseen;
use currency::is_on_its_way;
use pace::{Pace, SHORTEST_PAUSE};
use troubles::Troubles;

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
    Unfinished,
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
                return Ok(Round::Unfinished);
            }
            if let Some(time) = self.time_of_evidence() {
                self.monitor().pass_time(time);
            }
            if self.start_round() {
                return Ok(Round::Unfinished);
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
                return Ok(Round::Unfinished);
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
