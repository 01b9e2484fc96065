//! A workload's times as JSON. docs/why.md describes the keys.

use std::time::SystemTime;

use jiff::Timestamp;
use serde::Serialize;

use crate::kubernetes::times::Times;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TimesJson {
    created: Option<Timestamp>,
    started: Option<Timestamp>,
    finished: Option<Timestamp>,
    duration_seconds: Option<u64>,
}

impl TimesJson {
    pub(super) fn new(times: Times, now: SystemTime) -> Self {
        Self {
            created: times.created,
            started: times.started,
            finished: times.finished,
            duration_seconds: times.duration(now).map(|duration| duration.as_secs()),
        }
    }
}

impl Times {
    /// The keys `created`, `started`, `finished` and `durationSeconds`, as a [`Diagnosis`](super::Diagnosis) has them.
    pub fn json(self, now: SystemTime) -> impl Serialize {
        TimesJson::new(self, now)
    }
}
