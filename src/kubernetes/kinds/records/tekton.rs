//! `tekton.dev`: Tekton Pipelines.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE, Pods};
use crate::kubernetes::kinds::sample::{
    COMPLETION_TIME, JUST_CREATED, START_TIME, Sample, failed, is_false, is_true, is_unknown,
    running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "TaskRun",
        source: Upstream::controller(
            "tektoncd/pipeline",
            "3ee1745ae5",
            &[
                "pkg/apis/pipeline/v1/taskrun_types.go",
                "pkg/reconciler/taskrun/taskrun.go",
                "docs/taskruns.md",
            ],
        ),
        pods: Pods::OwnedWithLabel("tekton.dev/taskRun"),
        life_cycle: TASK_RUN,
        ..RUN
    },
    Kind {
        name: "PipelineRun",
        source: Upstream::controller(
            "tektoncd/pipeline",
            "3ee1745ae5",
            &[
                "pkg/apis/pipeline/v1/pipelinerun_types.go",
                "docs/pipelineruns.md",
            ],
        ),
        pods: Pods::OwnedWithLabel("tekton.dev/pipelineRun"),
        life_cycle: PIPELINE_RUN,
        ..RUN
    },
    Kind {
        api_version: "tekton.dev/v1beta1",
        name: "CustomRun",
        note: "As a TaskRun. Each custom task has a controller of its own, which must not report failure while it may retry",
        source: Upstream::second_hand(
            "tektoncd/pipeline",
            "3ee1745ae5",
            &[
                "pkg/apis/pipeline/v1beta1/customrun_types.go",
                "pkg/apis/run/v1beta1/customrunstatus_types.go",
                "docs/customruns.md",
            ],
        ),
        life_cycle: CUSTOM_RUN,
        ..RUN
    },
];

const RUN: Kind = Kind {
    api_version: "tekton.dev/v1",
    note: "Failure is the condition `Succeeded` with status `\"False\"`",
    rule: BuiltinRule::new(
        r#"condition("Succeeded")"#,
        r#"condition("Succeeded", "False")"#,
    ),
    states: &[
        StateField::open(CONDITION_TYPE).others(&["Succeeded"]),
        StateField::complete(CONDITION_STATUS)
            .succeeded(&["True"])
            .failed(&["False"])
            .others(&["Unknown"]),
    ],
    lacks: PHASE_AND_STATE,
    ..Kind::BLANK
};

const EARLIER_ATTEMPT: &str =
    r#""retriesStatus": [{"conditions": [{"type": "Succeeded", "status": "False"}]}]"#;

const TASK_RUN: &[Sample] = &[
    JUST_CREATED,
    running("started")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Started")]),
    running("pending")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Pending")]),
    running("running")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Running")]),
    running("retrying")
        .status(&[EARLIER_ATTEMPT])
        .conditions(&[is_unknown("Succeeded", "ToBeRetried")]),
    succeeded("succeeded")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_true("Succeeded", "Succeeded").saying("Every step is done")),
    succeeded("succeeded after a retry")
        .status(&[START_TIME, COMPLETION_TIME, EARLIER_ATTEMPT])
        .decided_by(is_true("Succeeded", "Succeeded").saying("Every step is done")),
    failed("failed")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "Failed").saying("It did not succeed")),
    failed("failed in a step")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "StepFailed").saying("A step exited with 1")),
    failed("out of memory")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "StepOOM").saying("A step was killed")),
    failed("evicted")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "PodEvicted").saying("The Pod was evicted")),
    failed("unable to pull its image")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "TaskRunImagePullFailed").saying("No such image")),
    failed("invalid")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "TaskRunValidationFailed").saying("The spec is wrong")),
    failed("past its deadline")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "TaskRunTimeout").saying("It ran for too long")),
    failed("cancelled")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "TaskRunCancelled").saying("It was told to stop")),
];

const PIPELINE_RUN: &[Sample] = &[
    JUST_CREATED,
    running("suspended")
        .spec(r#""status": "PipelineRunPending""#)
        .conditions(&[is_unknown("Succeeded", "PipelineRunPending")]),
    running("started")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Started")]),
    running("running")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Running")]),
    running("stopping after a task failed")
        .may_fail()
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "PipelineRunStopping")]),
    running("running its final tasks after being cancelled")
        .may_fail()
        .spec(r#""status": "CancelledRunFinally""#)
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "CancelledRunningFinally")]),
    succeeded("succeeded")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_true("Succeeded", "Succeeded").saying("Every task is done")),
    succeeded("succeeded with skipped tasks")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_true("Succeeded", "Completed").saying("A task was skipped")),
    failed("failed")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "Failed").saying("A task failed")),
    failed("without its Pipeline")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "CouldntGetPipeline").saying("No such Pipeline")),
    failed("invalid")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "PipelineValidationFailed").saying("The spec is wrong")),
    failed("past its deadline")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "PipelineRunTimeout").saying("It ran for too long")),
    failed("cancelled")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "Cancelled").saying("It was told to stop")),
];

const CUSTOM_RUN: &[Sample] = &[
    JUST_CREATED,
    running("started")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Started")]),
    running("running")
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Running")]),
    running("retrying")
        .status(&[START_TIME, EARLIER_ATTEMPT])
        .conditions(&[is_unknown("Succeeded", "Running")]),
    running("being cancelled")
        .may_fail()
        .spec(r#""status": "RunCancelled""#)
        .status(&[START_TIME])
        .conditions(&[is_unknown("Succeeded", "Running")]),
    succeeded("succeeded")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_true("Succeeded", "Succeeded").saying("It is done")),
    succeeded("succeeded after a retry")
        .status(&[START_TIME, COMPLETION_TIME, EARLIER_ATTEMPT])
        .decided_by(is_true("Succeeded", "Succeeded").saying("It is done")),
    failed("failed")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "Failed").saying("It did not succeed")),
    failed("past its deadline")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "CustomRunTimedOut").saying("It ran for too long")),
    failed("cancelled")
        .status(&[START_TIME, COMPLETION_TIME])
        .decided_by(is_false("Succeeded", "CustomRunCancelled").saying("It was told to stop")),
];
