//! `kubeflow.org`: the jobs of the Training Operator and the MPI Operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, KatibDefaults, Kind, Pods, REPLICA_COUNTERS};
use crate::kubernetes::kinds::sample::{
    COMPLETION_TIME, JUST_CREATED, START_TIME, Sample, SampleCondition, failed, is_false, is_true,
    running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

/// The code that the Training Operator's controllers share, and that of one of them.
macro_rules! training_operator {
    ($controller:literal) => {
        Upstream::controller(
            "kubeflow/trainer",
            "3a3a1da8d5",
            &[
                "pkg/util/status.go",
                "pkg/controller.v1/common/job.go",
                concat!("pkg/controller.v1/", $controller),
            ],
        )
    };
}

const KATIB_DEFAULTS: KatibDefaults = KatibDefaults {
    success: "Succeeded",
    failure: "Failed",
};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "TFJob",
        source: training_operator!("tensorflow/tfjob_controller.go"),
        replica_types: &["Chief", "Master", "PS", "Worker", "Evaluator"],
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
    Kind {
        name: "PyTorchJob",
        source: training_operator!("pytorch/pytorchjob_controller.go"),
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
    Kind {
        name: "XGBoostJob",
        source: training_operator!("xgboost/xgboostjob_controller.go"),
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
    Kind {
        name: "PaddleJob",
        source: training_operator!("paddlepaddle/paddlepaddle_controller.go"),
        ..TRAINING
    },
    Kind {
        name: "JAXJob",
        source: training_operator!("jax/jaxjob_controller.go"),
        replica_types: &["Worker"],
        life_cycle: WORKERS_ONLY,
        ..TRAINING
    },
    Kind {
        api_version: "kubeflow.org/v2beta1",
        name: "MPIJob",
        source: Upstream::controller(
            "kubeflow/mpi-operator",
            "caa3c47fc4",
            &[
                "pkg/controller/mpi_job_controller.go",
                "pkg/controller/mpi_job_controller_status.go",
            ],
        ),
        replica_types: &["Launcher", "Worker"],
        katib_defaults: Some(KATIB_DEFAULTS),
        life_cycle: WITH_LAUNCHER,
        ..TRAINING
    },
];

const TRAINING: Kind = Kind {
    api_version: "kubeflow.org/v1",
    note: "With both outcomes true, Failed wins",
    rule: BuiltinRule::new(r#"condition("Succeeded")"#, r#"condition("Failed")"#),
    states: &[StateField::complete(CONDITION_TYPE)
        .succeeded(&["Succeeded"])
        .failed(&["Failed"])
        .others(&["Created", "Running", "Restarting", "Suspended"])],
    lacks: &[
        "status.phase",
        "status.state",
        "status.active",
        "status.succeeded",
        "status.failed",
    ],
    omitted_when_zero: REPLICA_COUNTERS,
    replica_types: &["Master", "Worker"],
    pods: Pods::OwnedWithLabel("training.kubeflow.org/job-name"),
    usual_spec: r#""runPolicy": {"suspend": false}"#,
    life_cycle: WITH_LEAD,
    ..Kind::BLANK
};

/// The counters of the leading replica, if the kind has one, and of the workers.
macro_rules! replicas {
    ($lead:literal, $workers:literal) => {
        concat!(
            r#""replicaStatuses": {"<Lead>": "#,
            $lead,
            r#", "Worker": "#,
            $workers,
            "}"
        )
    };
    ($workers:literal) => {
        concat!(r#""replicaStatuses": {"Worker": "#, $workers, "}")
    };
}

const SUSPEND: &str = r#""runPolicy": {"suspend": true}"#;
const NONE_ACTIVE: &str = replicas!("{}", "{}");
const ALL_ACTIVE: &str = replicas!(r#"{"active": 1}"#, r#"{"active": 2}"#);

const CREATED: SampleCondition = is_true("Created", "<Kind>Created");
const RUNNING: SampleCondition = is_true("Running", "<Kind>Running");
const STOPPED: SampleCondition = is_false("Running", "<Kind>Running");
/// It takes the place of `Running`, and stays true if the job then fails.
const RESTARTING: SampleCondition = is_true("Restarting", "<Kind>Restarting");
const RESUMED: SampleCondition = is_false("Suspended", "<Kind>Resumed");
const SUCCEEDED: SampleCondition =
    is_true("Succeeded", "<Kind>Succeeded").saying("The training is done");
const FAILED: SampleCondition = is_true("Failed", "<Kind>Failed").saying("A replica failed");
const OUT_OF_RETRIES: SampleCondition = FAILED.saying("Too many replicas failed");
const PAST_DEADLINE: SampleCondition = FAILED.saying("It ran for too long");
const SUSPENDED: &[SampleCondition] = &[
    CREATED,
    is_false("Running", "<Kind>Suspended"),
    is_true("Suspended", "<Kind>Suspended"),
];

/// The job succeeds when its master or chief does.
const WITH_LEAD: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[START_TIME, NONE_ACTIVE])
        .conditions(&[CREATED]),
    running("running")
        .status(&[START_TIME, ALL_ACTIVE])
        .conditions(&[CREATED, RUNNING]),
    running("partly done")
        .status(&[
            START_TIME,
            replicas!(r#"{"active": 1}"#, r#"{"active": 1, "succeeded": 1}"#),
        ])
        .conditions(&[CREATED, RUNNING]),
    running("retrying")
        .status(&[
            START_TIME,
            replicas!(r#"{"failed": 1}"#, r#"{"active": 1, "failed": 1}"#),
        ])
        .conditions(&[CREATED, RESTARTING]),
    running("suspended")
        .spec(SUSPEND)
        .status(&[START_TIME, NONE_ACTIVE])
        .conditions(SUSPENDED),
    running("resumed")
        .status(&[START_TIME, ALL_ACTIVE])
        .conditions(&[CREATED, RESUMED, RUNNING]),
    succeeded("succeeded")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"succeeded": 1}"#, r#"{"succeeded": 2}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(SUCCEEDED),
    succeeded("succeeded before its workers")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"succeeded": 1}"#, r#"{"active": 2}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(SUCCEEDED),
    failed("failed")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"failed": 1}"#, r#"{"active": 2}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(FAILED),
    failed("failed in a worker")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"active": 1}"#, r#"{"active": 1, "failed": 1}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(FAILED),
    failed("out of retries")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"failed": 1}"#, r#"{"active": 2}"#),
        ])
        .conditions(&[CREATED, RESTARTING])
        .decided_by(OUT_OF_RETRIES),
    failed("past its deadline")
        .status(&[START_TIME, COMPLETION_TIME, ALL_ACTIVE])
        .conditions(&[CREATED, STOPPED])
        .decided_by(PAST_DEADLINE),
];

