//! `apps.kruise.io`: OpenKruise.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{
    COMPLETION_TIME, JUST_CREATED, START_TIME, Sample, SampleCondition, failed, is_true, running,
    succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "apps.kruise.io/v1alpha1",
    name: "BroadcastJob",
    note: "`completed` with failed Pods is Failed",
    source: Upstream::controller(
        "openkruise/kruise",
        "07169cfac7",
        &[
            "pkg/controller/broadcastjob/broadcastjob_controller.go",
            "apis/apps/v1alpha1/broadcastjob_types.go",
        ],
    ),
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
    fields: &[("status.failed", Types::NUMBER)],
    pods: Pods::OwnedWithLabel("broadcastjob-name"),
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const COMPLETE: SampleCondition = is_true("Complete", "Complete").saying("Every Pod has ended");

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("running").status(&[
        START_TIME,
        r#""phase": "running", "desired": 2, "active": 2, "succeeded": 0, "failed": 0"#,
    ]),
    running("partly done").status(&[
        START_TIME,
        r#""phase": "running", "desired": 2, "active": 1, "succeeded": 1, "failed": 0"#,
    ]),
    running("running after a Pod failed")
        .may_fail()
        .spec(r#""failurePolicy": {"type": "Continue"}"#)
        .status(&[
            START_TIME,
            r#""phase": "running", "desired": 2, "active": 1, "succeeded": 0, "failed": 1"#,
        ]),
    running("paused after a Pod failed")
        .may_fail()
        .spec(r#""paused": true, "failurePolicy": {"type": "Pause"}"#)
        .status(&[
            START_TIME,
            r#""phase": "paused", "desired": 2, "active": 1, "succeeded": 0, "failed": 1"#,
        ]),
    succeeded("succeeded")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""phase": "completed", "desired": 2, "active": 0, "succeeded": 2, "failed": 0"#,
        ])
        .decided_by(COMPLETE),
    failed("completed with a failed Pod")
        .spec(r#""failurePolicy": {"type": "Continue"}"#)
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""phase": "completed", "desired": 2, "active": 0, "succeeded": 1, "failed": 1"#,
        ])
        .decided_by(COMPLETE),
    failed("failed")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""phase": "failed", "desired": 2, "active": 0, "succeeded": 1, "failed": 1"#,
        ])
        .decided_by(is_true("Failed", "Failed").saying("A Pod failed")),
    failed("past its deadline")
        .status(&[
            START_TIME,
            COMPLETION_TIME,
            r#""phase": "failed", "desired": 2, "active": 0, "succeeded": 0, "failed": 2"#,
        ])
        .decided_by(is_true("Failed", "Failed").saying("It ran for too long")),
];
