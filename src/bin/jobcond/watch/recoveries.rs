//! Holds back the news that a job is no longer held up, until its own news has had time to come.
//!
//! A job that passes its deadline or is deleted loses its Pods, and their watch may be the first to tell.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jobcond::Diagnosis;
use jobcond::causes::ObjectId;

use crate::cluster::Mirror;

/// While the job's type is not current. A server that restarts serves its custom types last.
const LONGEST_HOLD: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct Recoveries(BTreeMap<ObjectId, Recovery>);

struct Recovery {
    latest: Diagnosis,
    since: Instant,
    /// Whether a round has ended since, with its type current.
    has_waited: bool,
}

impl Recoveries {
    pub(super) fn hold(&mut self, id: ObjectId, latest: Diagnosis) {
        let earlier = self.0.remove(&id);
        let (since, has_waited) =
            earlier.map_or((Instant::now(), false), |it| (it.since, it.has_waited));
        let recovery = Recovery {
            latest,
            since,
            has_waited,
        };
        self.0.insert(id, recovery);
    }

    pub(super) fn forget(&mut self, id: ObjectId) {
        self.0.remove(&id);
    }

    /// Gives those that a whole round has not overtaken.
    pub(super) fn end_round(&mut self, mirror: &Mirror) -> Vec<(ObjectId, Diagnosis)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let types = mirror.types();
        let is_due = |_: &ObjectId, it: &mut Recovery| {
            let [group, kind] = [&it.latest.group, &it.latest.kind]
                .map(|name| name.as_deref().unwrap_or_default().to_owned());
            let is_current = types.get(&(group, kind)) != Some(&false);
            std::mem::replace(&mut it.has_waited, is_current) || it.since.elapsed() > LONGEST_HOLD
        };
        let due = self.0.extract_if(.., is_due);
        due.map(|(id, it)| (id, it.latest)).collect()
    }
}
