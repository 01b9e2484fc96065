//! What the watches of one wait share.

use std::cell::Cell;
use std::sync::mpsc::SyncSender;

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::cluster::update::Update;

/// Each open watch takes a file descriptor, of which a process may have as few as 256.
const MOST_OPEN_WATCHES: usize = 100;

/// The server is asked to end each watch after this long, so that a dead connection shows.
const WATCH_SECONDS: u32 = 30;
/// The same, when other watches are waiting for their turn.
const CROWDED_WATCH_SECONDS: u32 = 2;

pub(super) struct Session {
    sender: SyncSender<Update>,
    /// Whether an outage of any length is sat out.
    pub(super) is_patient: bool,
    turns: Semaphore,
    followers: Cell<usize>,
}

/// The right to have a watch open.
pub(super) struct Turn<'a> {
    _permit: Option<SemaphorePermit<'a>>,
    pub(super) seconds: u32,
}

impl Session {
    pub(super) fn new(sender: SyncSender<Update>, is_patient: bool) -> Self {
        Self {
            sender,
            is_patient,
            turns: Semaphore::new(MOST_OPEN_WATCHES),
            followers: Cell::new(0),
        }
    }

    pub(super) fn send(&self, update: Update) {
        // Nobody listens once the wait is over, and then the process is about to end.
        let _ = self.sender.send(update);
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
