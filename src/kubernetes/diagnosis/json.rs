//! A workload's times as JSON. docs/why.md describes the keys.

use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use crate::kubernetes::times::Times;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TimesJson {
    created: Option<Rfc3339>,
    started: Option<Rfc3339>,
    finished: Option<Rfc3339>,
    duration_seconds: Option<u64>,
}

#[derive(Clone, Debug)]
struct Rfc3339(Timestamp);

impl Serialize for Rfc3339 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl TimesJson {
    pub(super) fn new(times: Times, now: SystemTime) -> Self {
        Self {
            created: times.created.map(Rfc3339),
            started: times.started.map(Rfc3339),
            finished: times.finished.map(Rfc3339),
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
