//! The core group.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, START_TIME, Sample, SampleCondition, failed, is_false, is_true, running,
    succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "v1",
    name: "Pod",
    note: "Crash loops and pull errors are Running",
    source: Upstream::controller(
        "kubernetes/kubernetes",
        "v1.34.3",
        &[
            "pkg/kubelet/kubelet_pods.go",
            "pkg/kubelet/status/generate.go",
            "pkg/kubelet/eviction/eviction_manager.go",
            "pkg/controller/podgc/gc_controller.go",
        ],
    ),
    rule: BuiltinRule::new(
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed""#,
    ),
    states: &[
        StateField::complete(PHASE)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Pending", "Running", "Unknown"]),
        StateField::open(CONDITION_TYPE).others(&[
            "PodScheduled",
            "PodReadyToStartContainers",
            "Initialized",
            "ContainersReady",
            "Ready",
            "DisruptionTarget",
        ]),
    ],
    fields: &[
        ("spec.containers.#.name", Types::STRING),
        ("spec.initContainers.#.name", Types::STRING),
    ],
    lacks: &[
        "status.state",
        "status.succeeded",
        "status.failed",
        "status.completionTime",
    ],
    pods: Pods::Itself,
    usual_spec: r#""restartPolicy": "Never", "containers": [{"name": "main"}]"#,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

