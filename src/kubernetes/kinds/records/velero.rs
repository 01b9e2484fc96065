//! `velero.io`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, failed, running, succeeded};
use crate::kubernetes::kinds::state_field::{PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "Backup",
        source: Upstream::controller(
            "vmware-tanzu/velero",
            "d30d389b56",
            &[
                "pkg/apis/velero/v1/backup_types.go",
                "pkg/controller/backup_controller.go",
                "pkg/controller/backup_finalizer_controller.go",
            ],
        ),
        states: &[PHASES.others(&[
            "New",
            "Queued",
            "ReadyToStart",
            "InProgress",
            "WaitingForPluginOperations",
            "WaitingForPluginOperationsPartiallyFailed",
            "Finalizing",
            "FinalizingPartiallyFailed",
            "Deleting",
        ])],
        life_cycle: BACKUP,
        ..OPERATION
    },
    Kind {
        name: "Restore",
        // `--kind Restore` was released when no other group had one.
        owns_bare_name: true,
        source: Upstream::controller(
            "vmware-tanzu/velero",
            "d30d389b56",
            &[
                "pkg/apis/velero/v1/restore_types.go",
                "pkg/controller/restore_controller.go",
                "pkg/controller/restore_finalizer_controller.go",
            ],
        ),
        states: &[PHASES.others(&[
            "New",
            "InProgress",
            "WaitingForPluginOperations",
            "WaitingForPluginOperationsPartiallyFailed",
            "Finalizing",
            "FinalizingPartiallyFailed",
        ])],
        life_cycle: RESTORE,
        ..OPERATION
    },
];

const PHASES: StateField = StateField::open(PHASE).succeeded(&["Completed"]).failed(&[
    "Failed",
    "FailedValidation",
    "PartiallyFailed",
]);

const OPERATION: Kind = Kind {
    api_version: "velero.io/v1",
    note: "`PartiallyFailed` is Failed",
    rule: BuiltinRule::new(
        r#"status.phase == "Completed""#,
        r#"status.phase in ["Failed", "FailedValidation", "PartiallyFailed"]"#,
    )
    .with_message(
        "if(len(status.failureReason) > 0, status.failureReason, status.validationErrors.0)",
    ),
    fields: &[("status.validationErrors.#", Types::STRING)],
    lacks: &["status.conditions"],
    omitted_when_zero: &["status.errors", "status.warnings"],
    pods: Pods::None,
    ..Kind::BLANK
};

const STARTED: &str = r#""startTimestamp": "2026-01-01T10:00:00Z""#;
const ENDED: &str = r#""completionTimestamp": "2026-01-01T10:05:00Z""#;

/// The stages that a Backup and a Restore share, with room for a kind's own.
macro_rules! life_cycle {
    ($($own:expr),*) => {
        &[
            JUST_CREATED,
            $($own,)*
            running("running").status(&[r#""phase": "InProgress""#, STARTED]),
            running("waiting for plugins")
                .status(&[r#""phase": "WaitingForPluginOperations""#, STARTED]),
            running("waiting for plugins after an error").may_fail().status(&[
                r#""phase": "WaitingForPluginOperationsPartiallyFailed", "errors": 1"#,
                STARTED,
            ]),
            running("finishing").status(&[r#""phase": "Finalizing""#, STARTED]),
            running("about to fail").may_fail()
                .status(&[r#""phase": "FinalizingPartiallyFailed", "errors": 1"#, STARTED]),
            succeeded("succeeded").status(&[r#""phase": "Completed""#, STARTED, ENDED]),
            succeeded("succeeded with warnings")
                .status(&[r#""phase": "Completed", "warnings": 3"#, STARTED, ENDED]),
            failed("partly failed").may_succeed()
                .status(&[r#""phase": "PartiallyFailed", "errors": 1"#, STARTED, ENDED]),
            failed("failed")
                .status(&[r#""phase": "Failed", "failureReason": "No storage""#, STARTED, ENDED])
                .expect_message("No storage"),
            failed("invalid")
                .status(&[r#""phase": "FailedValidation", "validationErrors": ["A bad filter"]"#])
                .expect_message("A bad filter"),
        ]
    };
}

const BACKUP: &[Sample] = life_cycle![
    running("queued").status(&[r#""phase": "Queued""#]),
    running("pending").status(&[r#""phase": "ReadyToStart""#]),
    running("being deleted").status(&[r#""phase": "Deleting""#, STARTED, ENDED])
];
const RESTORE: &[Sample] = life_cycle![];
