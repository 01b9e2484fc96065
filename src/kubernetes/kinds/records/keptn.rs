//! `lifecycle.keptn.sh`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{
    END_TIME, JUST_CREATED, START_TIME, Sample, failed, running, succeeded,
};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        api_version: "lifecycle.keptn.sh/v1",
        name: "KeptnTask",
        note: "The state is in `status.status`",
        source: Upstream::controller(
            "keptn/lifecycle-toolkit",
            "40e195d78d",
            &[
                "lifecycle-operator/controllers/lifecycle/keptntask/controller.go",
                "lifecycle-operator/controllers/lifecycle/keptntask/job_utils.go",
            ],
        ),
        rule: BuiltinRule::new(
            r#"status.status == "Succeeded""#,
            r#"status.status == "Failed""#,
        ),
        states: &[StateField::open("status.status")
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Pending", "Progressing"])],
        life_cycle: TASK,
        ..Kind::BLANK
    },
    Kind {
        api_version: "lifecycle.keptn.sh/v1",
        name: "KeptnEvaluation",
        note: "An objective that fails is retried, so only `overallStatus` counts",
        source: Upstream::controller(
            "keptn/lifecycle-toolkit",
            "40e195d78d",
            &["lifecycle-operator/controllers/lifecycle/keptnevaluation/controller.go"],
        ),
        rule: BuiltinRule::new(
            r#"status.overallStatus == "Succeeded""#,
            r#"status.overallStatus == "Failed""#,
        ),
        states: &[StateField::open("status.overallStatus")
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Pending", "Progressing"])],
        pods: Pods::None,
        usual_spec: r#""retries": 3"#,
        life_cycle: EVALUATION,
        ..Kind::BLANK
    },
];

/// A failure has the reason of the Job that ran the task.
const TASK: &[Sample] = &[
    JUST_CREATED,
    running("pending").status(&[START_TIME, r#""status": "Pending""#]),
    running("running").status(&[START_TIME, r#""status": "Progressing""#]),
    succeeded("succeeded").status(&[START_TIME, END_TIME, r#""status": "Succeeded""#]),
    failed("out of retries")
        .status(&[
            START_TIME,
            END_TIME,
            r#""status": "Failed""#,
            r#""reason": "BackoffLimitExceeded", "message": "Too many Pods failed""#,
        ])
        .expect_reason("BackoffLimitExceeded")
        .expect_message("Too many Pods failed"),
    failed("past its deadline")
        .status(&[
            START_TIME,
            END_TIME,
            r#""status": "Failed""#,
            r#""reason": "DeadlineExceeded", "message": "It ran for too long""#,
        ])
        .expect_reason("DeadlineExceeded")
        .expect_message("It ran for too long"),
];

const EVALUATION: &[Sample] = &[
    JUST_CREATED,
    running("retrying").status(&[
        START_TIME,
        r#""overallStatus": "Progressing", "retryCount": 1"#,
        r#""evaluationStatus": {"cpu": {"status": "Failed"}}"#,
    ]),
    succeeded("succeeded").status(&[
        START_TIME,
        END_TIME,
        r#""overallStatus": "Succeeded", "retryCount": 1"#,
        r#""evaluationStatus": {"cpu": {"status": "Succeeded"}}"#,
    ]),
    failed("out of retries").status(&[
        START_TIME,
        END_TIME,
        r#""overallStatus": "Failed", "retryCount": 3"#,
        r#""evaluationStatus": {"cpu": {"status": "Failed"}}"#,
    ]),
];
