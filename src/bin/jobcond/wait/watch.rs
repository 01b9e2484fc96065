//! Waits on objects in a cluster.

use std::sync::mpsc::{Receiver, RecvTimeoutError};

use super::progress::Progress;
use super::tracker::TICK;
use super::{Deadline, End, Tracker};
use crate::cli::Console;
use crate::cli::cluster::{self, Update};
use crate::cli::input::{Object, Place};
use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};

pub(super) fn follow(
    updates: &Receiver<Update>,
    tracker: &mut Tracker,
    deadline: Deadline,
    console: &mut Console,
) -> Result<End> {
    let (mut is_listed, mut progress, mut outage) = (false, Progress::default(), Outage::default());
    tracker.start_batch(false);
    loop {
        if is_listed {
            tracker.start_batch(false);
        }
        match updates.recv_timeout(TICK) {
            Ok(Update::Seen(json)) => tracker.observe(&object(&json, false), "", console)?,
            Ok(Update::Gone { json, had_selector }) => {
                let fate = if had_selector {
                    "was deleted, or lost the labels,"
                } else {
                    "was deleted"
                };
                tracker.observe(&object(&json, true), fate, console)?;
            }
            Ok(Update::Listed) => is_listed = true,
            Ok(Update::Lost(why)) => outage.begin(why, console),
            Ok(Update::Restored) => outage.end(console),
            Ok(Update::Failed(error)) => return Err(error),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new(
                    ErrorKind::Document,
                    "the watch ended unexpectedly",
                ));
            }
        }
        let timed_out = deadline.passed(is_listed);
        if is_listed {
            tracker.tick(console)?;
            if tracker.is_decided() {
                return Ok(End::Decided);
            }
            progress.show(tracker, console);
        }
        if let Some(why) = timed_out {
            return Ok(End::Undecided(match outage.watches {
                _ if !is_listed => format!("{why}, before the API server had answered"),
                0 => why,
                _ => format!("{why}, out of contact ({})", outage.why),
            }));
        }
    }
}

fn object(json: &[u8], is_deleted: bool) -> Object<'_> {
    Object {
        is_deleted,
        ..Object::new(Document::known_valid(json), Place::named(cluster::SOURCE))
    }
}

/// Each named object has its own watch, but an outage is told once.
#[derive(Default)]
struct Outage {
    watches: usize,
    why: String,
}

impl Outage {
    fn begin(&mut self, why: String, console: &mut Console) {
        if self.watches == 0 {
            console.warn(&format!("{why}; trying again"));
        }
        *self = Self {
            watches: self.watches + 1,
            why,
        };
    }

    fn end(&mut self, console: &mut Console) {
        self.watches = self.watches.saturating_sub(1);
        if self.watches == 0 {
            console.aside("the watch is working again");
        }
    }
}
