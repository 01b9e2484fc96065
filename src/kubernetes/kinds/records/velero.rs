//! `velero.io`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{PHASE, StateField};
use crate::syntax::functions::Types;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "Backup",
        ..OPERATION
    },
    Kind {
        name: "Restore",
        ..OPERATION
    },
];

const OPERATION: Kind = Kind {
    api_version: "velero.io/v1",
    rule: BuiltinRule::new(
        r#"status.phase == "Completed""#,
        r#"status.phase in ["Failed", "FailedValidation", "PartiallyFailed"]"#,
    )
    .with_message(
        "if(len(status.failureReason) > 0, status.failureReason, status.validationErrors.0)",
    ),
    states: &[StateField::open(PHASE)
        .succeeded(&["Completed"])
        .failed(&["Failed", "FailedValidation", "PartiallyFailed"])
        .others(&[
            "New",
            "InProgress",
            "WaitingForPluginOperations",
            "WaitingForPluginOperationsPartiallyFailed",
            "Finalizing",
            "FinalizingPartiallyFailed",
            "Deleting",
        ])],
    fields: &[("status.validationErrors.#", Types::STRING)],
    lacks: &["status.conditions"],
    omitted_when_zero: &["status.errors", "status.warnings"],
    ..Kind::BLANK
};
