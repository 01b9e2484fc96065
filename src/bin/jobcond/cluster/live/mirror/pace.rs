//! How long the mirror pauses between two rounds of diagnoses.

use std::time::Duration;

/// Changes that come close together cost one diagnosis.
pub(super) const SHORTEST_PAUSE: Duration = Duration::from_millis(200);

/// A busy cluster is worth gathering more changes for. Some news is held for a round, and must still
/// be told within a second.
const PAUSE_IF_BUSY: Duration = Duration::from_millis(300);
const BUSY_FROM_UPDATES: usize = 10;

/// A workload with very many Pods must leave time for the rest: the pause, as a multiple of its diagnosis.
const PAUSE_PER_WORK: u32 = 5;

#[derive(Default)]
pub(super) struct Pace {
    /// In the round that is under way.
    updates: usize,
    costliest: Duration,
    /// In the last round that had any.
    earlier_costliest: Duration,
}

impl Pace {
    pub(super) fn note_update(&mut self, cost: Duration) {
        self.updates += 1;
        self.costliest = self.costliest.max(cost);
    }

    /// Gives the pause.
    pub(super) fn end_round(&mut self) -> Duration {
        let least = match std::mem::take(&mut self.updates) {
            0 => return SHORTEST_PAUSE,
            1..BUSY_FROM_UPDATES => SHORTEST_PAUSE,
            _ => PAUSE_IF_BUSY,
        };
        // One slow round may have compiled a rule, or have had to wait for the processor.
        let costliest = std::mem::take(&mut self.costliest);
        let earlier = std::mem::replace(&mut self.earlier_costliest, costliest);
        least.max(costliest.min(earlier) * PAUSE_PER_WORK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_many_updates_or_slow_ones_in_a_row_lengthen_the_pause() {
        let mut pace = Pace::default();
        let mut pause_after = |milliseconds: &[u64]| {
            for &each in milliseconds {
                pace.note_update(Duration::from_millis(each));
            }
            pace.end_round().as_millis()
        };
        assert_eq!(pause_after(&[1; 9]), 200);
        assert_eq!(pause_after(&[1; 10]), 300);
        assert_eq!(pause_after(&[1, 900]), 200);
        assert_eq!(pause_after(&[]), 200);
        assert_eq!(pause_after(&[800, 1]), 4000);
        assert_eq!(pause_after(&[1]), 200);
    }
}
