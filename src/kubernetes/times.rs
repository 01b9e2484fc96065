//! When a workload was created, started and finished, where its kind's record says that they are.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::Deserialize;

use super::kinds::expression::Expression;
use super::kinds::{self, Kind};
use super::objects::Object;
use super::objects::fields::time;
use super::state::State;
use crate::document::json::Scanner;

/// A rule's `times`. Of each list, the first expression to give a time counts.
#[derive(Debug, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a mapping of `started` and `finished`"
)]
pub(crate) struct TimeFields {
    started: Vec<Expression>,
    finished: Vec<Expression>,
}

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
    is_ongoing: bool,
    state: State,
}

impl Times {
    /// Those of an object whose verdict is `state`. Without its `kind`, the built-in record says where they are.
    pub fn of(object: &Object<'_>, kind: Option<&Kind>, state: State) -> Self {
        let kind = kind.unwrap_or_else(|| {
            let (group, name) = (object.group(), object.kind());
            kinds::closest(group.unwrap_or_default(), name.unwrap_or_default())
        });
        let fields = &kind.facts().times;
        let has_ended = state != State::Running && !kind.is_ongoing();
        Self {
            created: time(object.created),
            started: first_time(&fields.started, object),
            finished: has_ended
                .then(|| first_time(&fields.finished, object))
                .flatten(),
            is_ongoing: kind.is_ongoing(),
            state,
        }
    }

    /// Those that a stored diagnosis states.
    pub(crate) fn stated(
        [created, started, finished]: [Option<Timestamp>; 3],
        state: State,
        has_duration: bool,
    ) -> Self {
        Self {
            created,
            started,
            finished,
            is_ongoing: !has_duration,
            state,
        }
    }

    /// How long ago it was created.
    pub fn age(&self, now: SystemTime) -> Option<Duration> {
        Some(between(self.created?, now.try_into().ok()?))
    }

    /// From its start, or else its creation, to its end, or to `now` if it is running.
    pub fn duration(&self, now: SystemTime) -> Option<Duration> {
        if self.is_ongoing {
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

/// Of an array of times, the latest counts.
fn first_time(expressions: &[Expression], object: &Object<'_>) -> Option<Timestamp> {
    expressions.iter().find_map(|expression| {
        let value = expression.eval(object.document())?;
        match value.as_json()?.as_bytes() {
            array @ [b'[', ..] => {
                let items = Scanner::new().items(array);
                items.filter_map(|item| time(item.value)).max()
            }
            json => time(json),
        }
    })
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
        let duration = Times::of(&object, None, state).duration(now);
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
