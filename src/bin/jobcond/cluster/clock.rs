//! The API server's time, by the `Date` header of its answers.
//!
//! The times in objects are the cluster's, so an age is right only by the cluster's clock. A header
//! has whole seconds and takes time to come, so it gives only bounds, which later ones narrow.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use jiff::fmt::rfc2822::DateTimeParser;

static BOUNDS: Mutex<Option<Bounds>> = Mutex::new(None);

/// The local time, unless the server's is known to differ. It may step back when an answer comes.
pub(crate) fn now() -> SystemTime {
    let bounds = *BOUNDS.lock().unwrap_or_else(PoisonError::into_inner);
    let local = SystemTime::now();
    bounds.map_or(local, |it| it.moved_to(Instant::now()).choose(local))
}

/// `date` is the header of an answer that has just come, to a request that was sent at `sent`.
pub(super) fn note_answer(date: &[u8], sent: Instant) {
    let mut known = BOUNDS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(new) = Bounds::of_answer(date, sent, Instant::now()) {
        *known = Some(known.map_or(new, |old| new.narrowed_by(old)));
    }
}

/// What the server's clock can have shown at one moment.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    /// On the monotonic clock, so that a step of the local one changes nothing.
    at: Instant,
    earliest: SystemTime,
    latest: SystemTime,
}

impl Bounds {
    fn of_answer(date: &[u8], sent: Instant, received: Instant) -> Option<Self> {
        let date = DateTimeParser::new().parse_timestamp(date).ok()?;
        let earliest = SystemTime::try_from(date).ok()?;
        Some(Self {
            at: received,
            earliest,
            latest: earliest + Duration::from_secs(1) + (received - sent),
        })
    }

    fn moved_to(self, at: Instant) -> Self {
        let passed = at - self.at;
        Self {
            at,
            earliest: self.earliest + passed,
            latest: self.latest + passed,
        }
    }

    /// If the two disagree, the server's clock has been set or has drifted, and `old` is dropped.
    fn narrowed_by(self, old: Self) -> Self {
        let old = old.moved_to(self.at);
        let both = Self {
            at: self.at,
            earliest: self.earliest.max(old.earliest),
            latest: self.latest.min(old.latest),
        };
        if both.earliest <= both.latest {
            both
        } else {
            self
        }
    }

    /// By the earliest time, nothing looks older than it is.
    fn choose(self, local: SystemTime) -> SystemTime {
        if (self.earliest..=self.latest).contains(&local) {
            local
        } else {
            self.earliest
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Milliseconds since 1970.
    fn time(milliseconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds)
    }

    /// Each answer is the second in its header, and the milliseconds of its sending and its coming.
    fn bounds_at_10_seconds(answers: &[(u8, u64, u64)]) -> Bounds {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let each = answers.iter().map(|&(second, sent, received)| {
            let date = format!("Thu, 01 Jan 1970 00:00:{second:02} GMT");
            Bounds::of_answer(date.as_bytes(), at(sent), at(received)).unwrap()
        });
        let bounds = each.reduce(|old, new| new.narrowed_by(old)).unwrap();
        bounds.moved_to(at(10_000))
    }

    #[test]
    fn the_local_clock_counts_while_it_agrees_and_else_the_earliest_time() {
        let bounds = bounds_at_10_seconds(&[(20, 0, 100)]);
        for (local, chosen) in [
            (29_900, 29_900),
            (30_999, 30_999),
            (31_001, 29_900),
            (5_000, 29_900),
        ] {
            assert_eq!(bounds.choose(time(local)), time(chosen), "{local}");
        }
    }

    #[test]
    fn answers_narrow_the_bounds_until_one_contradicts_them() {
        for (later, earliest, latest) in [
            ((21, 300, 400), 30_600, 31_000),
            ((20, 700, 800), 29_900, 30_300),
            ((21, 1_000, 9_000), 29_900, 31_000),
            ((5, 1_000, 1_100), 13_900, 15_000),
            ((50, 1_000, 1_100), 58_900, 60_000),
        ] {
            let bounds = bounds_at_10_seconds(&[(20, 0, 100), later]);
            let found = (bounds.earliest, bounds.latest);
            assert_eq!(found, (time(earliest), time(latest)), "{later:?}");
        }
    }

    #[test]
    fn a_header_that_is_no_date_says_nothing() {
        let now = Instant::now();
        for date in ["", "0", "yesterday", "Thu, 01 Jan 99999 00:00:00 GMT"] {
            assert!(Bounds::of_answer(date.as_bytes(), now, now).is_none());
        }
    }
}