/// The status of the Pod's one container.
macro_rules! container {
    (restarts: $restarts:literal, waiting: $reason:literal) => {
        container!(concat!(
            r#""ready": false, "restartCount": "#,
            $restarts,
            r#", "state": {"waiting": {"reason": ""#,
            $reason,
            r#""}}"#
        ))
    };
    (restarts: $restarts:literal, exit_code: $code:literal, $reason:literal) => {
        container!(concat!(
            r#""ready": false, "restartCount": "#,
            $restarts,
            r#", "state": {"terminated": {"exitCode": "#,
            $code,
            r#", "reason": ""#,
            $reason,
            r#""}}"#
        ))
    };
    ($members:expr) => {
        concat!(r#""containerStatuses": [{"name": "main", "#, $members, "}]")
    };
}

const RESTARTABLE: &str = r#""restartPolicy": "OnFailure", "containers": [{"name": "main"}]"#;
const WITH_INIT_CONTAINER: &str = concat!(
    r#""restartPolicy": "Never", "containers": [{"name": "main"}], "#,
    r#""initContainers": [{"name": "init"}]"#
);

const PENDING: &str = r#""phase": "Pending""#;
const RUNNING: &str = r#""phase": "Running""#;
const SUCCEEDED: &str = r#""phase": "Succeeded""#;
const FAILED: &str = r#""phase": "Failed""#;

const CONTAINER_RUNNING: &str =
    container!(r#""ready": true, "restartCount": 0, "state": {"running": {}}"#);
const CONTAINER_KILLED: &str = container!(restarts: 0, exit_code: 137, "Error");
const INIT_CONTAINER_FAILED: &str = concat!(
    r#""initContainerStatuses": [{"name": "init", "ready": false, "restartCount": 0, "#,
    r#""state": {"terminated": {"exitCode": 1, "reason": "Error"}}}]"#
);

const SCHEDULED: SampleCondition = is_true("PodScheduled", "");
const INITIALIZED: SampleCondition = is_true("Initialized", "");
const NOT_READY: &[SampleCondition] = &[
    SCHEDULED,
    INITIALIZED,
    is_false("ContainersReady", "ContainersNotReady"),
    is_false("Ready", "ContainersNotReady"),
];
const READY: &[SampleCondition] = &[
    SCHEDULED,
    INITIALIZED,
    is_true("ContainersReady", ""),
    is_true("Ready", ""),
];
const AFTER_SUCCESS: &[SampleCondition] = &[
    SCHEDULED,
    is_true("Initialized", "PodCompleted"),
    is_false("ContainersReady", "PodCompleted"),
    is_false("Ready", "PodCompleted"),
];
const AFTER_FAILURE: &[SampleCondition] = &[
    SCHEDULED,
    INITIALIZED,
    is_false("ContainersReady", "PodFailed"),
    is_false("Ready", "PodFailed"),
];

const LIFE_CYCLE: &[Sample] = &[
    // The API server sets the phase itself.
    JUST_CREATED.status(&[PENDING]),
    running("unschedulable")
        .may_fail()
        .status(&[PENDING])
        .conditions(&[is_false("PodScheduled", "Unschedulable")]),
    running("unable to pull its image")
        .may_fail()
        .status(&[
            PENDING,
            START_TIME,
            container!(restarts: 0, waiting: "ImagePullBackOff"),
        ])
        .conditions(NOT_READY),
    running("starting its containers")
        .status(&[
            PENDING,
            START_TIME,
            container!(restarts: 0, waiting: "ContainerCreating"),
        ])
        .conditions(NOT_READY),
    running("running")
        .status(&[RUNNING, START_TIME, CONTAINER_RUNNING])
        .conditions(READY),
    running("retrying")
        .may_fail()
        .spec(RESTARTABLE)
        .status(&[
            RUNNING,
            START_TIME,
            container!(restarts: 0, exit_code: 1, "Error"),
        ])
        .conditions(NOT_READY),
    running("in a crash loop")
        .may_fail()
        .spec(RESTARTABLE)
        .status(&[
            RUNNING,
            START_TIME,
            container!(restarts: 3, waiting: "CrashLoopBackOff"),
        ])
        .conditions(NOT_READY),
    // Only old clusters set this phase.
    running("out of touch with its node")
        .may_fail()
        .status(&[r#""phase": "Unknown""#, START_TIME, CONTAINER_RUNNING])
        .conditions(NOT_READY),
    succeeded("succeeded")
        .status(&[
            SUCCEEDED,
            START_TIME,
            container!(restarts: 0, exit_code: 0, "Completed"),
        ])
        .conditions(AFTER_SUCCESS),
    succeeded("succeeded after a retry")
        .spec(RESTARTABLE)
        .status(&[
            SUCCEEDED,
            START_TIME,
            container!(restarts: 1, exit_code: 0, "Completed"),
        ])
        .conditions(AFTER_SUCCESS),
    failed("failed")
        .status(&[
            FAILED,
            START_TIME,
            container!(restarts: 0, exit_code: 1, "Error"),
        ])
        .conditions(AFTER_FAILURE),
    failed("failed in an init container")
        .spec(WITH_INIT_CONTAINER)
        .status(&[
            FAILED,
            START_TIME,
            INIT_CONTAINER_FAILED,
            container!(restarts: 0, waiting: "PodInitializing"),
        ])
        .conditions(&[
            SCHEDULED,
            is_false("Initialized", "ContainersNotInitialized"),
            is_false("ContainersReady", "PodFailed"),
            is_false("Ready", "PodFailed"),
        ]),
    failed("out of memory")
        .status(&[
            FAILED,
            START_TIME,
            container!(restarts: 0, exit_code: 137, "OOMKilled"),
        ])
        .conditions(AFTER_FAILURE),
    failed("evicted")
        .status(&[
            FAILED,
            START_TIME,
            CONTAINER_KILLED,
            r#""reason": "Evicted", "message": "The node ran short of memory""#,
        ])
        .conditions(&[
            is_true("DisruptionTarget", "TerminationByKubelet"),
            SCHEDULED,
            INITIALIZED,
            is_false("ContainersReady", "PodFailed"),
            is_false("Ready", "PodFailed"),
        ])
        .expect_reason("Evicted")
        .expect_message("The node ran short of memory"),
    failed("past its deadline")
        .status(&[
            FAILED,
            START_TIME,
            CONTAINER_KILLED,
            r#""reason": "DeadlineExceeded", "message": "It ran for too long""#,
        ])
        .conditions(AFTER_FAILURE)
        .expect_reason("DeadlineExceeded")
        .expect_message("It ran for too long"),
    failed("rejected by its node")
        .status(&[
            FAILED,
            START_TIME,
            r#""reason": "OutOfcpu", "message": "The node has too little CPU""#,
        ])
        .expect_reason("OutOfcpu")
        .expect_message("The node has too little CPU"),
    // No kubelet is left to report that the container has stopped.
    failed("lost with its node")
        .status(&[FAILED, START_TIME, CONTAINER_RUNNING])
        .conditions(&[
            SCHEDULED,
            INITIALIZED,
            is_true("ContainersReady", ""),
            is_false("Ready", ""),
            is_true("DisruptionTarget", "DeletionByPodGC"),
        ]),
];
