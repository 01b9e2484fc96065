//! `argoproj.io`: Argo Workflows and Argo Rollouts.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        api_version: "argoproj.io/v1alpha1",
        name: "Workflow",
        note: "`Error` is Failed. A suspended Workflow is Running",
        source: Upstream::controller(
            "argoproj/argo-workflows",
            "f016ad89eb",
            &[
                "workflow/controller/operator.go",
                "pkg/apis/workflow/v1alpha1/workflow_phase.go",
            ],
        ),
        rule: BuiltinRule::new(
            r#"status.phase == "Succeeded""#,
            r#"status.phase in ["Failed", "Error"]"#,
        ),
        states: &[
            StateField::complete(PHASE)
                .succeeded(&["Succeeded"])
                .failed(&["Failed", "Error"])
                .others(&["Pending", "Running"]),
            StateField::open(CONDITION_TYPE).others(&[
                "Completed",
                "PodRunning",
                "SpecWarning",
                "SpecError",
                "MetricsError",
                "ArtifactGCError",
            ]),
        ],
        fields: &[
            ("status.nodes.*.phase", Types::STRING),
            ("status.finishedAt", Types::STRING),
        ],
        pods: Pods::OwnedWithLabel("workflows.argoproj.io/workflow"),
        life_cycle: WORKFLOW,
        ..Kind::BLANK
    },
    Kind {
        name: "AnalysisRun",
        source: Upstream::controller(
            "argoproj/argo-rollouts",
            "9f8d111d8f",
            &["analysis/analysis.go"],
        ),
        life_cycle: ANALYSIS_RUN,
        ..ANALYSIS
    },
    Kind {
        name: "Experiment",
        source: Upstream::controller(
            "argoproj/argo-rollouts",
            "9f8d111d8f",
            &["experiments/experiment.go", "experiments/conditions.go"],
        ),
        life_cycle: EXPERIMENT,
        ..ANALYSIS
    },
];

const ANALYSIS: Kind = Kind {
    api_version: "argoproj.io/v1alpha1",
    note: "Success is spelled `Successful`. `Error` is Failed, and so is `Inconclusive`",
    rule: BuiltinRule::new(
        r#"status.phase == "Successful""#,
        r#"status.phase in ["Failed", "Error", "Inconclusive"]"#,
    ),
    states: &[StateField::complete(PHASE)
        .succeeded(&["Successful"])
        .failed(&["Failed", "Error", "Inconclusive"])
        .others(&["Pending", "Running"])],
    ..Kind::BLANK
};

const UNFINISHED: &str = r#""startedAt": "2026-01-01T10:00:00Z", "finishedAt": null"#;
const FINISHED: &str =
    r#""startedAt": "2026-01-01T10:00:00Z", "finishedAt": "2026-01-01T10:05:00Z""#;

const POD_RUNNING: &[SampleCondition] = &[is_true("PodRunning", "")];
const NO_POD_RUNNING: &[SampleCondition] = &[is_false("PodRunning", "")];
const COMPLETED: &[SampleCondition] = &[is_false("PodRunning", ""), is_true("Completed", "")];

/// The phases of the node for the whole Workflow, and of two Pods under it.
macro_rules! nodes {
    ($whole:literal, $first:literal, $second:literal) => {
        concat!(
            r#""nodes": {"example": {"phase": ""#,
            $whole,
            r#""}, "example-1": {"type": "Pod", "phase": ""#,
            $first,
            r#""}, "example-2": {"type": "Pod", "phase": ""#,
            $second,
            r#""}}"#
        )
    };
}

