//! What the main loop tells the server.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use jobcond::Options;

use super::labels::ChosenLabels;
use super::page::Snapshot;
use super::tally::Tally;

/// A round takes well under a second, but one that diagnoses a whole cluster may be starved of processor time.
pub(super) const LONGEST_ROUND: Duration = Duration::from_secs(60);

const EXPIRY_INTERVAL: Duration = Duration::from_secs(60);

/// Whether each group and kind is current.
pub(super) type Types = BTreeMap<(String, String), bool>;

pub(super) struct Shared {
    state: Mutex<State>,
    options: Options,
}

pub(super) struct State {
    pub(super) tally: Tally,
    pub(super) types: Types,
    is_ready: bool,
    last_round: Option<Instant>,
    last_expiry: Instant,
}

impl Shared {
    pub(super) fn new(labels: ChosenLabels, options: Options) -> Self {
        let state = Mutex::new(State {
            tally: Tally::new(labels),
            types: Types::new(),
            is_ready: false,
            last_round: None,
            last_expiry: Instant::now(),
        });
        Self { state, options }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// By the cluster's clock.
    pub(super) fn now(&self) -> SystemTime {
        self.options.now()
    }

    pub(super) fn snapshot(&self, instant: Instant) -> Snapshot {
        let state = self.lock();
        let mut types = state.types.clone();
        if !state.is_alive(instant) {
            types
                .values_mut()
                .for_each(|is_current| *is_current = false);
        }
        Snapshot {
            now: self.now(),
            is_ready: state.is_ready(instant),
            types,
            label_names: state.tally.label_names(),
            // Part of the counts would pass for a healthier cluster.
            rows: state.is_ready.then(|| state.tally.rows()),
        }
    }
}

impl State {
    pub(super) fn note_round(&mut self, is_ready: bool, now: Instant) {
        self.is_ready = is_ready;
        self.last_round = Some(now);
        if now.duration_since(self.last_expiry) > EXPIRY_INTERVAL {
            self.tally.expire(now);
            self.last_expiry = now;
        }
    }

    /// Before the first round it is waiting for the API server, which no restart would mend.
    pub(super) fn is_alive(&self, now: Instant) -> bool {
        let last_round = self.last_round.unwrap_or(now);
        now.duration_since(last_round) <= LONGEST_ROUND
    }

    pub(super) fn is_ready(&self, now: Instant) -> bool {
        self.is_ready && self.is_alive(now)
    }
}
