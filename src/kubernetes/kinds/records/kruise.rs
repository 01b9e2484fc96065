//! `apps.kruise.io`: OpenKruise.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "apps.kruise.io/v1alpha1",
    name: "BroadcastJob",
    rule: BuiltinRule::new(
        r#"status.phase == "completed" && (status.failed ?? 0) == 0"#,
        r#"status.phase == "failed" || (status.phase == "completed" && status.failed > 0)"#,
    )
    .with_reason(r#"(condition("Failed") ?? condition("Complete")).reason"#)
    .with_message(r#"(condition("Failed") ?? condition("Complete")).message"#),
    states: &[
        StateField::complete(PHASE)
            .succeeded(&["completed"])
            .failed(&["failed"])
            .others(&["running", "paused"]),
        StateField::open(CONDITION_TYPE).others(&["Complete", "Failed"]),
    ],
    ..Kind::BLANK
}];
