//! `spark.apache.org`: Apache's Spark operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, failed, running, succeeded};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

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
    note: "It ends when its resources are released, with the outcome of the state before that",
    source: Upstream::controller(
        "apache/spark-kubernetes-operator",
        "d5acafd24a",
        &[
            "spark-operator-api/src/main/java/org/apache/spark/k8s/operator/status/ApplicationStatus.java",
            "spark-operator-api/src/main/java/org/apache/spark/k8s/operator/status/ApplicationStateSummary.java",
        ],
    ),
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
            "Submitted",
            "ScheduledToRestart",
            "DriverRequested",
            "DriverStarted",
            "DriverReady",
            "InitializedBelowThresholdExecutors",
            "RunningHealthy",
            "RunningWithPartialCapacity",
            "RunningWithBelowThresholdExecutors",
            "DriverStartTimedOut",
            "ExecutorsStartTimedOut",
            "DriverReadyTimedOut",
            "Succeeded",
            "Failed",
            "SchedulingFailure",
            "DriverEvicted",
            "ResourceReleased",
            "TerminatedWithoutReleaseResources",
        ]),
    ],
    fields: &[(
        "status.stateTransitionHistory.*.currentStateSummary",
        Types::STRING,
    )],
    lacks: &["status.phase", "status.applicationState"],
    pods: Pods::OwnedWithLabel("spark.operator/spark-app-name"),
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

/// One state, whose message is made from its name.
macro_rules! state {
    ($state:literal) => {
        concat!(
            r#"{"currentStateSummary": ""#,
            $state,
            r#"", "message": "Now "#,
            $state,
            r#""}"#
        )
    };
}

/// The earlier states by number, and after the semicolon the current one. Few steps are shown.
macro_rules! history {
    ($($number:literal: $state:literal),*; $last_number:literal: $current:literal) => {
        &[concat!(
            r#""currentState": "#, state!($current), r#", "stateTransitionHistory": {"#,
            $('"', $number, r#"": "#, state!($state), ", ",)*
            '"', $last_number, r#"": "#, state!($current), "}"
        )]
    };
}

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("submitted").status(history!(; 0: "Submitted")),
    running("pending").status(history!(0: "Submitted"; 1: "DriverRequested")),
    running("running").status(history!(3: "DriverReady"; 4: "RunningHealthy")),
    running("short of executors")
        .status(history!(4: "RunningHealthy"; 5: "RunningWithBelowThresholdExecutors")),
    running("retrying").status(history!(5: "Failed"; 6: "ScheduledToRestart")),
    // From these two, its restart policy may still run it again.
    running("after its driver succeeded")
        .may_succeed()
        .status(history!(4: "RunningHealthy"; 5: "Succeeded")),
    running("after its driver failed")
        .may_fail()
        .status(history!(4: "RunningHealthy"; 5: "Failed")),
    succeeded("succeeded")
        .status(history!(5: "Succeeded"; 6: "ResourceReleased"))
        .expect_message("Now Succeeded"),
    succeeded("succeeded after a retry")
        .status(history!(5: "Failed", 11: "Succeeded"; 12: "ResourceReleased"))
        .expect_message("Now Succeeded"),
    succeeded("succeeded, keeping its resources")
        .status(history!(5: "Succeeded"; 6: "TerminatedWithoutReleaseResources"))
        .expect_message("Now Succeeded"),
    failed("failed, keeping its resources")
        .status(history!(5: "Failed"; 6: "TerminatedWithoutReleaseResources"))
        .expect_message("Now Failed"),
    failed("failed")
        .status(history!(5: "Failed"; 6: "ResourceReleased"))
        .expect_message("Now Failed"),
    failed("evicted")
        .status(history!(5: "DriverEvicted"; 6: "ResourceReleased"))
        .expect_message("Now DriverEvicted"),
    failed("never scheduled")
        .status(history!(1: "SchedulingFailure"; 2: "ResourceReleased"))
        .expect_message("Now SchedulingFailure"),
    failed("too slow to start its driver")
        .status(history!(2: "DriverStartTimedOut"; 3: "ResourceReleased"))
        .expect_message("Now DriverStartTimedOut"),
    failed("too slow to get ready")
        .status(history!(3: "DriverReadyTimedOut"; 4: "ResourceReleased"))
        .expect_message("Now DriverReadyTimedOut"),
    failed("too slow to start its executors")
        .status(history!(5: "ExecutorsStartTimedOut"; 6: "ResourceReleased"))
        .expect_message("Now ExecutorsStartTimedOut"),
    failed("cancelled")
        .status(history!(4: "RunningHealthy"; 5: "ResourceReleased"))
        .expect_message("Now RunningHealthy"),
];
