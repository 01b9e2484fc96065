//! `tekton.dev`: Tekton Pipelines.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, StateField};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "TaskRun",
        ..RUN
    },
    Kind {
        name: "PipelineRun",
        ..RUN
    },
];

const RUN: Kind = Kind {
    api_version: "tekton.dev/v1",
    rule: BuiltinRule::new(
        r#"condition("Succeeded")"#,
        r#"condition("Succeeded", "False")"#,
    ),
    states: &[
        StateField::open(CONDITION_TYPE)
            .others(&["Succeeded"])
            .ending_in("Succeeded"),
        StateField::complete(CONDITION_STATUS)
            .succeeded(&["True"])
            .failed(&["False"])
            .others(&["Unknown"]),
    ],
    lacks: PHASE_AND_STATE,
    ..Kind::BLANK
};
