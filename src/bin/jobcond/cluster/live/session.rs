//! What the watches of one wait share.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::cluster::workloads::{WatchOptions, WorkloadEvent};

/// Each open watch takes a file descriptor, of which a process may have as few as 256.
const MOST_OPEN_WATCHES: usize = 100;

/// The server is asked to end each watch after this long, so that a dead connection shows.
const WATCH_SECONDS: u32 = 30;
/// The same, when other watches are waiting for their turn.
const CROWDED_WATCH_SECONDS: u32 = 2;

/// A busy namespace must not fill the log.
const MOST_LATECOMERS_NAMED: usize = 5;

pub(super) struct Session<'a> {
    send: &'a dyn Fn(WorkloadEvent),
    pub(super) options: WatchOptions,
    /// Whether objects that may be listed but not watched are listed again and again.
    pub(super) polls_if_refused: bool,
    turns: Semaphore,
    followers: Cell<usize>,
    /// Those that have been warned of.
    latecomers: RefCell<HashSet<String>>,
}

/// The right to have a watch open.
pub(super) struct Turn<'a> {
    _permit: Option<SemaphorePermit<'a>>,
    pub(super) seconds: u32,
}

impl<'a> Session<'a> {
    pub(super) fn new(send: &'a dyn Fn(WorkloadEvent), options: WatchOptions) -> Self {
        Self {
            send,
            options,
            polls_if_refused: false,
            turns: Semaphore::new(MOST_OPEN_WATCHES),
            followers: Cell::new(0),
            latecomers: RefCell::default(),
        }
    }

    pub(super) fn send(&self, event: WorkloadEvent) {
        (self.send)(event);
    }

    /// Says, once, that an object which is not waited for has come to be among those selected.
    pub(super) fn warn_of_latecomer(&self, object: String) {
        let mut latecomers = self.latecomers.borrow_mut();
        if latecomers.len() >= MOST_LATECOMERS_NAMED || !latecomers.insert(object.clone()) {
            return;
        }
        let mut warning =
            format!("{object} appeared after the start, and is not waited for without `--create`");
        if latecomers.len() == MOST_LATECOMERS_NAMED {
            warning += "; no more of these will be named";
        }
        self.send(WorkloadEvent::Warning(warning));
    }

    /// Notes that this many more will be asking for turns.
    pub(super) fn add_followers(&self, count: usize) {
        self.followers.set(self.followers.get() + count);
    }

    /// Turns come in the order in which they are asked for.
    pub(super) async fn turn(&self) -> Turn<'_> {
        // It fails only if the semaphore is closed, which it never is.
        let permit = self.turns.acquire().await.ok();
        let seconds = if self.followers.get() > MOST_OPEN_WATCHES {
            CROWDED_WATCH_SECONDS
        } else {
            WATCH_SECONDS
        };
        Turn {
            _permit: permit,
            seconds,
        }
    }
}
