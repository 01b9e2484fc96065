//! The objects that are being waited for, and when the wait is over.

use std::time::{Duration, Instant};

use jobcond::track::Tracker;
use jobcond::unstable::input::{self, Sighting};
use jobcond::{Error, ErrorKind, State};

use crate::input::PlacedObject;
use crate::judge::Judge;
use crate::output::Console;

/// How often the conditions that use the clock are tested again, and progress is drawn.
pub(super) const TICK: Duration = Duration::from_millis(100);

/// Why a wait ended, when it didn't stop at an error.
pub(super) enum WaitEnd {
    Decided,
    /// With what happened instead, such as "timed out after 10m".
    Undecided(String),
}

/// Objects come in batches: a document of a stream, or a cluster's first answer.
pub(super) struct Waiting {
    judge: Judge,
    tracker: Tracker,
    last_tick: Instant,
}

impl Waiting {
    pub(super) fn new(judge: Judge) -> Self {
        Self {
            judge,
            tracker: Tracker::new(),
            last_tick: Instant::now(),
        }
    }

    pub(super) fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// Whether some batch held several objects, so that one success isn't enough.
    pub(super) fn awaits_all(&self) -> bool {
        input::has_seen_several_at_once(&self.tracker)
    }

    pub(super) fn is_decided(&self) -> bool {
        self.tracker.state() != State::Running
            || (!self.awaits_all() && self.tracker.count(State::Succeeded) > 0)
    }

    pub(super) fn start_batch(&mut self, is_provisional: bool) {
        input::start_batch(&mut self.tracker, is_provisional);
    }

    /// Takes in an object. `deletion` says what happened to it, should it be deleted unfinished.
    pub(super) fn observe(
        &mut self,
        object: &PlacedObject<'_>,
        deletion: &str,
        console: &mut Console,
    ) -> Result<(), Error> {
        let sighting = Sighting {
            object,
            context: object,
            deletion,
        };
        let mut has_verdict = false;
        let observed = input::observe_in_batch(&mut self.tracker, &sighting, || {
            let judged = self.judge.rule_and_verdict(object, console)?;
            has_verdict = true;
            Ok(judged)
        });
        // A limit that is passed after the verdict is the tracker's, on the number of objects.
        observed.map_err(|error| match error.kind() {
            ErrorKind::Limit if has_verdict => error.with_help("`jobcond check` takes any number"),
            _ => error,
        })
    }

    /// Tests the conditions that use the clock again, at most once per [`TICK`].
    pub(super) fn tick(&mut self) -> Result<(), Error> {
        if self.last_tick.elapsed() >= TICK {
            self.tracker.refresh()?;
            self.last_tick = Instant::now();
        }
        Ok(())
    }
}
