//! `flink.apache.org`: Apache's Flink operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, failed, running, succeeded};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;

macro_rules! flink_not_held {
    () => {
        r#"!(status.lifecycleState in ["SUSPENDED", "UPGRADING", "ROLLING_BACK", "DELETING", "DELETED"])"#
    };
}

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "FlinkDeployment",
        ..FLINK_JOB
    },
    Kind {
        name: "FlinkSessionJob",
        // It runs in the Pods of a session cluster.
        pods: Pods::None,
        ..FLINK_JOB
    },
];

const FLINK_JOB: Kind = Kind {
    api_version: "flink.apache.org/v1beta1",
    note: "The job's state doesn't count while the operator suspends, upgrades or deletes it. `CANCELED` is Failed",
    source: Upstream::controller(
        "apache/flink-kubernetes-operator",
        "6e9caeb481",
        &[
            "flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/status/CommonStatus.java",
            "flink-kubernetes-operator-api/src/main/java/org/apache/flink/kubernetes/operator/api/lifecycle/ResourceLifecycleState.java",
            "flink-kubernetes-operator/src/main/java/org/apache/flink/kubernetes/operator/service/AbstractFlinkService.java",
        ],
    ),
    rule: BuiltinRule::new(
        concat!(
            r#"status.jobStatus.state == "FINISHED" && "#,
            flink_not_held!()
        ),
        concat!(
            r#"status.lifecycleState == "FAILED""#,
            r#" || (status.jobStatus.state in ["FAILED", "CANCELED"] && "#,
            flink_not_held!(),
            ")"
        ),
    )
    .with_message("status.error"),
    states: &[
        StateField::complete("status.jobStatus.state")
            .succeeded(&["FINISHED"])
            .failed(&["FAILED", "CANCELED"])
            .others(&[
                "INITIALIZING",
                "CREATED",
                "RUNNING",
                "FAILING",
                "CANCELLING",
                "RESTARTING",
                "SUSPENDED",
                "RECONCILING",
            ]),
        StateField::open("status.lifecycleState")
            .failed(&["FAILED"])
            .others(&[
                "CREATED",
                "SUSPENDED",
                "UPGRADING",
                "DEPLOYED",
                "STABLE",
                "ROLLING_BACK",
                "ROLLED_BACK",
                "DELETING",
                "DELETED",
            ]),
    ],
    usual_spec: r#""job": {"state": "running"}"#,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
};

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("accepted").status(&[r#""lifecycleState": "CREATED", "jobStatus": {}"#]),
    running("pending")
        .status(&[r#""lifecycleState": "DEPLOYED", "jobStatus": {"state": "RECONCILING"}"#]),
    running("running")
        .status(&[r#""lifecycleState": "STABLE", "jobStatus": {"state": "RUNNING"}"#]),
    running("running after an error").may_fail().status(&[
        r#""lifecycleState": "STABLE", "jobStatus": {"state": "RUNNING"}"#,
        r#""error": "A savepoint failed""#,
    ]),
    running("retrying")
        .status(&[r#""lifecycleState": "STABLE", "jobStatus": {"state": "RESTARTING"}"#]),
    running("about to fail")
        .may_fail()
        .status(&[r#""lifecycleState": "STABLE", "jobStatus": {"state": "FAILING"}"#]),
    // The operator writes `FINISHED` when it stops the job itself.
    running("suspended (FINISHED)")
        .spec(r#""job": {"state": "suspended"}"#)
        .status(&[r#""lifecycleState": "SUSPENDED", "jobStatus": {"state": "FINISHED"}"#]),
    running("suspended (CANCELED)")
        .spec(r#""job": {"state": "suspended"}"#)
        .status(&[r#""lifecycleState": "SUSPENDED", "jobStatus": {"state": "CANCELED"}"#]),
    running("being upgraded (FINISHED)")
        .status(&[r#""lifecycleState": "UPGRADING", "jobStatus": {"state": "FINISHED"}"#]),
    running("being deleted")
        .status(&[r#""lifecycleState": "DELETING", "jobStatus": {"state": "RUNNING"}"#]),
    succeeded("succeeded")
        .status(&[r#""lifecycleState": "STABLE", "jobStatus": {"state": "FINISHED"}"#]),
    failed("failed")
        .status(&[
            r#""lifecycleState": "FAILED", "jobStatus": {"state": "FAILED"}"#,
            r#""error": "The job threw an exception""#,
        ])
        .expect_message("The job threw an exception"),
    failed("invalid")
        .status(&[
            r#""lifecycleState": "FAILED", "jobStatus": {}"#,
            r#""error": "The spec is wrong""#,
        ])
        .expect_message("The spec is wrong"),
    failed("cancelled")
        .may_succeed()
        .status(&[r#""lifecycleState": "STABLE", "jobStatus": {"state": "CANCELED"}"#]),
];