const WORKFLOW: &[Sample] = &[
    JUST_CREATED,
    running("queued").status(&[r#""phase": "Pending", "startedAt": null, "finishedAt": null"#]),
    running("pending")
        .status(&[
            r#""phase": "Running""#,
            UNFINISHED,
            nodes!("Running", "Pending", "Pending"),
        ])
        .conditions(NO_POD_RUNNING),
    running("running")
        .status(&[
            r#""phase": "Running""#,
            UNFINISHED,
            nodes!("Running", "Running", "Running"),
        ])
        .conditions(POD_RUNNING),
    running("partly done")
        .status(&[
            r#""phase": "Running""#,
            UNFINISHED,
            nodes!("Running", "Succeeded", "Running"),
        ])
        .conditions(POD_RUNNING),
    running("retrying")
        .status(&[
            r#""phase": "Running""#,
            UNFINISHED,
            nodes!("Running", "Failed", "Running"),
        ])
        .conditions(POD_RUNNING),
    running("suspended")
        .spec(r#""suspend": true"#)
        .status(&[
            r#""phase": "Running""#,
            UNFINISHED,
            nodes!("Running", "Succeeded", "Succeeded"),
        ])
        .conditions(NO_POD_RUNNING),
    succeeded("succeeded")
        .status(&[
            r#""phase": "Succeeded""#,
            FINISHED,
            nodes!("Succeeded", "Succeeded", "Succeeded"),
        ])
        .conditions(COMPLETED),
    succeeded("succeeded after a retry")
        .status(&[
            r#""phase": "Succeeded""#,
            FINISHED,
            nodes!("Succeeded", "Failed", "Succeeded"),
        ])
        .conditions(COMPLETED),
    failed("failed")
        .status(&[
            r#""phase": "Failed", "message": "A step failed""#,
            FINISHED,
            nodes!("Failed", "Succeeded", "Failed"),
        ])
        .conditions(COMPLETED)
        .expect_message("A step failed"),
    failed("stopped")
        .spec(r#""shutdown": "Stop""#)
        .status(&[
            r#""phase": "Failed", "message": "It was told to stop""#,
            FINISHED,
            nodes!("Failed", "Failed", "Failed"),
        ])
        .conditions(COMPLETED)
        .expect_message("It was told to stop"),
    failed("invalid")
        .status(&[
            r#""phase": "Failed", "message": "The spec is wrong""#,
            FINISHED,
        ])
        .conditions(&[is_true("Completed", "")])
        .expect_message("The spec is wrong"),
    failed("ended by an error")
        .status(&[
            r#""phase": "Error", "message": "A Pod was deleted""#,
            FINISHED,
            nodes!("Error", "Succeeded", "Error"),
        ])
        .conditions(COMPLETED)
        .expect_message("A Pod was deleted"),
];

const ANALYSIS_RUN: &[Sample] = &[
    JUST_CREATED,
    running("running").status(&[
        r#""phase": "Running""#,
        r#""metricResults": [{"phase": "Running", "successful": 1}]"#,
    ]),
    running("running after a bad measurement").status(&[
        r#""phase": "Running""#,
        r#""metricResults": [{"phase": "Running", "failed": 1}]"#,
    ]),
    succeeded("succeeded").status(&[
        r#""phase": "Successful""#,
        r#""metricResults": [{"phase": "Successful", "successful": 3}]"#,
    ]),
    succeeded("succeeded after a bad measurement").status(&[
        r#""phase": "Successful""#,
        r#""metricResults": [{"phase": "Successful", "successful": 2, "failed": 1}]"#,
    ]),
    succeeded("terminated")
        .may_fail()
        .spec(r#""terminate": true"#)
        .status(&[
            r#""phase": "Successful", "message": "It was told to stop""#,
            r#""metricResults": [{"phase": "Successful", "successful": 1}]"#,
        ])
        .expect_message("It was told to stop"),
    failed("failed")
        .status(&[
            r#""phase": "Failed", "message": "Too many bad measurements""#,
            r#""metricResults": [{"phase": "Failed", "failed": 2}]"#,
        ])
        .expect_message("Too many bad measurements"),
    failed("inconclusive")
        .may_succeed()
        .status(&[
            r#""phase": "Inconclusive", "message": "Neither good nor bad""#,
            r#""metricResults": [{"phase": "Inconclusive", "inconclusive": 1}]"#,
        ])
        .expect_message("Neither good nor bad"),
    failed("ended by an error")
        .status(&[
            r#""phase": "Error", "message": "Nothing could be measured""#,
            r#""metricResults": [{"phase": "Error", "error": 5}]"#,
        ])
        .expect_message("Nothing could be measured"),
    failed("invalid")
        .status(&[r#""phase": "Error", "message": "The spec is wrong""#])
        .expect_message("The spec is wrong"),
];

const AVAILABLE: &[SampleCondition] = &[is_true("Progressing", "NewReplicaSetAvailable")];

/// Its one condition stays true after a failure.
const EXPERIMENT: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[r#""phase": "Pending""#])
        .conditions(&[is_true("Progressing", "ReplicaSetUpdated")]),
    running("running")
        .status(&[
            r#""phase": "Running""#,
            r#""analysisRuns": [{"name": "check", "phase": "Running"}]"#,
        ])
        .conditions(AVAILABLE),
    succeeded("succeeded")
        .status(&[
            r#""phase": "Successful""#,
            r#""analysisRuns": [{"name": "check", "phase": "Successful"}]"#,
        ])
        .conditions(&[is_false("Progressing", "ExperimentCompleted")]),
    failed("failed")
        .status(&[
            r#""phase": "Failed", "message": "An analysis failed""#,
            r#""analysisRuns": [{"name": "check", "phase": "Failed"}]"#,
        ])
        .expect_message("An analysis failed")
        .conditions(AVAILABLE),
    failed("inconclusive")
        .may_succeed()
        .status(&[
            r#""phase": "Inconclusive", "message": "Neither good nor bad""#,
            r#""analysisRuns": [{"name": "check", "phase": "Inconclusive"}]"#,
        ])
        .expect_message("Neither good nor bad")
        .conditions(AVAILABLE),
    failed("ended by an error")
        .status(&[
            r#""phase": "Error", "message": "No such template""#,
            r#""analysisRuns": [{"name": "check", "phase": "Error"}]"#,
        ])
        .expect_message("No such template")
        .conditions(AVAILABLE),
];
