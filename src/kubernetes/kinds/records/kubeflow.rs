//! `kubeflow.org`: the jobs of the Training Operator and the MPI Operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, KatibDefaults, Kind, REPLICA_COUNTERS};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};

const KATIB_DEFAULTS: KatibDefaults = KatibDefaults {
    success: "Succeeded",
    failure: "Failed",
};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "TFJob",
        replica_types: &["Chief", "Master", "PS", "Worker", "Evaluator"],
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
    Kind {
        name: "PyTorchJob",
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
    Kind {
        name: "XGBoostJob",
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
    Kind {
        name: "PaddleJob",
        ..TRAINING
    },
    Kind {
        name: "JAXJob",
        replica_types: &["Worker"],
        ..TRAINING
    },
    Kind {
        api_version: "kubeflow.org/v2beta1",
        name: "MPIJob",
        replica_types: &["Launcher", "Worker"],
        katib_defaults: Some(KATIB_DEFAULTS),
        ..TRAINING
    },
];

const TRAINING: Kind = Kind {
    api_version: "kubeflow.org/v1",
    rule: BuiltinRule::new(r#"condition("Succeeded")"#, r#"condition("Failed")"#),
    states: &[StateField::complete(CONDITION_TYPE)
        .succeeded(&["Succeeded"])
        .failed(&["Failed"])
        .others(&["Created", "Running", "Restarting", "Suspended"])
        .starting_in("Created")],
    lacks: &[
        "status.phase",
        "status.state",
        "status.active",
        "status.succeeded",
        "status.failed",
    ],
    omitted_when_zero: REPLICA_COUNTERS,
    replica_types: &["Master", "Worker"],
    ..Kind::BLANK
};
