//! Waits on objects in a cluster.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use jobcond::objects::{EventType, Object};
use jobcond::{Document, Error, ErrorKind};

use super::causes::CauseReporter;
use super::progress::{self, Spinner};
use super::waiting::{TICK, WaitEnd, Waiting};
use crate::cluster::{self, WorkloadEvent};
use crate::input::{Place, PlacedObject};
use crate::output::Console;

/// A watch that comes and goes is warned of at most this often.
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

pub(super) fn follow(
    events: &Receiver<WorkloadEvent>,
    waiting: &mut Waiting,
    reporter: &mut CauseReporter,
    console: &mut Console,
) -> Result<WaitEnd, Error> {
    let mut is_listed = false;
    let mut spinner = Spinner::default();
    let mut lost = LostWatches::default();
    loop {
        if let Some(end) = waiting.signals.caught() {
            return Ok(end);
        }
        waiting.start_document(false);
        match events.recv_timeout(TICK) {
            Ok(WorkloadEvent::Seen(json)) => {
                reporter.observe(&json);
                waiting.observe(object(&json, EventType::Modified), "", console)?;
            }
            Ok(WorkloadEvent::Gone { json, fate }) => {
                reporter.observe(&json);
                waiting.observe(object(&json, EventType::Deleted), fate, console)?;
            }
            Ok(WorkloadEvent::Expected(object)) => waiting.expected.push(object),
            Ok(WorkloadEvent::Arrived(object)) => waiting.stop_expecting(&object),
            Ok(WorkloadEvent::Listed) => {
                is_listed = true;
                reporter.all_are_seen();
                // A slip in a name would otherwise show only at the timeout.
                if !waiting.is_decided() && !waiting.deadline.is_one_look() {
                    progress::tell_of_absent(waiting, console);
                }
            }
            Ok(WorkloadEvent::Lost(why)) => lost.add(why),
            Ok(WorkloadEvent::Restored) => lost.remove(console),
            Ok(WorkloadEvent::Warning(warning)) => console.warn(&warning),
            Ok(WorkloadEvent::Failed(error)) => return Err(error),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let message = "the watch ended unexpectedly";
                return Err(Error::new(ErrorKind::Cluster, message));
            }
        }
        lost.warn_if_due(console);
        let timed_out = waiting.deadline.passed(is_listed);
        if is_listed {
            waiting.tick()?;
            if waiting.is_decided() {
                return Ok(WaitEnd::Decided);
            }
            // Out of contact, a workload may have finished unseen.
            if lost.count == 0
                && let Some(end) = reporter.tick(waiting, console)
            {
                return Ok(end);
            }
            spinner.show(waiting, console);
        }
        if let Some(mut why) = timed_out {
            if !is_listed {
                why += ", before the API server had answered";
                return Ok(WaitEnd::Undecided(why));
            }
            if lost.count > 0 {
                why += &format!(", out of contact ({})", lost.last_cause);
            }
            if waiting.tracker.is_empty() && waiting.expected.is_empty() {
                why += ", before any object matched";
            }
            return Ok(WaitEnd::Undecided(why));
        }
    }
}

fn object(json: &[u8], event_type: EventType) -> PlacedObject<'_> {
    let object = Object::new(Document::trusted(json)).with_event_type(event_type);
    PlacedObject::new(object, Place::named(cluster::SOURCE))
}

/// There may be many watches, but an outage is told once.
#[derive(Default)]
struct LostWatches {
    count: usize,
    last_cause: String,
    /// Whether the present outage has been told.
    is_told: bool,
    last_warning: Option<Instant>,
}

impl LostWatches {
    fn add(&mut self, cause: String) {
        self.count += 1;
        self.last_cause = cause;
    }

    fn remove(&mut self, console: &mut Console) {
        self.count = self.count.saturating_sub(1);
        if self.count == 0 && std::mem::take(&mut self.is_told) {
            console.aside("the watch is working again");
        }
    }

    fn warn_if_due(&mut self, console: &mut Console) {
        let is_too_soon = self
            .last_warning
            .is_some_and(|at| at.elapsed() < WARNING_INTERVAL);
        if self.count > 0 && !self.is_told && !is_too_soon {
            console.warn(&format!("{}; trying again", self.last_cause));
            self.is_told = true;
            self.last_warning = Some(Instant::now());
        }
    }
}
