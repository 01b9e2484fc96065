//! `kueue.x-k8s.io`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "kueue.x-k8s.io/v1beta2",
    name: "Workload",
    rule: BuiltinRule::new(
        r#"condition("Finished") && condition("Finished").reason == "Succeeded""#,
        r#"condition("Finished") && !(condition("Finished").reason == "Succeeded")"#,
    ),
    states: &[
        StateField::open(CONDITION_TYPE)
            .others(&[
                "Finished",
                "QuotaReserved",
                "Admitted",
                "PodsReady",
                "Evicted",
                "Preempted",
                "Requeued",
            ])
            .ending_in("Finished"),
        StateField::open(CONDITION_REASON)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["FailedToStart", "OutOfSync", "OwnerNotFound"]),
    ],
    lacks: PHASE_AND_STATE,
    ..Kind::BLANK
}];
