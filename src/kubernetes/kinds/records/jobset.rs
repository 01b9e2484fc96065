//! `jobset.x-k8s.io`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::syntax::functions::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "jobset.x-k8s.io/v1alpha2",
    name: "JobSet",
    rule: BuiltinRule::new(r#"condition("Completed")"#, r#"condition("Failed")"#),
    states: &[
        StateField::open(CONDITION_TYPE)
            .succeeded(&["Completed"])
            .failed(&["Failed"])
            .others(&[
                "Suspended",
                "StartupPolicyInProgress",
                "StartupPolicyCompleted",
                "RestartingJobSet",
            ]),
        StateField::complete("status.terminalState")
            .succeeded(&["Completed"])
            .failed(&["Failed"]),
    ],
    fields: &[("status.replicatedJobsStatus.#.failed", Types::NUMBER)],
    lacks: PHASE_AND_STATE,
    ..Kind::BLANK
}];
