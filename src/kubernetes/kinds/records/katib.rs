//! `kubeflow.org`: Katib's own kinds.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::sample::{
    COMPLETION_TIME, JUST_CREATED, START_TIME, Sample, SampleCondition, failed, is_false, is_true,
    running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        api_version: "kubeflow.org/v1beta1",
        name: "Experiment",
        note: "Reaching the limit on trials is success, even if the goal was missed",
        source: Upstream::controller(
            "kubeflow/katib",
            "33c8ff4e5d",
            &[
                "pkg/controller.v1beta1/experiment/util/status_util.go",
                "pkg/apis/controller/experiments/v1beta1/util.go",
            ],
        ),
        rule: BuiltinRule::new(r#"condition("Succeeded")"#, r#"condition("Failed")"#),
        states: &[StateField::complete(CONDITION_TYPE)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Created", "Running", "Restarting"])],
        lacks: PHASE_AND_STATE,
        omitted_when_zero: &[
            "status.trials",
            "status.trialsPending",
            "status.trialsRunning",
            "status.trialsSucceeded",
            "status.trialsFailed",
            "status.trialsKilled",
            "status.trialsEarlyStopped",
            "status.trialMetricsUnavailable",
        ],
        usual_spec: r#""maxTrialCount": 4, "maxFailedTrialCount": 2"#,
        life_cycle: EXPERIMENT,
        ..Kind::BLANK
    },
    Kind {
        api_version: "kubeflow.org/v1beta1",
        name: "Trial",
        note: "An `EarlyStopped` Trial has succeeded, even without metrics. Any other with `MetricsUnavailable`, or a `Killed` one, has failed",
        source: Upstream::controller(
            "kubeflow/katib",
            "33c8ff4e5d",
            &[
                "pkg/controller.v1beta1/trial/trial_controller_util.go",
                "pkg/apis/controller/trials/v1beta1/util.go",
                "pkg/earlystopping/v1beta1/medianstop/service.py",
            ],
        ),
        rule: BuiltinRule::new(
            r#"condition("Succeeded") || condition("EarlyStopped")"#,
            r#"condition("Failed") || condition("Killed") || condition("MetricsUnavailable") && !condition("EarlyStopped")"#,
        ),
        states: &[StateField::complete(CONDITION_TYPE)
            .succeeded(&["Succeeded", "EarlyStopped"])
            .failed(&["Failed", "Killed", "MetricsUnavailable"])
            .others(&["Created", "Running"])],
        lacks: PHASE_AND_STATE,
        life_cycle: TRIAL,
        ..Kind::BLANK
    },
];

const CREATED: SampleCondition = is_true("Created", "<Kind>Created");
const RUNNING: SampleCondition = is_true("Running", "<Kind>Running");
const STOPPED: SampleCondition = is_false("Running", "<Kind>Running");

const EXPERIMENT: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[START_TIME])
        .conditions(&[CREATED]),
    running("running")
        .status(&[
            START_TIME,
            r#""trials": 2, "trialsPending": 1, "trialsRunning": 1"#,
        ])
        .conditions(&[CREATED, RUNNING]),
    running("partly done")
        .status(&[
            START_TIME,
            r#""trials": 3, "trialsRunning": 1, "trialsSucceeded": 1, "trialsFailed": 1"#,
        ])
        .conditions(&[CREATED, RUNNING]),
    // It had succeeded, and then its limit on trials was raised.
    running("resumed")
        .spec(r#""maxTrialCount": 8, "maxFailedTrialCount": 2"#)
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""trials": 5, "trialsRunning": 1, "trialsSucceeded": 4"#,
        ])
        .conditions(&[
            CREATED,
            is_true("Restarting", "ExperimentRestarting"),
            RUNNING,
        ]),
    succeeded("at its goal")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""trials": 2, "trialsSucceeded": 2"#,
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Succeeded", "ExperimentGoalReached").saying("The goal was met")),
    succeeded("at its limit on trials")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""trials": 4, "trialsSucceeded": 2, "trialsEarlyStopped": 1, "trialsFailed": 1"#,
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(
            is_true("Succeeded", "ExperimentMaxTrialsReached").saying("Every trial has run"),
        ),
    succeeded("out of suggestions")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""trials": 3, "trialsSucceeded": 3"#,
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(
            is_true("Succeeded", "ExperimentSuggestionEndReached").saying("Nothing is left to try"),
        ),
    failed("failed")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""trials": 3, "trialsSucceeded": 1, "trialsFailed": 2"#,
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Failed", "ExperimentFailed").saying("Too many trials failed")),
    failed("failed for lack of metrics")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""trials": 2, "trialMetricsUnavailable": 2"#,
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Failed", "ExperimentFailed").saying("Too many trials failed")),
    failed("failed before any trial")
        .status(&[START_TIME])
        .conditions(&[CREATED])
        .decided_by(is_true("Failed", "ExperimentFailed").saying("The algorithm failed")),
];

const OBSERVATION: &str = r#""observation": {"metrics": [{"name": "loss", "latest": "0.2"}]}"#;
const NO_OBSERVATION: &str =
    r#""observation": {"metrics": [{"name": "loss", "latest": "unavailable"}]}"#;

/// The API also has `Killed`, but no controller sets it.
const TRIAL: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[START_TIME])
        .conditions(&[CREATED]),
    running("running")
        .status(&[START_TIME])
        .conditions(&[CREATED, RUNNING]),
    succeeded("succeeded")
        .status(&[START_TIME, COMPLETION_TIME, OBSERVATION])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Succeeded", "TrialSucceeded").saying("The job succeeded")),
    succeeded("stopped early")
        .may_fail()
        .status(&[START_TIME, OBSERVATION])
        .conditions(&[CREATED, RUNNING])
        .decided_by(is_true("EarlyStopped", "TrialEarlyStopped").saying("It showed no promise")),
    // Its Experiment counts it as stopped early, and not towards the limit on failed trials.
    succeeded("stopped early, with MetricsUnavailable")
        .may_fail()
        .status(&[START_TIME, COMPLETION_TIME, NO_OBSERVATION])
        .conditions(&[
            CREATED,
            is_true("EarlyStopped", "TrialEarlyStopped"),
            STOPPED,
            is_true("MetricsUnavailable", "MetricsUnavailable"),
        ])
        .expect_reason("TrialEarlyStopped"),
    failed("failed")
        .status(&[START_TIME, COMPLETION_TIME])
        .conditions(&[CREATED, STOPPED])
        .decided_by(
            is_true("Failed", "TrialFailed. Job reason: BackoffLimitExceeded")
                .saying("The job failed"),
        ),
    failed("ended without metrics")
        .may_succeed()
        .status(&[START_TIME, COMPLETION_TIME, NO_OBSERVATION])
        .conditions(&[CREATED, STOPPED])
        .decided_by(
            is_true("MetricsUnavailable", "MetricsUnavailable").saying("No metric was reported"),
        ),
];
