//! Follows a set of objects through dropped watches, expired resourceVersions and restarts.
//!
//! kube's `watcher` doesn't serve here. It buffers a page or an event of any length before the
//! limits could apply, and gives objects, not their bytes. When the request for a watch is itself
//! refused with 410, it asks for the same version for ever. And it is silent when a watch starts,
//! so the end of an outage could not be told.

use std::time::{Duration, Instant};

use jobcond::Error;
use jobcond::objects::{self, EventType};
use tokio::time::{sleep, timeout};

use super::events::EventLines;
use super::fault::RequestFault;
use super::feed::{Currency, Feed, Loss, LossCause, Purpose};
use super::list::{ListStep, check_has_name};
use super::listing;
use super::members::Members;
use super::outage::{LONGEST_OUTAGE, Outage, Outlook};
use super::session::Session;
use crate::cluster::workloads::{Absence, WatchOptions};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Between two Lists that stand in for a watch, and between tries at what may be sat out but keeps failing.
const POLLING_PAUSE: Duration = Duration::from_secs(5);
/// For a type that the role has never granted.
const PAUSE_IF_NEVER_GRANTED: Duration = Duration::from_secs(30);

/// An answer of 200 proves nothing, as an error may follow. A watch that lasts this long works.
const TIME_TO_PROVE: Duration = Duration::from_secs(5);
/// A watch that closes sooner than this, with no event, has not worked.
const SHORTEST_WATCH: Duration = Duration::from_secs(1);

pub(super) struct Follower<'a> {
    members: Members<'a>,
    /// Where the next watch starts; `None` if that takes a new list.
    version: Option<String>,
    /// Until a watch has been granted, a refusal is a lack of permission and not an outage.
    has_watched: bool,
    /// Whether the version has expired since a watch last worked.
    has_expired: bool,
    /// Whether the server has been away since the last list.
    has_been_away: bool,
    outage: Option<Outage>,
    /// The watches that have been opened since the last list.
    watches: u32,
}

/// What a follower does after one watch.
enum Next {
    Watch,
    /// It may watch the objects only by namespace or by name.
    Split,
    /// The server no longer has the type, at least in this version.
    Stop,
}

impl<'a> Follower<'a> {
    /// `version` is that of the List that gave the members, if there has been one.
    pub(super) fn new(members: Members<'a>, version: Option<String>) -> Self {
        Self {
            members,
            version,
            has_watched: false,
            has_expired: false,
            has_been_away: false,
            outage: None,
            watches: 0,
        }
    }

    /// Starts one watch after another. A wait's follower returns only to give up, and any other
    /// only if its type is gone.
    pub(super) async fn run(mut self) -> Result<(), Error> {
        let (session, feed) = (self.members.session, self.members.feed.clone());
        let mut pause = SHORTEST_PAUSE;
        loop {
            let next = tokio::select! {
                biased;
                () = feed.on_asked.notified() => None,
                () = room_for_the_rest(session, &feed) => None,
                next = self.watch_and_pause(&mut pause) => Some(next?),
            };
            match next {
                None => self.version = None,
                Some(Next::Watch) => {}
                Some(Next::Split) => {
                    let parts = self.split().into_iter().map(Self::run);
                    let all = futures::future::try_join_all(parts);
                    return Box::pin(all).await.map(drop);
                }
                Some(Next::Stop) => return Ok(()),
            }
        }
    }

    /// Nothing is lost if it is cancelled.
    async fn watch_and_pause(&mut self, pause: &mut Duration) -> Result<Next, Error> {
        let started = Instant::now();
        let mut asked_pause = Duration::ZERO;
        let waits = self.members.feed.wait_options();
        let is_shared = self.members.query.is_shared();
        match self.watch().await {
            Ok(()) => {}
            Err(fault) if fault.is_forbidden() && is_shared && !self.has_watched => {
                return Ok(Next::Split);
            }
            // With no version, it is the List that was refused.
            Err(fault) if fault.is_forbidden() && waits.is_none() && self.version.is_some() => {
                self.version = None;
                self.outage = None;
                let listed_at = self.members.feed.listed_at.get();
                if let Some(listed_at) = listed_at.filter(|&it| it >= started) {
                    self.set_currency(Currency::Polled(listed_at));
                    asked_pause = POLLING_PAUSE;
                }
            }
            Err(fault)
                if fault.is_not_found() && waits.is_none_or(|it| it.absence == Absence::Gone) =>
            {
                if self.is_type_gone(fault) && waits.is_none() {
                    return Ok(Next::Stop);
                }
            }
            Err(fault) => asked_pause = self.on_fault(fault)?,
        }
        if started.elapsed() > LONGEST_PAUSE {
            *pause = SHORTEST_PAUSE;
        }
        sleep(asked_pause.max(*pause)).await;
        *pause = (*pause * 2).min(LONGEST_PAUSE);
        Ok(Next::Watch)
    }

