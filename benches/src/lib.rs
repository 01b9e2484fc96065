//! The documents, rules and contestants that the benchmarks share.

mod by_hand;
pub mod contestants;

use jobcond::State;

/// What a contestant must answer before it is timed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub state: State,
    pub reason: Option<String>,
    pub message: Option<String>,
}

impl Answer {
    pub fn new(state: State, reason: Option<&str>, message: Option<&str>) -> Self {
        let text = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(str::to_owned);
        Self {
            state,
            reason: text(reason),
            message: text(message),
        }
    }
}

/// How a kind shows its outcome.
#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    /// A true condition of this type is success, and of type `Failed` failure.
    Condition(&'static str),
    /// `status.phase` is `Succeeded` or `Failed`.
    Phase,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: &'static str,
    pub json: String,
    pub outcome: Outcome,
    pub answer: Answer,
}

impl Case {
    /// Success and failure, as Katib's users write them.
    pub fn gjson(&self) -> [String; 2] {
        match self.outcome {
            Outcome::Condition(success) => [success, "Failed"]
                .map(|kind| format!(r#"status.conditions.#(type=="{kind}")#|#(status=="True")#"#)),
            Outcome::Phase => ["Succeeded", "Failed"]
                .map(|phase| format!(r#"status.[@this].#(phase=="{phase}")"#)),
        }
    }

    /// The same in the default dialect.
    pub fn readable(&self) -> [String; 2] {
        match self.outcome {
            Outcome::Condition(success) => {
                [success, "Failed"].map(|kind| format!(r#"condition("{kind}")"#))
            }
            Outcome::Phase => {
                ["Succeeded", "Failed"].map(|phase| format!(r#"status.phase == "{phase}""#))
            }
        }
    }
}

/// Three bodies as an API server sent them.
pub fn cases() -> [Case; 3] {
    let case = |name, json: &str, outcome, answer| Case {
        name,
        json: json.to_owned(),
        outcome,
        answer,
    };
    let backoff = Answer::new(
        State::Failed,
        Some("BackoffLimitExceeded"),
        Some("Job has reached the specified backoff limit"),
    );
    let message = "TFJob kubeflow/resnet-search-9fq4m2ts successfully completed.";
    let completed = Answer::new(State::Succeeded, Some("TFJobSucceeded"), Some(message));
    [
        case(
            "job",
            include_str!("../data/job.json"),
            Outcome::Condition("Complete"),
            backoff,
        ),
        case(
            "tfjob",
            include_str!("../data/tfjob.json"),
            Outcome::Condition("Succeeded"),
            completed,
        ),
        case(
            "workflow",
            include_str!("../data/workflow.json"),
            Outcome::Phase,
            Answer::new(State::Succeeded, None, None),
        ),
    ]
}
