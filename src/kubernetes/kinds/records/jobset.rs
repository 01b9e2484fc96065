//! `jobset.x-k8s.io`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE, Pods};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "jobset.x-k8s.io/v1alpha2",
    name: "JobSet",
    note: "Success is spelled `Completed`",
    source: Upstream::controller(
        "kubernetes-sigs/jobset",
        "08dfbdfd68",
        &[
            "pkg/controllers/jobset_controller.go",
            "pkg/controllers/failure_policy.go",
            "pkg/controllers/startup_policy.go",
        ],
    ),
    rule: BuiltinRule::new(r#"condition("Completed")"#, r#"condition("Failed")"#),
    states: &[
        StateField::open(CONDITION_TYPE)
            .succeeded(&["Completed"])
            .failed(&["Failed"])
            .others(&[
                "Suspended",
                "StartupPolicyInProgress",
                "StartupPolicyCompleted",
                "RestartingJobSet",
            ]),
        StateField::complete("status.terminalState")
            .succeeded(&["Completed"])
            .failed(&["Failed"]),
    ],
    fields: &[("status.replicatedJobsStatus.#.failed", Types::NUMBER)],
    lacks: PHASE_AND_STATE,
    pods: Pods::OwnedWithLabel("jobset.sigs.k8s.io/jobset-name"),
    usual_spec: r#""suspend": false"#,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

/// The counts of the one group of Jobs. Zeros are written.
macro_rules! jobs {
    ($counts:literal) => {
        concat!(
            r#""replicatedJobsStatus": [{"name": "node", "#,
            $counts,
            "}]"
        )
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

const NO_RESTART: &str = r#""restarts": 0"#;
const ONE_RESTART: &str = r#""restarts": 1, "restartsCountTowardsMax": 1"#;
const ENDED_WELL: &str = r#""terminalState": "Completed""#;
const ENDED_BADLY: &str = r#""terminalState": "Failed""#;

const RESUMED: SampleCondition = is_false("Suspended", "ResumeJobs");
const COMPLETED: SampleCondition =
    is_true("Completed", "AllJobsCompleted").saying("Every Job completed");

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("pending").status(&[NO_RESTART, JOB_PENDING]),
    running("starting in order")
        .status(&[NO_RESTART, JOB_PENDING])
        .conditions(&[is_true(
            "StartupPolicyInProgress",
            "InOrderStartupPolicyInProgress",
        )]),
    running("started in order")
        .status(&[NO_RESTART, JOB_READY])
        .conditions(&[
            is_false("StartupPolicyInProgress", "InOrderStartupPolicyInProgress"),
            is_true("StartupPolicyCompleted", "InOrderStartupPolicyCompleted"),
        ]),
    running("running").status(&[NO_RESTART, JOB_READY]),
    running("retrying")
        .status(&[ONE_RESTART, JOB_FAILED])
        .conditions(&[is_true("RestartingJobSet", "DefaultFailurePolicy")]),
    running("suspended")
        .spec(r#""suspend": true"#)
        .status(&[NO_RESTART, JOB_SUSPENDED])
        .conditions(&[is_true("Suspended", "SuspendedJobs")]),
    running("resumed")
        .status(&[NO_RESTART, JOB_READY])
        .conditions(&[RESUMED]),
    succeeded("succeeded")
        .status(&[NO_RESTART, JOB_SUCCEEDED, ENDED_WELL])
        .decided_by(COMPLETED),
    succeeded("succeeded after a retry")
        .status(&[ONE_RESTART, JOB_SUCCEEDED, ENDED_WELL])
        .conditions(&[is_false("RestartingJobSet", "JobSetCompleted")])
        .decided_by(COMPLETED),
    succeeded("succeeded after being resumed")
        .status(&[NO_RESTART, JOB_SUCCEEDED, ENDED_WELL])
        .conditions(&[RESUMED])
        .decided_by(COMPLETED),
    failed("failed")
        .status(&[NO_RESTART, JOB_FAILED, ENDED_BADLY])
        .decided_by(is_true("Failed", "FailedJobs").saying("A Job failed")),
    failed("out of retries")
        .status(&[ONE_RESTART, JOB_FAILED, ENDED_BADLY])
        .conditions(&[is_false("RestartingJobSet", "JobSetFailed")])
        .decided_by(is_true("Failed", "ReachedMaxRestarts").saying("No restart is left")),
    failed("failed by its failure policy")
        .status(&[NO_RESTART, JOB_FAILED, ENDED_BADLY])
        .decided_by(is_true("Failed", "FailJobSetFailurePolicyAction").saying("A rule matched")),
];