    /// A type's objects go before it does. If that wasn't seen, the server may only be restarting,
    /// so its word is taken once it has lasted.
    fn is_type_gone(&mut self, fault: RequestFault) -> bool {
        self.version = None;
        let (_, outlook) = self.note_fault(fault, true);
        if !self.members.is_empty() && outlook != Outlook::RefusedForGood {
            return false;
        }
        self.members.start_list();
        self.members.end_list();
        if self.members.feed.wait_options().is_some() {
            self.end_outage();
        }
        self.answer();
        true
    }

    /// For a user who may watch the objects by namespace or by name, but not their whole type.
    fn split(mut self) -> Vec<Self> {
        let (session, whole) = (self.members.session, self.members.feed.clone());
        let mut followers = Vec::new();
        for query in self.members.query.split() {
            let purpose = Purpose::Wait(whole.wait_options().unwrap_or_default());
            let feed = session.add_feed(purpose, whole.type_.borrow().clone());
            feed.currency.replace(Currency::Current);
            feed.listed_at.set(whole.listed_at.get());
            feed.owes_list.set(whole.owes_list.get());
            let members = self.members.split_off(query, feed);
            followers.push(Self::new(members, self.version.clone()));
        }
        session.remove_feed(&whole);
        followers
    }

    /// Notes a fault, and gives the pause that it calls for. A wait may give up.
    fn on_fault(&mut self, fault: RequestFault) -> Result<Duration, Error> {
        let feed = self.members.feed.clone();
        let asked_pause = fault.retry_after().unwrap_or_default();
        let is_refusal = match fault {
            RequestFault::Fatal(error) if feed.wait_options().is_some() => return Err(error),
            // The version is too old. That is no outage, unless it happens to a new one too.
            RequestFault::Status { code: 410, .. } => {
                self.version = None;
                if !std::mem::replace(&mut self.has_expired, true) {
                    self.note_catching_up();
                    return Ok(Duration::ZERO);
                }
                false
            }
            // The server hasn't reached the version, or an event may have been lost.
            RequestFault::Status { code: 504, .. }
            | RequestFault::Garbled(_)
            | RequestFault::Fatal(_) => {
                self.version = None;
                false
            }
            RequestFault::Status { .. } => !fault.is_busy(),
            RequestFault::NoCredentials(_) => true,
            RequestFault::Unreachable(_) | RequestFault::Dropped(_) => false,
        };
        let is_first = is_refusal && !self.has_watched && self.outage.is_none();
        let is_forbidden = fault.is_forbidden();
        let (error, outlook) = self.note_fault(fault, is_refusal);
        if let Some(options) = feed.wait_options() {
            let outlook = if is_first {
                Outlook::RefusedForGood
            } else {
                outlook
            };
            self.give_up_if_due(error, is_forbidden, outlook, options)?;
            return Ok(asked_pause);
        }
        self.answer();
        // A List that works ends the loss, but not the outage.
        let is_lasting = (self.outage.as_ref()).is_some_and(|it| it.age() > POLLING_PAUSE);
        let is_reachable = |it: Loss| it.cause != LossCause::Unreachable;
        let own_pause = match feed.listed_at.get() {
            None if is_forbidden => PAUSE_IF_NEVER_GRANTED,
            _ if is_lasting && feed.loss().is_some_and(is_reachable) => POLLING_PAUSE,
            _ => Duration::ZERO,
        };
        Ok(asked_pause.max(own_pause))
    }

    fn give_up_if_due(
        &self,
        error: Error,
        is_forbidden: bool,
        outlook: Outlook,
        options: WatchOptions,
    ) -> Result<(), Error> {
        match outlook {
            Outlook::RefusedForGood if is_forbidden && options.is_release => {
                let skip = self.members.query.resource.skip_option();
                Err(listing::with_way_past_refusal(error, [skip]))
            }
            Outlook::RefusedForGood => Err(error),
            Outlook::TooLong if !options.is_patient => {
                let context = format!("gave up after {} s", LONGEST_OUTAGE.as_secs());
                Err(error.with_context(&context))
            }
            Outlook::TooLong | Outlook::MayPass => Ok(()),
        }
    }

    fn note_fault(&mut self, fault: RequestFault, is_refusal: bool) -> (Error, Outlook) {
        let cause = match fault {
            RequestFault::Unreachable(_) | RequestFault::Dropped(_) => LossCause::Unreachable,
            _ if fault.is_forbidden() => LossCause::Forbidden,
            _ if is_refusal && !fault.is_not_found() => LossCause::Refused,
            _ => LossCause::Other,
        };
        self.has_been_away |= cause == LossCause::Unreachable;
        let Members { session, feed, .. } = &self.members;
        let error = session.connection.explain(fault);
        session.note_loss(feed, error.clone(), cause);
        let now = Instant::now();
        let outage = self.outage.get_or_insert(Outage::start(now));
        (error, outage.add_fault(is_refusal, now))
    }

    fn set_currency(&self, currency: Currency) {
        let Members { session, feed, .. } = &self.members;
        session.set_currency(feed, currency);
    }

    fn note_catching_up(&self) {
        if self.members.feed.is(|it| matches!(it, Currency::Current)) {
            self.set_currency(Currency::CatchingUp);
        }
    }

