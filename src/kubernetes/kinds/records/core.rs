//! The core group.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};
use crate::syntax::functions::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "v1",
    name: "Pod",
    rule: BuiltinRule::new(
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed""#,
    ),
    states: &[
        StateField::complete(PHASE)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Pending", "Running", "Unknown"]),
        StateField::open(CONDITION_TYPE).others(&[
            "PodScheduled",
            "PodReadyToStartContainers",
            "Initialized",
            "ContainersReady",
            "Ready",
            "DisruptionTarget",
        ]),
    ],
    fields: &[
        ("spec.containers.#.name", Types::STRING),
        ("spec.initContainers.#.name", Types::STRING),
    ],
    lacks: &[
        "status.state",
        "status.succeeded",
        "status.failed",
        "status.completionTime",
    ],
    ..Kind::BLANK
}];
