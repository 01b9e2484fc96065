//! `apps`: the kinds that keep running. The verdict is that of `kubectl rollout status`.

use crate::kubernetes::kinds::kind::{
    BuiltinRule, Kind, PHASE_AND_STATE, PHASE_STATE_AND_CONDITIONS,
};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, is_unknown, running,
    succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[DEPLOYMENT, STATEFUL_SET, DAEMON_SET];

const ROLLOUT: Kind = Kind {
    api_version: "apps/v1",
    is_rollout: true,
    ..Kind::BLANK
};

const KUBECTL: &str = "staging/src/k8s.io/kubectl/pkg/polymorphichelpers/rollout_status.go";

/// Until this holds, `status` speaks of an earlier `spec` or of none. A manifest has no generation.
macro_rules! is_observed {
    () => {
        "status.observedGeneration >= (metadata.generation ?? 1)"
    };
}

/// The hold-up of a set that has old Pods and doesn't replace them itself.
macro_rules! on_delete {
    ($has_old_pods:literal) => {
        concat!(
            r#"if(spec.updateStrategy.type == "OnDelete" && "#,
            $has_old_pods,
            r#", "its update strategy is OnDelete, so its old Pods stay until they are deleted", null)"#,
        )
    };
}

const DEPLOYMENT: Kind = Kind {
    name: "Deployment",
    note: "The verdict is on its latest [rollout](#rollouts). Only the progress deadline fails it",
    source: Upstream::controller(
        "kubernetes/kubernetes",
        "v1.34.3",
        &["pkg/controller/deployment/progress.go", KUBECTL],
    ),
    rule: BuiltinRule::new(
        concat!(
            is_observed!(),
            " && (status.updatedReplicas ?? 0) >= (spec.replicas ?? 1)",
            " && (status.updatedReplicas ?? 0) >= (status.replicas ?? 0)",
            " && (status.availableReplicas ?? 0) >= (status.updatedReplicas ?? 0)",
        ),
        // The condition outlives its rollout. A pasted one, with no generations, still counts.
        concat!(
            "(status.observedGeneration ?? 0) >= (metadata.generation ?? 0)",
            r#" && status.conditions.#(type == "Progressing" && reason == "ProgressDeadlineExceeded")"#,
        ),
    ),
    hold_up: Some(
        r#"if(spec.paused, "it is paused, so nothing is rolled out until it is resumed", null)"#,
    ),
    progress: &[
        ("spec.replicas", "wanted"),
        ("status.updatedReplicas", "updated"),
        ("status.availableReplicas", "available"),
        ("status.replicas", "in all"),
    ],
    states: &[
        StateField::complete(CONDITION_TYPE).others(&[
            "Available",
            "Progressing",
            "ReplicaFailure",
        ]),
        StateField::open(CONDITION_REASON)
            .failed(&["ProgressDeadlineExceeded"])
            .others(&[
                "NewReplicaSetCreated",
                "FoundNewReplicaSet",
                "ReplicaSetCreateError",
                "ReplicaSetUpdated",
                "NewReplicaSetAvailable",
                "DeploymentPaused",
                "DeploymentResumed",
                "MinimumReplicasAvailable",
                "MinimumReplicasUnavailable",
                "FailedCreate",
                "FailedDelete",
            ]),
    ],
    fields: &[
        ("status.replicas", Types::NUMBER),
        ("status.updatedReplicas", Types::NUMBER),
        ("status.readyReplicas", Types::NUMBER),
        ("status.availableReplicas", Types::NUMBER),
        ("status.unavailableReplicas", Types::NUMBER),
        ("spec.replicas", Types::NUMBER),
        ("spec.paused", Types::BOOLEAN),
    ],
    lacks: PHASE_AND_STATE,
    omitted_when_zero: &[
        "status.replicas",
        "status.updatedReplicas",
        "status.readyReplicas",
        "status.availableReplicas",
        "status.unavailableReplicas",
    ],
    usual_spec: r#""replicas": 2"#,
    life_cycle: DEPLOYMENT_LIFE,
    ..ROLLOUT
};

