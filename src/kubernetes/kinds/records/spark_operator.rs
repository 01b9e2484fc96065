//! `sparkoperator.k8s.io`: Kubeflow's Spark operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE, Pods};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, failed, running, succeeded};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "sparkoperator.k8s.io/v1beta2",
    name: "SparkApplication",
    note: "`SUBMISSION_FAILED` is Running, as the operator may resubmit",
    source: Upstream::controller(
        "kubeflow/spark-operator",
        "38082f3318",
        &[
            "internal/controller/sparkapplication/controller.go",
            "api/v1beta2/sparkapplication_types.go",
        ],
    ),
    rule: BuiltinRule::new(
        r#"status.applicationState.state == "COMPLETED""#,
        r#"status.applicationState.state == "FAILED""#,
    )
    .with_message("status.applicationState.errorMessage"),
    states: &[StateField::open("status.applicationState.state")
        .succeeded(&["COMPLETED"])
        .failed(&["FAILED"])
        .others(&[
            "SUBMITTED",
            "RUNNING",
            "SUBMISSION_FAILED",
            "PENDING_RERUN",
            "INVALIDATING",
            "SUCCEEDING",
            "FAILING",
            "SUSPENDING",
            "SUSPENDED",
            "RESUMING",
            "UNKNOWN",
        ])],
    lacks: PHASE_AND_STATE,
    pods: Pods::OwnedWithLabel("sparkoperator.k8s.io/app-name"),
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

macro_rules! state {
    ($state:literal) => {
        concat!(r#""applicationState": {"state": ""#, $state, r#""}"#)
    };
    ($state:literal, $error:literal) => {
        concat!(
            r#""applicationState": {"state": ""#,
            $state,
            r#"", "errorMessage": ""#,
            $error,
            r#""}"#
        )
    };
}

const NEVER_RAN: &str = r#""submissionAttempts": 1"#;
const RAN_ONCE: &str = r#""submissionAttempts": 1, "executionAttempts": 1"#;
const NOT_ENDED: &str = r#""terminationTime": null"#;
const ENDED: &str = r#""terminationTime": "2026-01-01T10:05:00Z""#;

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("waiting to be submitted again")
        .may_fail()
        .status(&[
            state!("SUBMISSION_FAILED", "spark-submit failed"),
            NEVER_RAN,
            NOT_ENDED,
        ]),
    running("pending").status(&[state!("SUBMITTED"), RAN_ONCE, NOT_ENDED]),
    running("running").status(&[state!("RUNNING"), RAN_ONCE, NOT_ENDED]),
    running("out of touch with its driver").may_fail().status(&[
        state!("UNKNOWN"),
        RAN_ONCE,
        NOT_ENDED,
    ]),
    running("being updated").status(&[state!("INVALIDATING"), RAN_ONCE, NOT_ENDED]),
    running("retrying").status(&[
        state!("PENDING_RERUN", "The driver failed"),
        RAN_ONCE,
        ENDED,
    ]),
    running("suspending").spec(r#""suspend": true"#).status(&[
        state!("SUSPENDING"),
        RAN_ONCE,
        NOT_ENDED,
    ]),
    running("suspended")
        .spec(r#""suspend": true"#)
        .status(&[state!("SUSPENDED"), NOT_ENDED]),
    running("resumed").status(&[state!("RESUMING"), NOT_ENDED]),
    // From these two, its restart policy may still run it again.
    running("after its driver succeeded")
        .may_succeed()
        .status(&[state!("SUCCEEDING"), RAN_ONCE, ENDED]),
    running("after its driver failed").may_fail().status(&[
        state!("FAILING", "The driver failed"),
        RAN_ONCE,
        ENDED,
    ]),
    succeeded("succeeded").status(&[state!("COMPLETED"), RAN_ONCE, ENDED]),
    failed("failed")
        .status(&[state!("FAILED", "The driver failed"), RAN_ONCE, ENDED])
        .expect_message("The driver failed"),
    failed("never submitted")
        .status(&[state!("FAILED", "spark-submit failed"), NEVER_RAN, ENDED])
        .expect_message("spark-submit failed"),
];
