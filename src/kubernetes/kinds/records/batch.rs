//! `batch`: the Job of Kubernetes itself.

use crate::kubernetes::kinds::kind::{BuiltinRule, KatibDefaults, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::syntax::functions::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "batch/v1",
    name: "Job",
    rule: BuiltinRule::new(r#"condition("Complete")"#, r#"condition("Failed")"#),
    states: &[
        StateField::complete(CONDITION_TYPE)
            .succeeded(&["Complete"])
            .failed(&["Failed"])
            .others(&["Suspended", "FailureTarget", "SuccessCriteriaMet"]),
        StateField::open(CONDITION_REASON).others(&[
            "BackoffLimitExceeded",
            "DeadlineExceeded",
            "PodFailurePolicy",
            "FailedIndexes",
            "MaxFailedIndexesExceeded",
            "CompletionsReached",
            "SuccessPolicy",
            "JobSuspended",
            "JobResumed",
        ]),
    ],
    fields: &[
        ("status.active", Types::NUMBER),
        ("status.succeeded", Types::NUMBER),
        ("status.failed", Types::NUMBER),
        ("status.ready", Types::NUMBER),
        ("status.terminating", Types::NUMBER),
        ("status.completedIndexes", Types::STRING),
        ("status.failedIndexes", Types::STRING),
        ("spec.completions", Types::NUMBER),
        ("spec.parallelism", Types::NUMBER),
        ("spec.backoffLimit", Types::NUMBER),
        ("spec.suspend", Types::BOOLEAN),
    ],
    lacks: PHASE_AND_STATE,
    omitted_when_zero: &["status.active", "status.succeeded", "status.failed"],
    katib_defaults: Some(KatibDefaults {
        success: "Complete",
        failure: "Failed",
    }),
    ..Kind::BLANK
}];
