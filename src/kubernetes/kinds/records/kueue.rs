//! `kueue.x-k8s.io`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE, Pods};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

/// Until 0.6, a RayJob's status was the reason. The other integrations had one reason for both
/// outcomes: "Job finished successfully", "JobSet finished successfully" and "Pods succeeded: 3/3."
/// stood against "Job failed" and "JobSet failed".
macro_rules! has_succeeded {
    () => {
        concat!(
            r#"(condition("Finished").reason in ["Succeeded", "SUCCEEDED"]"#,
            r#" || condition("Finished").reason % "Job*Finished" && condition("Finished").message % "* succe*")"#,
        )
    };
}

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "kueue.x-k8s.io/v1beta2",
    name: "Workload",
    note: "`Finished` with any reason but `Succeeded` is Failed. Until Kueue 0.6 the message told the outcome. Kueue calls any group of Pods that ends a success",
    source: Upstream::controller(
        "kubernetes-sigs/kueue",
        "ff69552e79",
        &[
            "apis/kueue/v1beta2/workload_types.go",
            "pkg/workload/workload.go",
            "pkg/workload/admissionchecks.go",
        ],
    ),
    rule: BuiltinRule::new(
        concat!(r#"condition("Finished") && "#, has_succeeded!()),
        concat!(r#"condition("Finished") && !"#, has_succeeded!()),
    ),
    states: &[
        StateField::open(CONDITION_TYPE).others(&[
            "Finished",
            "QuotaReserved",
            "Admitted",
            "PodsReady",
            "Evicted",
            "Preempted",
            "Requeued",
            "DeactivationTarget",
            "WaitingForReplacementPods",
            "BlockedOnPreemptionGates",
        ]),
        StateField::open(CONDITION_REASON)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&[
                "FailedToStart",
                "OutOfSync",
                "OwnerNotFound",
                "WorkloadSliceReplaced",
                "Pending",
                "WaitingForQuota",
                "QuotaReserved",
                "Admitted",
                "NoReservation",
                "Preempted",
                "Deactivated",
                // Only older versions write these.
                "AdmissionChecksRejected",
                "JobFinished",
                "JobSetFinished",
                "SUCCEEDED",
                "FAILED",
            ]),
    ],
    lacks: PHASE_AND_STATE,
    // The Pods belong to the job that owns the Workload.
    pods: Pods::None,
    usual_spec: r#""active": true"#,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const ADMITTED: &[SampleCondition] = &[
    is_true("QuotaReserved", "QuotaReserved"),
    is_true("Admitted", "Admitted"),
];

/// The older reasons have no stage, as no Kueue that serves this API version writes them.
const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("queued").conditions(&[is_false("QuotaReserved", "WaitingForQuota")]),
    running("waiting for admission checks")
        .conditions(&[is_true("QuotaReserved", "QuotaReserved")]),
    running("running").conditions(ADMITTED),
    running("preempted").conditions(&[
        is_false("QuotaReserved", "Pending"),
        is_false("Admitted", "NoReservation"),
        is_true("Evicted", "Preempted"),
        is_true("Requeued", "Preempted"),
    ]),
    running("deactivated")
        .may_fail()
        .spec(r#""active": false"#)
        .conditions(&[
            is_false("QuotaReserved", "Pending"),
            is_false("Admitted", "NoReservation"),
            is_true("Evicted", "Deactivated"),
        ]),
    succeeded("succeeded")
        .conditions(ADMITTED)
        .decided_by(is_true("Finished", "Succeeded").saying("The job succeeded")),
    succeeded("succeeded after an eviction")
        .conditions(&[
            is_true("QuotaReserved", "QuotaReserved"),
            is_true("Admitted", "Admitted"),
            is_false("Evicted", "QuotaReserved"),
            is_true("Requeued", "Preempted"),
        ])
        .decided_by(is_true("Finished", "Succeeded").saying("The job succeeded")),
    failed("failed")
        .conditions(ADMITTED)
        .decided_by(is_true("Finished", "Failed").saying("The job failed")),
    failed("unable to start")
        .conditions(ADMITTED)
        .decided_by(is_true("Finished", "FailedToStart").saying("The job was refused")),
    failed("out of step with its job")
        .conditions(ADMITTED)
        .decided_by(is_true("Finished", "OutOfSync").saying("The job has changed")),
    failed("without its job")
        .conditions(ADMITTED)
        .decided_by(is_true("Finished", "OwnerNotFound").saying("The job is gone")),
    failed("replaced")
        .conditions(ADMITTED)
        .decided_by(is_true("Finished", "WorkloadSliceReplaced").saying("The job was resized")),
];
