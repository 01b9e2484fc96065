//! When a workload was created, started and finished, under whatever names its kind has for them.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;

use super::objects::Object;
use super::objects::fields::{all_entries, elements, member, members, text, time, time_member};
use super::state::State;
use crate::document::json::Key;

const START_FIELDS: [&str; 3] = ["startTime", "startedAt", "startTimestamp"];
const FINISH_FIELDS: [&str; 5] = [
    "completionTime",
    "completionTimestamp",
    "finishedAt",
    "endTime",
    "terminationTime",
];

/// `conditions`, the start fields and the finish fields, so that one pass finds them all.
static STATUS_KEYS: LazyLock<[Key; 1 + START_FIELDS.len() + FINISH_FIELDS.len()]> =
    LazyLock::new(|| {
        let names = [&["conditions"][..], &START_FIELDS, &FINISH_FIELDS].concat();
        std::array::from_fn(|index| Key::new(names[index]))
    });

/// The times that an object states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Times {
    /// `metadata.creationTimestamp`
    pub created: Option<Timestamp>,
    /// When its controller took it up.
    pub started: Option<Timestamp>,
    /// `None` while it is running.
    pub finished: Option<Timestamp>,
    /// A rollout doesn't say when it began, and its object may be much older.
    is_rollout: bool,
    state: State,
}

impl Times {
    /// Those of an object whose verdict is `state`.
    pub fn of(object: &Object<'_>, state: State) -> Self {
        let status = object.status();
        let [conditions, times @ ..] = members(status, &STATUS_KEYS);
        let (starts, finishes) = times.split_at(START_FIELDS.len());
        let first_of = |values: &[&[u8]]| values.iter().find_map(|value| time(value));
        let is_rollout = object.group() == Some("apps");
        let finished = if state == State::Running || is_rollout {
            None
        } else if object.kind() == Some("Pod") {
            last_exit(status)
        } else {
            first_of(finishes).or_else(|| last_transition(conditions))
        };
        Self {
            created: time(object.created),
            started: first_of(starts),
            finished,
            is_rollout,
            state,
        }
    }

    /// How long ago it was created.
    pub fn age(&self, now: SystemTime) -> Option<Duration> {
        Some(between(self.created?, now.try_into().ok()?))
    }

    /// From its start, or else its creation, to its end, or to `now` if it is running.
    pub fn duration(&self, now: SystemTime) -> Option<Duration> {
        if self.is_rollout {
            return None;
        }
        let end = match self.state {
            State::Running => now.try_into().ok()?,
            State::Succeeded | State::Failed => self.finished?,
        };
        Some(between(self.started.or(self.created)?, end))
    }
}

/// Zero if two clocks disagree so that the end comes first.
fn between(start: Timestamp, end: Timestamp) -> Duration {
    end.duration_since(start).try_into().unwrap_or_default()
}

/// When the last of a Pod's containers exited.
pub(crate) fn last_exit(status: &[u8]) -> Option<Timestamp> {
    elements(status, "initContainerStatuses")
        .chain(elements(status, "containerStatuses"))
        .filter_map(|container| {
            time_member(
                member(member(container, "state"), "terminated"),
                "finishedAt",
            )
        })
        .max()
}

/// When the last of the conditions that are true became so.
fn last_transition(conditions: &[u8]) -> Option<Timestamp> {
    static KEYS: LazyLock<[Key; 2]> =
        LazyLock::new(|| ["status", "lastTransitionTime"].map(Key::new));
    let mut last = None;
    all_entries(conditions, &KEYS, |[status, changed]| {
        if text(status).is_some_and(|status| status == "True") {
            last = last.max(time(changed));
        }
        true
    });
    last
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::json::Document;

    fn seconds(api_version: &str, kind: &str, status: &str, state: State) -> Option<u64> {
        let json = format!(
            r#"{{"apiVersion": "{api_version}", "kind": "{kind}",
                "metadata": {{"creationTimestamp": "2026-01-01T00:00:00Z"}}, "status": {{{}}}}}"#,
            status.replace('@', "2026-01-01T00:00:")
        );
        let object = Object::new(Document::parse(json.as_bytes()).unwrap());
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_767_225_659);
        let duration = Times::of(&object, state).duration(now);
        duration.map(|duration| duration.as_secs())
    }

    #[test]
    fn a_duration_ends_with_the_workload() {
        let job = |status, state| seconds("batch/v1", "Job", status, state);
        assert_eq!(job("", State::Running), Some(59));
        assert_eq!(job(r#""startTime": "@09Z""#, State::Running), Some(50));
        let complete = r#""startTime": "@09Z", "completionTime": "@19Z""#;
        assert_eq!(job(complete, State::Succeeded), Some(10));
        let failed = r#""conditions": [{"status": "True", "lastTransitionTime": "@30Z"},
            {"status": "False", "lastTransitionTime": "@40Z"}]"#;
        assert_eq!(job(failed, State::Failed), Some(30));
        assert_eq!(
            job(r#""completionTime": "0001-01-01T00:00:00Z""#, State::Failed),
            None
        );

        let exited = r#""containerStatuses": [{"state": {"terminated": {"finishedAt": "@07Z"}}}]"#;
        assert_eq!(seconds("v1", "Pod", exited, State::Failed), Some(7));
        assert_eq!(seconds("apps/v1", "Deployment", "", State::Running), None);
    }
}
