//! A stage of a life cycle, as a whole object with its verdict.

use crate::kubernetes::state::State;

/// One stage of a kind's [life cycle](super::Kind::life_cycle): a sample object and the verdict on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub(super) name: &'static str,
    pub(super) json: String,
    pub(super) state: State,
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
}
