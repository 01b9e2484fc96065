//! How long a wait that could end goes on reading a pipe that doesn't pause.

use std::time::{Duration, Instant};

const LONGEST_WITHOUT_NEW_OBJECT: Duration = Duration::from_secs(2);
const LONGEST_IN_ALL: Duration = Duration::from_secs(30);

/// The reading of what had already arrived when the wait could have ended.
pub(super) struct Backlog {
    started: Instant,
    objects: usize,
    last_new_object: Instant,
}

impl Backlog {
    pub(super) fn start(now: Instant) -> Self {
        Self {
            started: now,
            objects: 0,
            last_new_object: now,
        }
    }

    /// Notes how many objects have been seen. A new one is a reason to read on.
    pub(super) fn count(&mut self, objects: usize, now: Instant) {
        if objects > self.objects {
            self.objects = objects;
            self.last_new_object = now;
        }
    }

    pub(super) fn is_overdue(&self, now: Instant) -> bool {
        now - self.last_new_object >= LONGEST_WITHOUT_NEW_OBJECT
            || now - self.started >= LONGEST_IN_ALL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second at which it is overdue, if a new object comes in each of the first few.
    fn overdue_at(new_objects: u64) -> Option<u64> {
        let start = Instant::now();
        let mut backlog = Backlog::start(start);
        (0..100).find(|&second| {
            let now = start + Duration::from_secs(second);
            backlog.count(second.min(new_objects) as usize, now);
            backlog.is_overdue(now)
        })
    }

    #[test]
    fn new_objects_prolong_it_but_not_for_ever() {
        assert_eq!([0, 5, 100].map(overdue_at), [Some(2), Some(7), Some(30)]);
    }
}
