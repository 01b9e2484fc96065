//! `batch`: the Job of Kubernetes itself.

use crate::kubernetes::kinds::kind::{BuiltinRule, KatibDefaults, Kind, PHASE_AND_STATE, Pods};
use crate::kubernetes::kinds::sample::{
    COMPLETION_TIME, JUST_CREATED, START_TIME, Sample, SampleCondition, failed, is_false, is_true,
    running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "batch/v1",
    name: "Job",
    note: "`FailureTarget` and `SuccessCriteriaMet` are still Running, and the Pod counters decide nothing",
    source: Upstream::controller(
        "kubernetes/kubernetes",
        "v1.34.3",
        &["pkg/controller/job/job_controller.go"],
    ),
    rule: BuiltinRule::new(r#"condition("Complete")"#, r#"condition("Failed")"#),
    states: &[
        StateField::complete(CONDITION_TYPE)
            .succeeded(&["Complete"])
            .failed(&["Failed"])
            .others(&["Suspended", "FailureTarget", "SuccessCriteriaMet"]),
        StateField::open(CONDITION_REASON).others(&[
            "BackoffLimitExceeded",
            "DeadlineExceeded",
            "PodFailurePolicy",
            "FailedIndexes",
            "MaxFailedIndexesExceeded",
            "CompletionsReached",
            "SuccessPolicy",
            "JobSuspended",
            "JobResumed",
        ]),
    ],
    fields: &[
        ("status.active", Types::NUMBER),
        ("status.succeeded", Types::NUMBER),
        ("status.failed", Types::NUMBER),
        ("status.ready", Types::NUMBER),
        ("status.terminating", Types::NUMBER),
        ("status.completedIndexes", Types::STRING),
        ("status.failedIndexes", Types::STRING),
        ("spec.completions", Types::NUMBER),
        ("spec.parallelism", Types::NUMBER),
        ("spec.backoffLimit", Types::NUMBER),
        ("spec.suspend", Types::BOOLEAN),
    ],
    lacks: PHASE_AND_STATE,
    omitted_when_zero: &["status.active", "status.succeeded", "status.failed"],
    katib_defaults: Some(KatibDefaults {
        success: "Complete",
        failure: "Failed",
    }),
    pods: Pods::OwnedWithLabel("batch.kubernetes.io/job-name"),
    usual_spec: r#""completions": 2, "parallelism": 2, "backoffLimit": 2, "suspend": false"#,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

/// Two Pods to run, and some more members of `spec`.
macro_rules! spec {
    ($members:literal) => {
        concat!(r#""completions": 2, "parallelism": 2, "#, $members)
    };
}

const ONE_READY: &str = r#""active": 1, "ready": 1, "terminating": 0"#;
const BOTH_READY: &str = r#""active": 2, "ready": 2, "terminating": 0"#;
const ONE_TERMINATING: &str = r#""ready": 0, "terminating": 1"#;
const NO_PODS: &str = r#""ready": 0, "terminating": 0"#;

const PER_INDEX: &str = spec!(r#""completionMode": "Indexed", "backoffLimitPerIndex": 0"#);
const ONE_INDEX_IS_ENOUGH: &str =
    spec!(r#""completionMode": "Indexed", "successPolicy": {"rules": [{"succeededCount": 1}]}"#);

const RESUMED: SampleCondition = is_false("Suspended", "JobResumed");
const ALL_DONE: SampleCondition = is_true("SuccessCriteriaMet", "CompletionsReached");
const COMPLETE: SampleCondition =
    is_true("Complete", "CompletionsReached").saying("Enough Pods succeeded");

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("pending").status(&[START_TIME, r#""active": 2, "ready": 0, "terminating": 0"#]),
    running("running").status(&[START_TIME, BOTH_READY]),
    running("partly done").status(&[START_TIME, ONE_READY, r#""succeeded": 1"#]),
    running("retrying").status(&[START_TIME, BOTH_READY, r#""failed": 1"#]),
    running("waiting to retry").status(&[START_TIME, NO_PODS, r#""failed": 1"#]),
    running("running after an index failed")
        .may_fail()
        .spec(PER_INDEX)
        .status(&[
            START_TIME,
            ONE_READY,
            r#""failed": 1, "failedIndexes": "0""#,
        ]),
    running("suspended")
        .spec(spec!(r#""backoffLimit": 2, "suspend": true"#))
        .status(&[NO_PODS])
        .conditions(&[is_true("Suspended", "JobSuspended")]),
    running("resumed")
        .status(&[START_TIME, BOTH_READY])
        .conditions(&[RESUMED]),
    running("about to succeed")
        .may_succeed()
        .spec(ONE_INDEX_IS_ENOUGH)
        .status(&[
            START_TIME,
            ONE_TERMINATING,
            r#""succeeded": 1, "completedIndexes": "0""#,
        ])
        .conditions(&[is_true("SuccessCriteriaMet", "SuccessPolicy")]),
    running("about to fail")
        .may_fail()
        .status(&[START_TIME, ONE_TERMINATING, r#""failed": 4"#])
        .conditions(&[is_true("FailureTarget", "BackoffLimitExceeded")]),
    succeeded("succeeded")
        .status(&[START_TIME, COMPLETION_TIME, NO_PODS, r#""succeeded": 2"#])
        .conditions(&[ALL_DONE])
        .decided_by(COMPLETE),
    succeeded("succeeded after a retry")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            NO_PODS,
            r#""succeeded": 2, "failed": 1"#,
        ])
        .conditions(&[ALL_DONE])
        .decided_by(COMPLETE),
    succeeded("succeeded after being resumed")
        .status(&[START_TIME, COMPLETION_TIME, NO_PODS, r#""succeeded": 2"#])
        .conditions(&[RESUMED, ALL_DONE])
        .decided_by(COMPLETE),
    succeeded("succeeded by its success policy")
        .spec(ONE_INDEX_IS_ENOUGH)
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            NO_PODS,
            r#""succeeded": 1, "completedIndexes": "0""#,
        ])
        .conditions(&[is_true("SuccessCriteriaMet", "SuccessPolicy")])
        .decided_by(is_true("Complete", "SuccessPolicy").saying("The first rule was met")),
    // A failed Job never gets a `completionTime`.
    failed("out of retries")
        .status(&[START_TIME, NO_PODS, r#""succeeded": 1, "failed": 3"#])
        .conditions(&[is_true("FailureTarget", "BackoffLimitExceeded")])
        .decided_by(is_true("Failed", "BackoffLimitExceeded").saying("Too many Pods failed")),
    // Here no Pod could be created, so none has failed.
    failed("past its deadline")
        .spec(spec!(r#""backoffLimit": 2, "activeDeadlineSeconds": 300"#))
        .status(&[START_TIME, NO_PODS])
        .conditions(&[is_true("FailureTarget", "DeadlineExceeded")])
        .decided_by(is_true("Failed", "DeadlineExceeded").saying("It ran for too long")),
    failed("failed by its Pod failure policy")
        .status(&[START_TIME, NO_PODS, r#""failed": 2"#])
        .conditions(&[is_true("FailureTarget", "PodFailurePolicy")])
        .decided_by(is_true("Failed", "PodFailurePolicy").saying("Exit code 42 is fatal")),
    failed("ended with a failed index")
        .spec(PER_INDEX)
        .status(&[
            START_TIME,
            NO_PODS,
            r#""succeeded": 1, "failed": 1, "completedIndexes": "1", "failedIndexes": "0""#,
        ])
        .conditions(&[is_true("FailureTarget", "FailedIndexes")])
        .decided_by(is_true("Failed", "FailedIndexes").saying("An index failed")),
    failed("stopped at too many failed indexes")
        .spec(spec!(
            r#""completionMode": "Indexed", "backoffLimitPerIndex": 0, "maxFailedIndexes": 0"#
        ))
        .status(&[START_TIME, NO_PODS, r#""failed": 2, "failedIndexes": "0""#])
        .conditions(&[is_true("FailureTarget", "MaxFailedIndexesExceeded")])
        .decided_by(
            is_true("Failed", "MaxFailedIndexesExceeded").saying("Too many indexes failed"),
        ),
];
