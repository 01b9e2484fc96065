//! `astra.netapp.io`: NetApp Astra.
//!
//! This rests on Argo CD's health check and its three test objects, not on the controller's code.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, is_unknown, running,
    succeeded,
};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "astra.netapp.io/v1",
    name: "Backup",
    note: "Its conditions describe single steps, and decide nothing",
    source: Upstream::second_hand(
        "argoproj/argo-cd",
        "be2be7c99b",
        &["resource_customizations/astra.netapp.io/Backup/health.lua"],
    ),
    rule: BuiltinRule::new(
        r#"status.state == "Completed""#,
        r#"status.state == "Failed""#,
    )
    .with_message("status.error"),
    states: &[StateField::open("status.state")
        .succeeded(&["Completed"])
        .failed(&["Failed"])
        .others(&["Running"])],
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const NOT_COMPLETED: SampleCondition = is_unknown("Completed", "Pending");

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("running")
        .status(&[r#""state": "Running""#])
        .conditions(&[
            is_false("SourceSnapshotCompleted", "Waiting"),
            NOT_COMPLETED,
        ]),
    succeeded("succeeded")
        .status(&[r#""state": "Completed""#])
        .conditions(&[
            is_true("SourceSnapshotCompleted", "Done"),
            is_true("Completed", "Done"),
        ]),
    failed("failed")
        .status(&[r#""state": "Failed", "error": "The snapshot timed out""#])
        .conditions(&[is_false("SourceSnapshotCompleted", "Failed"), NOT_COMPLETED])
        .expect_message("The snapshot timed out"),
];
