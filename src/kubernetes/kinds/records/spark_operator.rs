//! `sparkoperator.k8s.io`: Kubeflow's Spark operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::StateField;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "sparkoperator.k8s.io/v1beta2",
    name: "SparkApplication",
    rule: BuiltinRule::new(
        r#"status.applicationState.state == "COMPLETED""#,
        r#"status.applicationState.state == "FAILED""#,
    )
    .with_message("status.applicationState.errorMessage"),
    states: &[StateField::open("status.applicationState.state")
        .succeeded(&["COMPLETED"])
        .failed(&["FAILED"])
        .others(&[
            "SUBMITTED",
            "RUNNING",
            "SUBMISSION_FAILED",
            "PENDING_RERUN",
            "INVALIDATING",
            "SUCCEEDING",
            "FAILING",
            "SUSPENDING",
            "SUSPENDED",
            "RESUMING",
            "UNKNOWN",
        ])],
    lacks: PHASE_AND_STATE,
    ..Kind::BLANK
}];
