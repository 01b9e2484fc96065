//! How a record writes one stage of a life cycle.
//!
//! A sample is a state that the controller really writes, with its reasons but not its sentences.
//! Counters are left out where the controller leaves them out. A sample that shows a final value
//! against its verdict, as a suspended Flink job shows `FINISHED`, has that value in its name.
//!
//! In any text, `<Kind>` stands for the kind's name and `<Lead>` for its first replica type.

use crate::kubernetes::state::State;

/// The first stage of every life cycle: no controller has seen the object yet.
pub(super) const JUST_CREATED: Sample = running("just created");

pub(super) const START_TIME: &str = r#""startTime": "2026-01-01T10:00:00Z""#;
pub(super) const COMPLETION_TIME: &str = r#""completionTime": "2026-01-01T10:05:00Z""#;
pub(super) const END_TIME: &str = r#""endTime": "2026-01-01T10:05:00Z""#;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) name: &'static str,
    /// `metadata.generation`, which only the samples of a rollout show.
    pub(super) generation: u32,
    /// The members of `spec` as JSON text, if they aren't the kind's usual ones.
    pub(super) spec: Option<&'static str>,
    /// The members of `status` as JSON text, in pieces that samples can share.
    status: &'static [&'static str],
    conditions: &'static [SampleCondition],
    /// A last condition, after the others.
    deciding_condition: Option<SampleCondition>,
    pub(super) state: State,
    pub(super) also_fair: Option<State>,
    pub(super) reason: Option<&'static str>,
    pub(super) message: Option<&'static str>,
}

pub(super) const fn running(name: &'static str) -> Sample {
    Sample::new(name, State::Running)
}

pub(super) const fn succeeded(name: &'static str) -> Sample {
    Sample::new(name, State::Succeeded)
}

pub(super) const fn failed(name: &'static str) -> Sample {
    Sample::new(name, State::Failed)
}

impl Sample {
    const fn new(name: &'static str, state: State) -> Self {
        Self {
            name,
            generation: 1,
            spec: None,
            status: &[],
            conditions: &[],
            deciding_condition: None,
            state,
            also_fair: None,
            reason: None,
            message: None,
        }
    }

    pub(super) const fn generation(mut self, generation: u32) -> Self {
        self.generation = generation;
        self
    }

    pub(super) const fn spec(mut self, members: &'static str) -> Self {
        self.spec = Some(members);
        self
    }

    pub(super) const fn status(mut self, members: &'static [&'static str]) -> Self {
        self.status = members;
        self
    }

    pub(super) const fn conditions(mut self, conditions: &'static [SampleCondition]) -> Self {
        self.conditions = conditions;
        self
    }

    /// Adds a last condition, whose reason and message the verdict must have.
    pub(super) const fn decided_by(mut self, condition: SampleCondition) -> Self {
        self.deciding_condition = Some(condition);
        self.expect_reason(condition.reason)
            .expect_message(condition.message)
    }

    /// Lets a user's success condition hold here: the job is bound to succeed, or its ending is debatable.
    pub(super) const fn may_succeed(mut self) -> Self {
        self.also_fair = Some(State::Succeeded);
        self
    }

    /// Likewise for failure, and for a job in trouble that a user may fairly give up on.
    pub(super) const fn may_fail(mut self) -> Self {
        self.also_fair = Some(State::Failed);
        self
    }

    pub(super) const fn expect_reason(mut self, reason: &'static str) -> Self {
        self.reason = Some(reason);
        self
    }

    pub(super) const fn expect_message(mut self, message: &'static str) -> Self {
        self.message = Some(message);
        self
    }

    /// The members of `status` as JSON text, with the conditions.
    pub(super) fn status_members(&self) -> String {
        let mut members: Vec<String> = self.status.iter().map(|&text| text.into()).collect();
        let conditions: Vec<String> = self
            .conditions
            .iter()
            .chain(&self.deciding_condition)
            .map(SampleCondition::json)
            .collect();
        if !conditions.is_empty() {
            members.push(format!(r#""conditions": [{}]"#, conditions.join(", ")));
        }
        members.join(", ")
    }
}

/// An element of `status.conditions`. An empty reason or message is left out.
#[derive(Clone, Copy)]
pub(super) struct SampleCondition {
    type_: &'static str,
    status: &'static str,
    reason: &'static str,
    message: &'static str,
}

pub(super) const fn is_true(type_: &'static str, reason: &'static str) -> SampleCondition {
    SampleCondition::new(type_, "True", reason)
}

pub(super) const fn is_false(type_: &'static str, reason: &'static str) -> SampleCondition {
    SampleCondition::new(type_, "False", reason)
}

pub(super) const fn is_unknown(type_: &'static str, reason: &'static str) -> SampleCondition {
    SampleCondition::new(type_, "Unknown", reason)
}

impl SampleCondition {
    const fn new(type_: &'static str, status: &'static str, reason: &'static str) -> Self {
        Self {
            type_,
            status,
            reason,
            message: "",
        }
    }

    pub(super) const fn saying(mut self, message: &'static str) -> Self {
        self.message = message;
        self
    }

    fn json(&self) -> String {
        let mut members = Vec::new();
        for (key, text) in [
            ("type", self.type_),
            ("status", self.status),
            ("reason", self.reason),
            ("message", self.message),
        ] {
            if !text.is_empty() {
                members.push(format!(r#""{key}": {}"#, serde_json::Value::from(text)));
            }
        }
        format!("{{{}}}", members.join(", "))
    }
}
