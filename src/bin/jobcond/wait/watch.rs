//! Waits on objects in a cluster.

use std::sync::mpsc::{Receiver, RecvTimeoutError};

use jobcond::objects::{EventType, Object};
use jobcond::unstable::input::already_checked;
use jobcond::{Error, ErrorKind, State};

use super::deadline::Deadline;
use super::progress::Spinner;
use super::waiting::{TICK, WaitEnd, Waiting};
use crate::cluster::{self, Update};
use crate::input::{Place, PlacedObject};
use crate::output::Console;

pub(super) fn follow(
    updates: &Receiver<Update>,
    waiting: &mut Waiting,
    deadline: Deadline,
    console: &mut Console,
) -> Result<WaitEnd, Error> {
    let mut is_listed = false;
    let mut spinner = Spinner::default();
    let mut lost = LostWatches::default();
    loop {
        waiting.start_document(false);
        match updates.recv_timeout(TICK) {
            Ok(Update::Seen(json)) => {
                waiting.observe(&object(&json, EventType::Modified), "", console)?;
            }
            Ok(Update::Gone { json, had_selector }) => {
                let deletion = if had_selector {
                    "was deleted, or lost the labels,"
                } else {
                    "was deleted"
                };
                waiting.observe(&object(&json, EventType::Deleted), deletion, console)?;
            }
            Ok(Update::Listed) => is_listed = true,
            Ok(Update::Lost(why)) => lost.add(why, console),
            Ok(Update::Restored) => lost.remove(console),
            Ok(Update::Failed(error)) => return Err(error),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let message = "the watch ended unexpectedly";
                return Err(Error::new(ErrorKind::Cluster, message));
            }
        }
        let timed_out = deadline.passed(is_listed);
        if is_listed {
            waiting.tick()?;
            if waiting.tracker().state() != State::Running {
                return Ok(WaitEnd::Decided);
            }
            spinner.show(waiting, console);
        }
        if let Some(mut why) = timed_out {
            if !is_listed {
                why += ", before the API server had answered";
            } else if lost.count > 0 {
                why += &format!(", out of contact ({})", lost.last_cause);
            }
            return Ok(WaitEnd::Undecided(why));
        }
    }
}

fn object(json: &[u8], event_type: EventType) -> PlacedObject<'_> {
    let object = Object::new(already_checked(json)).with_event_type(event_type);
    PlacedObject::new(object, Place::named(cluster::SOURCE))
}

/// Each named object has its own watch, but an outage is told once.
#[derive(Default)]
struct LostWatches {
    count: usize,
    last_cause: String,
}

impl LostWatches {
    fn add(&mut self, cause: String, console: &mut Console) {
        if self.count == 0 {
            console.warn(&format!("{cause}; trying again"));
        }
        self.count += 1;
        self.last_cause = cause;
    }

    fn remove(&mut self, console: &mut Console) {
        self.count = self.count.saturating_sub(1);
        if self.count == 0 {
            console.aside("the watch is working again");
        }
    }
}