const STATEFUL_SET: Kind = Kind {
    name: "StatefulSet",
    note: "Its [rollout](#rollouts) never fails. With a partition, it is done when the Pods from there up are updated",
    source: Upstream::controller(
        "kubernetes/kubernetes",
        "v1.34.3",
        &[
            "pkg/controller/statefulset/stateful_set_control.go",
            "pkg/controller/statefulset/stateful_set_utils.go",
            KUBECTL,
        ],
    ),
    // Under `OnDelete` the controller never moves `currentRevision` on, so the Pods are counted.
    rule: BuiltinRule::never_failing(concat!(
        is_observed!(),
        " && (status.readyReplicas ?? 0) >= (spec.replicas ?? max([status.replicas, 1]))",
        r#" && if(spec.updateStrategy.type == "OnDelete" || spec.updateStrategy.rollingUpdate,"#,
        " (status.updatedReplicas ?? 0) >= (spec.replicas ?? status.replicas)",
        " - (spec.updateStrategy.rollingUpdate.partition ?? 0),",
        " status.currentRevision == status.updateRevision)",
    )),
    hold_up: Some(on_delete!(
        "(status.updatedReplicas ?? 0) < status.replicas"
    )),
    progress: &[
        ("spec.replicas", "wanted"),
        ("status.updatedReplicas", "updated"),
        ("status.readyReplicas", "ready"),
    ],
    fields: &[
        ("status.replicas", Types::NUMBER),
        ("status.currentReplicas", Types::NUMBER),
        ("status.updatedReplicas", Types::NUMBER),
        ("status.readyReplicas", Types::NUMBER),
        ("status.availableReplicas", Types::NUMBER),
        ("status.currentRevision", Types::STRING),
        ("status.updateRevision", Types::STRING),
        ("spec.updateStrategy.rollingUpdate.partition", Types::NUMBER),
        ("spec.replicas", Types::NUMBER),
    ],
    lacks: PHASE_STATE_AND_CONDITIONS,
    omitted_when_zero: &[
        "status.currentReplicas",
        "status.updatedReplicas",
        "status.readyReplicas",
    ],
    usual_spec: r#""replicas": 2, "updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 0}}"#,
    life_cycle: STATEFUL_SET_LIFE,
    ..ROLLOUT
};

const DAEMON_SET: Kind = Kind {
    name: "DaemonSet",
    note: "Its [rollout](#rollouts) never fails. With no node to run on, it has succeeded",
    source: Upstream::controller(
        "kubernetes/kubernetes",
        "v1.34.3",
        &["pkg/controller/daemon/daemon_controller.go", KUBECTL],
    ),
    rule: BuiltinRule::never_failing(concat!(
        is_observed!(),
        " && (status.updatedNumberScheduled ?? 0) >= status.desiredNumberScheduled",
        " && (status.numberAvailable ?? 0) >= status.desiredNumberScheduled",
    )),
    hold_up: Some(on_delete!(
        "(status.updatedNumberScheduled ?? 0) < status.currentNumberScheduled"
    )),
    progress: &[
        ("status.desiredNumberScheduled", "wanted"),
        ("status.updatedNumberScheduled", "updated"),
        ("status.numberAvailable", "available"),
    ],
    fields: &[
        ("status.desiredNumberScheduled", Types::NUMBER),
        ("status.currentNumberScheduled", Types::NUMBER),
        ("status.updatedNumberScheduled", Types::NUMBER),
        ("status.numberMisscheduled", Types::NUMBER),
        ("status.numberReady", Types::NUMBER),
        ("status.numberAvailable", Types::NUMBER),
        ("status.numberUnavailable", Types::NUMBER),
    ],
    lacks: PHASE_STATE_AND_CONDITIONS,
    omitted_when_zero: &[
        "status.updatedNumberScheduled",
        "status.numberAvailable",
        "status.numberUnavailable",
    ],
    usual_spec: r#""updateStrategy": {"type": "RollingUpdate"}"#,
    life_cycle: DAEMON_SET_LIFE,
    ..ROLLOUT
};

