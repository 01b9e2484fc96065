//! `spark.apache.org`: Apache's Spark operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::StateField;
use crate::syntax::functions::Types;

/// The last state of an Apache Spark application that isn't about releasing its resources.
macro_rules! spark_outcome {
    () => {
        concat!(
            "max_by(entries(status.stateTransitionHistory)",
            r#".#(value.currentStateSummary not in ["ResourceReleased", "TerminatedWithoutReleaseResources"])#, "#,
            "number(key)).value"
        )
    };
}

macro_rules! spark_ended {
    () => {
        r#"status.currentState.currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"]"#
    };
}

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "spark.apache.org/v1",
    name: "SparkApplication",
    rule: BuiltinRule::new(
        concat!(
            spark_ended!(),
            " && ",
            spark_outcome!(),
            r#".currentStateSummary == "Succeeded""#
        ),
        concat!(
            spark_ended!(),
            " && !(",
            spark_outcome!(),
            r#".currentStateSummary == "Succeeded")"#
        ),
    )
    .with_message(concat!(spark_outcome!(), ".message")),
    states: &[
        StateField::open("status.currentState.currentStateSummary").others(&[
            "Succeeded",
            "Failed",
            "ResourceReleased",
            "TerminatedWithoutReleaseResources",
            "Submitted",
        ]),
    ],
    fields: &[(
        "status.stateTransitionHistory.*.currentStateSummary",
        Types::STRING,
    )],
    lacks: &["status.phase", "status.applicationState"],
    ..Kind::BLANK
}];
