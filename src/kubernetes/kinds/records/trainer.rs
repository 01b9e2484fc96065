//! `trainer.kubeflow.org`: Kubeflow Trainer 2.

use crate::kubernetes::kinds::kind::{BuiltinRule, KatibDefaults, Kind, PHASE_AND_STATE, Pods};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "trainer.kubeflow.org/v1alpha1",
    name: "TrainJob",
    note: "Success is spelled `Complete`",
    source: Upstream::controller(
        "kubeflow/trainer",
        "8c0f5059bd",
        &[
            "pkg/controller/trainjob_controller.go",
            "pkg/runtime/framework/plugins/jobset/jobset.go",
        ],
    ),
    rule: BuiltinRule::new(r#"condition("Complete")"#, r#"condition("Failed")"#),
    states: &[StateField::open(CONDITION_TYPE)
        .succeeded(&["Complete"])
        .failed(&["Failed"])
        .others(&["Suspended"])],
    lacks: PHASE_AND_STATE,
    katib_defaults: Some(KatibDefaults {
        success: "Complete",
        failure: "Failed",
    }),
    pods: Pods::OwnedWithLabel("jobset.sigs.k8s.io/jobset-name"),
    usual_spec: r#""suspend": false"#,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

/// The counts of the one group of Jobs. Zeros are written.
macro_rules! jobs {
    ($counts:literal) => {
        concat!(r#""jobsStatus": [{"name": "node", "#, $counts, "}]")
    };
}

const JOB_PENDING: &str =
    jobs!(r#""active": 1, "ready": 0, "succeeded": 0, "failed": 0, "suspended": 0"#);
const JOB_READY: &str =
    jobs!(r#""active": 1, "ready": 1, "succeeded": 0, "failed": 0, "suspended": 0"#);
const JOB_SUSPENDED: &str =
    jobs!(r#""active": 0, "ready": 0, "succeeded": 0, "failed": 0, "suspended": 1"#);
const JOB_SUCCEEDED: &str =
    jobs!(r#""active": 0, "ready": 0, "succeeded": 1, "failed": 0, "suspended": 0"#);
const JOB_FAILED: &str =
    jobs!(r#""active": 0, "ready": 0, "succeeded": 0, "failed": 1, "suspended": 0"#);

const RESUMED: SampleCondition = is_false("Suspended", "Resumed");
const COMPLETE: SampleCondition =
    is_true("Complete", "AllJobsCompleted").saying("Every Job completed");

/// Most endings are copied from its JobSet, with their reasons.
const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("pending").status(&[JOB_PENDING]),
    running("running").status(&[JOB_READY]),
    running("retrying").status(&[JOB_FAILED]),
    running("suspended")
        .spec(r#""suspend": true"#)
        .status(&[JOB_SUSPENDED])
        .conditions(&[is_true("Suspended", "Suspended")]),
    running("resumed")
        .status(&[JOB_READY])
        .conditions(&[RESUMED]),
    succeeded("succeeded")
        .status(&[JOB_SUCCEEDED])
        .decided_by(COMPLETE),
    succeeded("succeeded after being resumed")
        .status(&[JOB_SUCCEEDED])
        .conditions(&[RESUMED])
        .decided_by(COMPLETE),
    failed("failed")
        .status(&[JOB_FAILED])
        .decided_by(is_true("Failed", "FailedJobs").saying("A Job failed")),
    failed("out of retries")
        .status(&[JOB_FAILED])
        .decided_by(is_true("Failed", "ReachedMaxRestarts").saying("No restart is left")),
    failed("past its deadline")
        .status(&[JOB_READY])
        .decided_by(is_true("Failed", "DeadlineExceeded").saying("It ran for too long")),
    failed("without a runtime")
        .decided_by(is_true("Failed", "TrainingRuntimeNotSupported").saying("No such runtime")),
];