// A user may fairly wait only until a workload serves, so each stage with a ready Pod may succeed.
// No sample has zero replicas: a test for a ready Pod would be blamed for missing that ending.

const FIRST_SEEN: &str = r#""observedGeneration": 1"#;
const SECOND_SEEN: &str = r#""observedGeneration": 2"#;

const ALL_AVAILABLE: &str =
    r#""replicas": 2, "updatedReplicas": 2, "readyReplicas": 2, "availableReplicas": 2"#;
const NONE_AVAILABLE: &str = r#""replicas": 2, "updatedReplicas": 2, "unavailableReplicas": 2"#;
const ONE_SURGED: &str = r#""replicas": 3, "updatedReplicas": 1, "readyReplicas": 2, "availableReplicas": 2, "unavailableReplicas": 1"#;

const AVAILABLE: SampleCondition = is_true("Available", "MinimumReplicasAvailable");
const UNAVAILABLE: SampleCondition = is_false("Available", "MinimumReplicasUnavailable");
const PROGRESSING: SampleCondition = is_true("Progressing", "ReplicaSetUpdated");
const PROGRESSED: SampleCondition = is_true("Progressing", "NewReplicaSetAvailable");
const TIMED_OUT: SampleCondition =
    is_false("Progressing", "ProgressDeadlineExceeded").saying("It made no progress for too long");

