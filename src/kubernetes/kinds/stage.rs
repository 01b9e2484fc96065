//! A stage of a life cycle, as a whole object with its verdict.

use serde_json::Value;

use crate::kubernetes::state::State;

/// One stage of a kind's [life cycle](super::Kind::life_cycle): a sample object and the verdict on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub(super) name: &'static str,
    pub(super) json: String,
    pub(super) state: State,
    pub(super) also_fair: Option<State>,
    pub(super) reason: Option<String>,
    pub(super) message: Option<String>,
}

impl Stage {
    /// A few words that no other stage of the kind has, such as `retrying`. A later release may reword them.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The object as one line of JSON, with `apiVersion`, `kind` and `metadata`.
    ///
    /// Of `spec` and `status` it has the fields that tell the stages apart. Names, times, messages
    /// and the sizes of counters are only examples.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The state that the built-in rule gives.
    pub fn state(&self) -> State {
        self.state
    }

    /// The reason that the built-in rule gives.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The message that the built-in rule gives.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// Whether a rule that gives `state` here is right, or at least a fair choice.
    pub(crate) fn may_count_as(&self, state: State) -> bool {
        self.state == state || self.also_fair == Some(state)
    }
}

/// What a sample has at `path`, in which `#` and `*` stand for each element or member.
pub(crate) fn values_at<'v>(object: &'v Value, path: &[&str]) -> Vec<&'v Value> {
    let mut values = vec![object];
    for &key in path {
        let mut next = Vec::new();
        for value in values {
            match (key, value) {
                ("#" | "*", Value::Array(elements)) => next.extend(elements),
                ("#" | "*", Value::Object(members)) => next.extend(members.values()),
                _ => next.extend(value.get(key)),
            }
        }
        values = next;
    }
    values
}
