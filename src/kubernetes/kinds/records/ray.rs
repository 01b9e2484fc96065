//! `ray.io`: KubeRay.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::sample::{
    END_TIME, JUST_CREATED, START_TIME, Sample, failed, running, succeeded,
};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "ray.io/v1",
    name: "RayJob",
    note: "`jobStatus` counts only once the deployment is `Complete`. `ValidationFailed` is Failed",
    source: Upstream::controller(
        "ray-project/kuberay",
        "feeaf72fac",
        &[
            "ray-operator/controllers/ray/rayjob_controller.go",
            "ray-operator/apis/ray/v1/rayjob_types.go",
        ],
    ),
    rule: BuiltinRule::new(
        r#"status.jobDeploymentStatus == "Complete" && status.jobStatus == "SUCCEEDED""#,
        concat!(
            r#"status.jobDeploymentStatus in ["Failed", "ValidationFailed"]"#,
            r#" || (status.jobDeploymentStatus == "Complete" && !(status.jobStatus == "SUCCEEDED"))"#
        ),
    ),
    states: &[
        StateField::open("status.jobDeploymentStatus")
            .succeeded(&["Complete"])
            .failed(&["Failed", "ValidationFailed"])
            .others(&[
                "Initializing",
                "Waiting",
                "Running",
                "Retrying",
                "Suspending",
                "Suspended",
            ]),
        // `FAILED` also shows as a failed deployment. `STOPPED` shows nowhere else.
        StateField::complete("status.jobStatus")
            .succeeded(&["SUCCEEDED"])
            .failed(&["STOPPED"])
            .others(&["FAILED", "PENDING", "RUNNING"]),
    ],
    lacks: &["status.phase", "status.state", "status.conditions"],
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const NO_ATTEMPT_ENDED: &str = r#""succeeded": 0, "failed": 0"#;
const ONE_FAILURE: &str = r#""succeeded": 0, "failed": 1"#;

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("starting its cluster").status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Initializing""#,
        NO_ATTEMPT_ENDED,
    ]),
    running("waiting for the user to submit").status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Waiting""#,
        NO_ATTEMPT_ENDED,
    ]),
    running("pending").status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Running", "jobStatus": "PENDING""#,
        NO_ATTEMPT_ENDED,
    ]),
    running("running").status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Running", "jobStatus": "RUNNING""#,
        NO_ATTEMPT_ENDED,
    ]),
    running("retrying").may_fail().status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Retrying", "jobStatus": "FAILED""#,
        ONE_FAILURE,
    ]),
    running("suspending").spec(r#""suspend": true"#).status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Suspending", "jobStatus": "RUNNING""#,
        NO_ATTEMPT_ENDED,
    ]),
    running("suspended").spec(r#""suspend": true"#).status(&[
        START_TIME,
        r#""jobDeploymentStatus": "Suspended""#,
        NO_ATTEMPT_ENDED,
    ]),
    running("waiting for its submitter (SUCCEEDED)")
        .may_succeed()
        .status(&[
            START_TIME,
            r#""jobDeploymentStatus": "Running", "jobStatus": "SUCCEEDED""#,
            NO_ATTEMPT_ENDED,
        ]),
    succeeded("succeeded")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED""#,
            r#""succeeded": 1, "failed": 0, "message": "The job is done""#,
        ])
        .expect_message("The job is done"),
    succeeded("succeeded after a retry")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED""#,
            r#""succeeded": 1, "failed": 1, "message": "The job is done""#,
        ])
        .expect_message("The job is done"),
    failed("failed")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed", "jobStatus": "FAILED""#,
            ONE_FAILURE,
            r#""reason": "AppFailed", "message": "The entry point failed""#,
        ])
        .expect_reason("AppFailed")
        .expect_message("The entry point failed"),
    failed("never submitted")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed""#,
            ONE_FAILURE,
            r#""reason": "SubmissionFailed", "message": "The submitter failed""#,
        ])
        .expect_reason("SubmissionFailed")
        .expect_message("The submitter failed"),
    failed("past its deadline")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed", "jobStatus": "RUNNING""#,
            ONE_FAILURE,
            r#""reason": "DeadlineExceeded", "message": "It ran for too long""#,
        ])
        .expect_reason("DeadlineExceeded")
        .expect_message("It ran for too long"),
    failed("past its deadline at the very end (SUCCEEDED)")
        .may_succeed()
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed", "jobStatus": "SUCCEEDED""#,
            ONE_FAILURE,
            r#""reason": "DeadlineExceeded", "message": "It ran for too long""#,
        ])
        .expect_reason("DeadlineExceeded")
        .expect_message("It ran for too long"),
    failed("too slow to start")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed""#,
            ONE_FAILURE,
            r#""reason": "PreRunningDeadlineExceeded", "message": "No cluster came up""#,
        ])
        .expect_reason("PreRunningDeadlineExceeded")
        .expect_message("No cluster came up"),
    failed("out of touch with its cluster")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed", "jobStatus": "RUNNING""#,
            ONE_FAILURE,
            r#""reason": "JobStatusCheckTimeoutExceeded""#,
            r#""message": "No answer came""#,
        ])
        .expect_reason("JobStatusCheckTimeoutExceeded")
        .expect_message("No answer came"),
    failed("left behind by its submitter")
        .status(&[
            START_TIME,
            END_TIME,
            r#""jobDeploymentStatus": "Failed", "jobStatus": "FAILED""#,
            ONE_FAILURE,
            r#""reason": "JobDeploymentStatusTransitionGracePeriodExceeded""#,
            r#""message": "The job did not end""#,
        ])
        .expect_reason("JobDeploymentStatusTransitionGracePeriodExceeded")
        .expect_message("The job did not end"),
    failed("invalid")
        .status(&[
            r#""jobDeploymentStatus": "ValidationFailed""#,
            r#""reason": "ValidationFailed", "message": "The spec is wrong""#,
        ])
        .expect_reason("ValidationFailed")
        .expect_message("The spec is wrong"),
    failed("stopped (Complete)").may_succeed().status(&[
        START_TIME,
        END_TIME,
        r#""jobDeploymentStatus": "Complete", "jobStatus": "STOPPED""#,
        NO_ATTEMPT_ENDED,
    ]),
];