/// The job succeeds when all of its workers have.
const WORKERS_ONLY: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[START_TIME, replicas!("{}")])
        .conditions(&[CREATED]),
    running("running")
        .status(&[START_TIME, replicas!(r#"{"active": 2}"#)])
        .conditions(&[CREATED, RUNNING]),
    running("partly done")
        .status(&[START_TIME, replicas!(r#"{"active": 1, "succeeded": 1}"#)])
        .conditions(&[CREATED, RUNNING]),
    running("retrying")
        .status(&[START_TIME, replicas!(r#"{"active": 1, "failed": 1}"#)])
        .conditions(&[CREATED, RESTARTING]),
    running("suspended")
        .spec(SUSPEND)
        .status(&[START_TIME, replicas!("{}")])
        .conditions(SUSPENDED),
    running("resumed")
        .status(&[START_TIME, replicas!(r#"{"active": 2}"#)])
        .conditions(&[CREATED, RESUMED, RUNNING]),
    succeeded("succeeded")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"succeeded": 2}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(SUCCEEDED),
    failed("failed")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"active": 1, "failed": 1}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(FAILED),
    failed("out of retries")
        .status(&[START_TIME, COMPLETION_TIME, replicas!(r#"{"failed": 2}"#)])
        .conditions(&[CREATED, RESTARTING])
        .decided_by(OUT_OF_RETRIES),
    failed("past its deadline")
        .status(&[START_TIME, COMPLETION_TIME, replicas!(r#"{"active": 2}"#)])
        .conditions(&[CREATED, STOPPED])
        .decided_by(PAST_DEADLINE),
];

/// The launcher is a batch Job, which retries by itself and gives the reason for a failure.
const WITH_LAUNCHER: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[START_TIME, NONE_ACTIVE])
        .conditions(&[CREATED]),
    running("running")
        .status(&[START_TIME, ALL_ACTIVE])
        .conditions(&[CREATED, RUNNING]),
    running("retrying")
        .status(&[
            START_TIME,
            replicas!(r#"{"active": 1, "failed": 1}"#, r#"{"active": 2}"#),
        ])
        .conditions(&[CREATED, RUNNING]),
    running("suspended")
        .spec(SUSPEND)
        .status(&[NONE_ACTIVE])
        .conditions(SUSPENDED),
    running("resumed")
        .status(&[START_TIME, ALL_ACTIVE])
        .conditions(&[CREATED, RESUMED, RUNNING]),
    succeeded("succeeded")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"succeeded": 1}"#, "{}"),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(SUCCEEDED),
    succeeded("succeeded after a retry")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"succeeded": 1, "failed": 1}"#, "{}"),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(SUCCEEDED),
    // After the slash comes the reason of the launcher's last Pod, which seldom has one.
    failed("out of retries")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"failed": 7}"#, "{}"),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Failed", "BackoffLimitExceeded/").saying("The launcher kept failing")),
    failed("past its deadline")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            replicas!(r#"{"failed": 1}"#, "{}"),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Failed", "DeadlineExceeded").saying("It ran for too long")),
    failed("evicted")
        .status(&[
            START_TIME,
            replicas!(r#"{"active": 1}"#, r#"{"active": 1, "failed": 1}"#),
        ])
        .conditions(&[CREATED, STOPPED])
        .decided_by(is_true("Failed", "MPIJobEvicted").saying("A worker was evicted")),
];
