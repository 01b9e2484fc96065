//! `snapshot.storage.k8s.io`: snapshots of CSI volumes.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_STATE_AND_CONDITIONS, Pods};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, running, succeeded};
use crate::kubernetes::kinds::upstream::Upstream;
use crate::syntax::types::Types;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "snapshot.storage.k8s.io/v1",
    name: "VolumeSnapshot",
    note: "It never fails, as the controller retries after every `status.error`. To give up at the first, add `--or-failure status.error`",
    source: Upstream::controller(
        "kubernetes-csi/external-snapshotter",
        "afb2f0d85e",
        &[
            "client/apis/volumesnapshot/v1/types.go",
            "pkg/common-controller/snapshot_controller.go",
            "pkg/sidecar-controller/snapshot_controller.go",
        ],
    ),
    rule: BuiltinRule::never_failing("status.readyToUse == true"),
    hold_up: Some("status.error.message"),
    fields: &[
        ("status.readyToUse", Types::BOOLEAN),
        ("status.error.message", Types::STRING),
        ("status.error.time", Types::STRING),
    ],
    lacks: PHASE_STATE_AND_CONDITIONS,
    pods: Pods::None,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const BOUND: &str = r#""boundVolumeSnapshotContentName": "snapcontent-1""#;
const TAKEN: &str = r#""creationTime": "2026-01-01T10:00:00Z", "restoreSize": "1Gi""#;
const NOT_READY: &str = r#""readyToUse": false"#;

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("waiting for its volume").may_fail().status(&[
        NOT_READY,
        r#""error": {"message": "No such claim", "time": "2026-01-01T10:00:00Z"}"#,
    ]),
    running("pending").status(&[BOUND, NOT_READY]),
    running("retrying").may_fail().status(&[
        BOUND,
        NOT_READY,
        r#""error": {"message": "The driver timed out", "time": "2026-01-01T10:00:00Z"}"#,
    ]),
    // The volume may be written to again, which is all that some users wait for.
    running("taken but not ready")
        .may_succeed()
        .status(&[BOUND, TAKEN, NOT_READY]),
    succeeded("ready").status(&[BOUND, TAKEN, r#""readyToUse": true"#]),
];
