//! `batch.volcano.sh`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, PHASE, StateField};

const PHASES: StateField = StateField::complete("status.state.phase")
    .succeeded(&["Completed"])
    .failed(&["Failed", "Terminated"])
    .others(&[
        "Pending",
        "Running",
        "Restarting",
        "Completing",
        "Aborting",
        "Aborted",
        "Terminating",
    ]);

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "batch.volcano.sh/v1alpha1",
    name: "Job",
    rule: BuiltinRule::new(
        r#"status.state.phase == "Completed""#,
        r#"status.state.phase in ["Failed", "Terminated"]"#,
    )
    .with_reason("status.state.reason")
    .with_message("status.state.message"),
    states: &[
        PHASES,
        // Its conditions are a history of phases.
        StateField {
            path: CONDITION_STATUS,
            ..PHASES
        },
    ],
    lacks: &[PHASE, CONDITION_TYPE],
    omitted_when_zero: &[
        "status.pending",
        "status.running",
        "status.succeeded",
        "status.failed",
    ],
    ..Kind::BLANK
}];
