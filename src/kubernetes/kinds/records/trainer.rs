//! `trainer.kubeflow.org`: Kubeflow Trainer 2.

use crate::kubernetes::kinds::kind::{BuiltinRule, KatibDefaults, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "trainer.kubeflow.org/v1alpha1",
    name: "TrainJob",
    rule: BuiltinRule::new(r#"condition("Complete")"#, r#"condition("Failed")"#),
    states: &[StateField::open(CONDITION_TYPE)
        .succeeded(&["Complete"])
        .failed(&["Failed"])
        .others(&["Suspended"])],
    lacks: PHASE_AND_STATE,
    katib_defaults: Some(KatibDefaults {
        success: "Complete",
        failure: "Failed",
    }),
    ..Kind::BLANK
}];