const DEPLOYMENT_LIFE: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[FIRST_SEEN, NONE_AVAILABLE])
        .conditions(&[UNAVAILABLE, PROGRESSING]),
    running("unable to create Pods")
        .may_fail()
        .status(&[FIRST_SEEN, r#""unavailableReplicas": 2"#])
        .conditions(&[
            is_true("Progressing", "NewReplicaSetCreated"),
            UNAVAILABLE,
            is_true("ReplicaFailure", "FailedCreate"),
        ]),
    running("changed since its last rollout")
        .may_succeed()
        .generation(2)
        .status(&[FIRST_SEEN, ALL_AVAILABLE])
        .conditions(&[AVAILABLE, PROGRESSED]),
    running("changed since ProgressDeadlineExceeded")
        .may_fail()
        .generation(2)
        .status(&[FIRST_SEEN, NONE_AVAILABLE])
        .conditions(&[UNAVAILABLE, TIMED_OUT]),
    running("updating")
        .may_succeed()
        .generation(2)
        .status(&[SECOND_SEEN, ONE_SURGED])
        .conditions(&[AVAILABLE, PROGRESSING]),
    running("paused")
        .may_succeed()
        .generation(2)
        .spec(r#""replicas": 2, "paused": true"#)
        .status(&[
            SECOND_SEEN,
            r#""replicas": 2, "readyReplicas": 2, "availableReplicas": 2"#,
        ])
        .conditions(&[AVAILABLE, is_unknown("Progressing", "DeploymentPaused")]),
    succeeded("rolled out")
        .status(&[FIRST_SEEN, ALL_AVAILABLE])
        .conditions(&[AVAILABLE, PROGRESSED]),
    failed("past its deadline")
        .status(&[FIRST_SEEN, NONE_AVAILABLE])
        .conditions(&[UNAVAILABLE])
        .decided_by(TIMED_OUT),
    failed("past its deadline with its old Pods serving")
        .may_succeed()
        .generation(2)
        .status(&[SECOND_SEEN, ONE_SURGED])
        .conditions(&[AVAILABLE])
        .decided_by(TIMED_OUT),
];

const BOTH_READY: &str = r#""replicas": 2, "readyReplicas": 2, "availableReplicas": 2"#;
const ONE_REVISION: &str = r#""currentRevision": "example-1", "updateRevision": "example-1""#;
const TWO_REVISIONS: &str = r#""currentRevision": "example-1", "updateRevision": "example-2""#;
const BOTH_UPDATED: &str = r#""currentReplicas": 2, "updatedReplicas": 2"#;
const ONE_UPDATED: &str = r#""currentReplicas": 1, "updatedReplicas": 1"#;
const TWO_ON_DELETE: &str = r#""replicas": 2, "updateStrategy": {"type": "OnDelete"}"#;

const STATEFUL_SET_LIFE: &[Sample] = &[
    // The API server writes these zeros.
    running("just created").status(&[r#""replicas": 0, "availableReplicas": 0"#]),
    running("pending").status(&[
        FIRST_SEEN,
        r#""replicas": 1, "availableReplicas": 0"#,
        ONE_UPDATED,
        ONE_REVISION,
    ]),
    running("changed since its last rollout")
        .may_succeed()
        .generation(2)
        .status(&[FIRST_SEEN, BOTH_READY, BOTH_UPDATED, ONE_REVISION]),
    running("updating")
        .may_succeed()
        .generation(2)
        .status(&[SECOND_SEEN, BOTH_READY, ONE_UPDATED, TWO_REVISIONS]),
    running("waiting for old Pods to be deleted")
        .may_succeed()
        .generation(2)
        .spec(TWO_ON_DELETE)
        .status(&[SECOND_SEEN, BOTH_READY, ONE_UPDATED, TWO_REVISIONS]),
    succeeded("rolled out").status(&[FIRST_SEEN, BOTH_READY, BOTH_UPDATED, ONE_REVISION]),
    succeeded("rolled out down to its partition")
        .generation(2)
        .spec(r#""replicas": 2, "updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 1}}"#)
        .status(&[SECOND_SEEN, BOTH_READY, ONE_UPDATED, TWO_REVISIONS]),
    succeeded("rolled out by deleting its Pods")
        .generation(2)
        .spec(TWO_ON_DELETE)
        .status(&[SECOND_SEEN, BOTH_READY, r#""updatedReplicas": 2"#, TWO_REVISIONS]),
];

const ON_TWO_NODES: &str =
    r#""desiredNumberScheduled": 2, "currentNumberScheduled": 2, "numberMisscheduled": 0"#;
const READY_ON_BOTH: &str = r#""numberReady": 2, "numberAvailable": 2"#;
const UPDATED_ON_BOTH: &str = r#""updatedNumberScheduled": 2"#;

const DAEMON_SET_LIFE: &[Sample] = &[
    // The API server writes these zeros, so all the Pods that it wants seem to be ready.
    running("just created").status(&[
        r#""desiredNumberScheduled": 0, "currentNumberScheduled": 0, "numberMisscheduled": 0"#,
        r#""numberReady": 0"#,
    ]),
    running("pending").status(&[
        FIRST_SEEN,
        ON_TWO_NODES,
        UPDATED_ON_BOTH,
        r#""numberReady": 0, "numberUnavailable": 2"#,
    ]),
    running("changed since its last rollout")
        .may_succeed()
        .generation(2)
        .status(&[FIRST_SEEN, ON_TWO_NODES, UPDATED_ON_BOTH, READY_ON_BOTH]),
    running("updating").may_succeed().generation(2).status(&[
        SECOND_SEEN,
        ON_TWO_NODES,
        r#""updatedNumberScheduled": 1, "numberReady": 1, "numberAvailable": 1, "numberUnavailable": 1"#,
    ]),
    running("waiting for old Pods to be deleted")
        .may_succeed()
        .generation(2)
        .spec(r#""updateStrategy": {"type": "OnDelete"}"#)
        .status(&[SECOND_SEEN, ON_TWO_NODES, READY_ON_BOTH]),
    succeeded("rolled out").status(&[FIRST_SEEN, ON_TWO_NODES, UPDATED_ON_BOTH, READY_ON_BOTH]),
];
