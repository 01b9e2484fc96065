//! What the feeds of one mirror share.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::discriminant;
use std::rc::Rc;
use std::time::Instant;

use jobcond::Error;
use jobcond::diagnosis::Monitor;
use tokio::sync::{Mutex, Notify, Semaphore, SemaphorePermit};

use super::connection::Connection;
use super::discovery::Discovery;
use super::feed::{Currency, Feed, Loss, LossCause, Purpose};
use crate::cluster::target::ObjectType;
use crate::cluster::workloads::WorkloadEvent;

/// Each open watch takes a file descriptor, of which a process may have as few as 256.
const MOST_OPEN_WATCHES: usize = 100;

/// The server is asked to end each watch after this long, so that a dead connection shows.
const WATCH_SECONDS: u32 = 30;
/// The same, when other watches are waiting for their turn.
const CROWDED_WATCH_SECONDS: u32 = 2;

pub(super) struct Session {
    pub(super) connection: Connection,
    pub(super) discovery: Mutex<Discovery>,
    /// When that was last asked for as a whole.
    pub(super) discovered_at: Cell<Option<Instant>>,
    pub(super) monitor: RefCell<Monitor>,
    pub(super) feeds: RefCell<Vec<Rc<Feed>>>,
    pub(super) events: RefCell<VecDeque<WorkloadEvent>>,
    /// Hands the thread back to the command.
    pub(super) on_news: Notify,
    /// When a List last turned out to have another page.
    pub(super) last_page: Cell<Option<Instant>>,
    /// When a feed that was lost last worked again.
    pub(super) last_recovery: Cell<Option<Instant>>,
    /// When a feed last let go of an object, which may have made room for another.
    pub(super) last_release: Cell<Option<Instant>>,
    turns: Semaphore,
}

/// The right to have a watch open.
pub(super) struct Turn<'a> {
    _permit: Option<SemaphorePermit<'a>>,
    pub(super) seconds: u32,
}

impl Session {
    pub(super) fn new(connection: Connection, monitor: Monitor) -> Self {
        Self {
            connection,
            discovery: Mutex::default(),
            discovered_at: Cell::new(None),
            monitor: monitor.into(),
            feeds: RefCell::default(),
            events: RefCell::default(),
            on_news: Notify::new(),
            last_page: Cell::new(None),
            last_recovery: Cell::new(None),
            last_release: Cell::new(None),
            turns: Semaphore::new(MOST_OPEN_WATCHES),
        }
    }

    /// Asks the server for its types, for the first time. A fault at this point is likely a mistake.
    pub(super) async fn discover(&self) -> Result<(), Error> {
        let mut discovery = self.discovery.lock().await;
        *discovery = Discovery::start(&self.connection).await?;
        self.discovered_at.set(Some(Instant::now()));
        Ok(())
    }

    pub(super) fn send(&self, event: WorkloadEvent) {
        self.events.borrow_mut().push_back(event);
        self.on_news.notify_one();
    }

    pub(super) fn add_feed(&self, purpose: Purpose, type_: ObjectType) -> Rc<Feed> {
        let feed = Rc::new(Feed::new(purpose, type_));
        self.feeds.borrow_mut().push(Rc::clone(&feed));
        feed
    }

    pub(super) fn remove_feed(&self, feed: &Rc<Feed>) {
        self.feeds.borrow_mut().retain(|it| !Rc::ptr_eq(it, feed));
        self.on_news.notify_one();
    }

    pub(super) fn set_currency(&self, feed: &Feed, currency: Currency) {
        let is_same = discriminant(&currency) == discriminant(&*feed.currency.borrow());
        let earlier = feed.currency.replace(currency);
        if matches!(earlier, Currency::Lost(_)) && feed.is_working() {
            self.last_recovery.set(Some(Instant::now()));
        }
        if !is_same {
            self.on_news.notify_one();
        }
    }

    pub(super) fn note_loss(&self, feed: &Feed, error: Error, cause: LossCause) {
        let since = feed.loss().map_or_else(Instant::now, |it| it.since);
        let loss = Loss {
            error,
            cause,
            since,
        };
        self.set_currency(feed, Currency::Lost(loss));
    }

    /// Turns come in the order in which they are asked for. The feeds of evidence are few, and need none.
    pub(super) async fn turn(&self, feed: &Feed) -> Turn<'_> {
        let takes_turns = feed.has_workloads();
        let permit = match takes_turns {
            // It fails only if the semaphore is closed, which it never is.
            true => self.turns.acquire().await.ok(),
            false => None,
        };
        let seconds = match takes_turns && self.is_crowded() {
            true => CROWDED_WATCH_SECONDS,
            false => WATCH_SECONDS,
        };
        Turn {
            _permit: permit,
            seconds,
        }
    }

    /// A feed whose type the cluster lacks takes no turn.
    fn is_crowded(&self) -> bool {
        let feeds = self.feeds.borrow();
        let takes_turns =
            |it: &&Rc<Feed>| it.has_workloads() && !it.is(|it| matches!(it, Currency::Absent));
        feeds
            .iter()
            .filter(takes_turns)
            .nth(MOST_OPEN_WATCHES)
            .is_some()
    }
}