    fn end_outage(&mut self) {
        self.outage = None;
        self.has_expired = false;
        self.set_currency(Currency::Current);
    }

    /// Says that the List that was asked for has come, or can't be had.
    fn answer(&self) {
        if self.members.feed.owes_list.replace(false) {
            self.members.session.on_news.notify_one();
        }
    }

    /// Makes up for the events that were missed.
    async fn catch_up(&mut self) -> Result<(), RequestFault> {
        let started = Instant::now();
        self.note_catching_up();
        let (query, members) = (self.members.query.clone(), &mut self.members);
        members.start_list();
        let mut on_step = |step: ListStep<'_>| {
            match step {
                ListStep::Object(object) => members.update(object),
                ListStep::NextPage => members.session.last_page.set(Some(Instant::now())),
                ListStep::StartOver => members.start_list(),
            }
            Ok(())
        };
        self.version = Some(query.list(&mut on_step).await?);
        self.members.end_list();
        (self.watches, self.has_been_away) = (0, false);
        let feed = &self.members.feed;
        feed.may_lag.set(false);
        let is_first = feed.listed_at.replace(Some(started)).is_none();
        if is_first && matches!(feed.purpose, Purpose::Watch { .. }) {
            self.members.warn_of_absent();
        }
        // A wait that has lost contact has it back only when its watch works too.
        if feed.wait_options().is_none() || feed.owes_list.get() || feed.loss().is_none() {
            self.set_currency(Currency::Current);
        }
        self.answer();
        Ok(())
    }

    /// Runs one watch to its end.
    async fn watch(&mut self) -> Result<(), RequestFault> {
        let (session, feed) = (self.members.session, self.members.feed.clone());
        let turn = session.turn(&feed).await;
        if self.version.is_none() {
            self.catch_up().await?;
        }
        let connection = &session.connection;
        let version = self.version.as_deref().unwrap_or_default();
        let request = self.members.query.watch_request(version, turn.seconds);
        // A round of diagnoses may hold the thread for long before the answer is read.
        let opened = Instant::now();
        let mut lines =
            EventLines::new(connection, connection.stream(request).await?, turn.seconds);
        self.has_watched = true;
        self.watches = self.watches.saturating_add(1);

        // Only a wait gives up on a server whose every watch ends in an error.
        let time_to_prove = match feed.wait_options() {
            Some(_) => TIME_TO_PROVE,
            None => SHORTEST_WATCH,
        };
        // The watch replays what was missed. But a server that was restored from a backup says nothing
        // until its versions have caught up, so a feed that may run for months lists again as well.
        let must_list = self.has_been_away && feed.wait_options().is_none();
        let has_events = match timeout(time_to_prove, self.read_events(&mut lines)).await {
            Ok(ended) => ended?,
            Err(_) if must_list => true,
            Err(_) => {
                self.end_outage();
                self.read_events(&mut lines).await?
            }
        };
        if !has_events && opened.elapsed() < SHORTEST_WATCH {
            let cause = "the watch was closed as soon as it was opened";
            return Err(RequestFault::Dropped(cause.to_owned()));
        }
        self.end_outage();
        if must_list {
            self.version = None;
            self.note_catching_up();
        }
        Ok(())
    }

    /// Tells whether there was any.
    async fn read_events(&mut self, lines: &mut EventLines<'_>) -> Result<bool, RequestFault> {
        let mut has_events = false;
        while let Some(text) = lines.next().await? {
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &text) {
                let line = &text[std::mem::replace(&mut start, end + 1)..end];
                if !line.trim_ascii().is_empty() {
                    self.on_event(line)?;
                    has_events = true;
                }
            }
        }
        Ok(has_events)
    }

    fn on_event(&mut self, line: &[u8]) -> Result<(), RequestFault> {
        let query = &self.members.query;
        let resource = query.resource;
        let object = objects::open(&query.connection.parse(line)?)
            .event()
            .ok_or_else(|| RequestFault::Garbled("it is not a watch event".to_owned()))?
            .with_default_type(&resource.api_version, &resource.kind);
        self.members.feed.may_lag.set(self.watches > 1);
        match object.event_type() {
            Some(EventType::Error) => {
                self.version = None;
                return Err(RequestFault::of_error_event(object.document()));
            }
            Some(EventType::Bookmark) => {}
            Some(EventType::Deleted) => {
                check_has_name(&object)?;
                self.members.delete(&object);
            }
            // Added or modified.
            _ => {
                check_has_name(&object)?;
                self.set_currency(Currency::Current);
                self.members.update(&object);
            }
        }
        self.version = object.resource_version().map(String::from);
        Ok(())
    }
}

/// Returns when the objects that the feed had no room for may fit. Only a List brings them again.
async fn room_for_the_rest(session: &Session, feed: &Feed) {
    loop {
        sleep(POLLING_PAUSE).await;
        let has_made_room = session.last_release.get() > feed.listed_at.get();
        if has_made_room && feed.overflow.borrow().is_some() && feed.is_working() {
            return;
        }
    }
}
