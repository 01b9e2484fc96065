//! Decides when a watch that keeps failing is given up.

use std::time::{Duration, Instant};

/// How long an outage is sat out when there is no `--timeout`.
pub(super) const LONGEST_OUTAGE: Duration = Duration::from_secs(300);
/// A server that has just restarted may refuse, or not know a custom resource, for a moment.
const LONGEST_REFUSAL: Duration = Duration::from_secs(15);

/// A run of faults with no working watch between them.
pub(super) struct Outage {
    since: Instant,
    /// When the present run of refusals began.
    refused_since: Option<Instant>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Outlook {
    MayPass,
    RefusedForGood,
    TooLong,
}

impl Outage {
    pub(super) fn start(now: Instant) -> Self {
        Self {
            since: now,
            refused_since: None,
        }
    }

    pub(super) fn age(&self) -> Duration {
        self.since.elapsed()
    }

    pub(super) fn add_fault(&mut self, is_refusal: bool, now: Instant) -> Outlook {
        if !is_refusal {
            self.refused_since = None;
        } else if now - *self.refused_since.get_or_insert(now) > LONGEST_REFUSAL {
            return Outlook::RefusedForGood;
        }
        if now - self.since > LONGEST_OUTAGE {
            Outlook::TooLong
        } else {
            Outlook::MayPass
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_in_a_row_end_it_sooner_than_other_faults() {
        let start = Instant::now();
        let mut outage = Outage::start(start);
        for (second, is_refusal, outlook) in [
            (0, true, Outlook::MayPass),
            (10, false, Outlook::MayPass),
            (20, true, Outlook::MayPass),
            (36, true, Outlook::RefusedForGood),
            (300, false, Outlook::MayPass),
            (301, false, Outlook::TooLong),
        ] {
            let now = start + Duration::from_secs(second);
            assert_eq!(outage.add_fault(is_refusal, now), outlook, "{second}");
        }
    }
}
