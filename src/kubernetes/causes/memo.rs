//! What a record remembers of the work that was done on it, so that a Pod that hasn't changed costs little.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use super::pod::Phase;
use crate::options::{note_horizon, watched_time, with_horizon};
use crate::syntax::literals::time::since_epoch;

/// It holds only while the record's text stays the same, so a copy starts empty.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    pub(super) phase: OnceLock<Option<Phase>>,
    pub(super) no_findings: Absence,
    pub(super) no_needs: Absence,
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// That a search found nothing: with what inputs, and for how long that stays so.
#[derive(Debug, Default)]
pub(super) struct Absence(Mutex<Span>);

/// In nanoseconds since 1970. It starts empty.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    inputs: u64,
    from: u64,
    until: u64,
}

const NEVER: u64 = u64::MAX;

impl Absence {
    /// What `search` finds, which is `None` for nothing. `inputs` is all that it reads, but for the record's text and
    /// the clock. Only a caller that wants a horizon will be back, so for any other nothing is remembered.
    pub(super) fn or_search<T>(
        &self,
        inputs: impl Hash,
        search: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let Some((now, from)) = watched_time().and_then(|it| Some((it, nanoseconds(it)?))) else {
            return search();
        };
        let inputs = fingerprint(inputs);
        let span = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = *span();
        if known.inputs == inputs && (known.from..known.until).contains(&from) {
            if known.until != NEVER {
                note_horizon(SystemTime::UNIX_EPOCH + Duration::from_nanos(known.until));
            }
            return None;
        }
        let (found, horizon) = with_horizon(now, search);
        if found.is_none() {
            let until = horizon.and_then(nanoseconds).unwrap_or(NEVER);
            *span() = Span {
                inputs,
                from,
                until,
            };
        }
        found
    }
}

fn nanoseconds(time: SystemTime) -> Option<u64> {
    since_epoch(time).try_into().ok()
}

/// Its key is secret, so two inputs have the same one once in 2^64 times, whoever chooses them.
pub(super) fn fingerprint(inputs: impl Hash) -> u64 {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    HASHER.hash_one(inputs)
}
