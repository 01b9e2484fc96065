//! `cdi.kubevirt.io`: KubeVirt's Containerized Data Importer.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "cdi.kubevirt.io/v1beta1",
    name: "DataVolume",
    note: "An import that is being retried is Running",
    source: Upstream::controller(
        "kubevirt/containerized-data-importer",
        "c07cdb6fbd",
        &[
            "pkg/controller/datavolume/controller-base.go",
            "pkg/controller/datavolume/import-controller.go",
            "pkg/controller/datavolume/conditions.go",
            "staging/src/kubevirt.io/containerized-data-importer-api/pkg/apis/core/v1beta1/types.go",
        ],
    ),
    rule: BuiltinRule::new(
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed""#,
    ),
    states: &[StateField::complete(PHASE)
        .succeeded(&["Succeeded"])
        .failed(&["Failed"])
        .others(&[
            "Pending",
            "PVCBound",
            "WaitForFirstConsumer",
            "PendingPopulation",
            "ImportScheduled",
            "ImportInProgress",
            "CloneScheduled",
            "CloneInProgress",
            "SnapshotForSmartCloneInProgress",
            "CloneFromSnapshotSourceInProgress",
            "SmartClonePVCInProgress",
            "CSICloneInProgress",
            "ExpansionInProgress",
            "NamespaceTransferInProgress",
            "PrepClaimInProgress",
            "RebindInProgress",
            "UploadScheduled",
            "UploadReady",
            "Paused",
            "Unknown",
        ])],
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const BOUND: SampleCondition = is_true("Bound", "Bound");
const NOT_READY: SampleCondition = is_false("Ready", "");
const UNBOUND: &[SampleCondition] = &[
    is_false("Bound", "Pending"),
    NOT_READY,
    is_false("Running", ""),
];
const TRANSFERRING: &[SampleCondition] = &[
    BOUND,
    is_false("Ready", "TransferRunning"),
    is_true("Running", "Pod is running"),
];
const POD_FAILED: &[SampleCondition] = &[BOUND, NOT_READY, is_false("Running", "Error")];

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("pending")
        .status(&[r#""phase": "Pending", "progress": "N/A""#])
        .conditions(UNBOUND),
    running("waiting for a consumer")
        .status(&[r#""phase": "WaitForFirstConsumer", "progress": "N/A""#])
        .conditions(UNBOUND),
    running("about to import")
        .status(&[r#""phase": "ImportScheduled", "progress": "N/A""#])
        .conditions(&[BOUND, NOT_READY, is_false("Running", "ContainerCreating")]),
    running("importing")
        .status(&[r#""phase": "ImportInProgress", "progress": "40.00%""#])
        .conditions(TRANSFERRING),
    running("cloning")
        .status(&[r#""phase": "CloneInProgress", "progress": "40.00%""#])
        .conditions(TRANSFERRING),
    running("waiting for an upload")
        .status(&[r#""phase": "UploadReady", "progress": "N/A""#])
        .conditions(TRANSFERRING),
    running("retrying")
        .may_fail()
        .status(&[r#""phase": "ImportInProgress", "progress": "N/A", "restartCount": 4"#])
        .conditions(POD_FAILED),
    running("paused between checkpoints")
        .status(&[r#""phase": "Paused", "progress": "N/A""#])
        .conditions(&[BOUND, NOT_READY, is_false("Running", "Completed")]),
    succeeded("succeeded")
        .status(&[r#""phase": "Succeeded", "progress": "100.0%""#])
        .conditions(&[
            BOUND,
            is_true("Ready", ""),
            is_false("Running", "Completed"),
        ]),
    failed("failed")
        .status(&[r#""phase": "Failed", "progress": "N/A""#])
        .conditions(POD_FAILED),
    failed("without its volume")
        .status(&[r#""phase": "Failed", "progress": "N/A""#])
        .conditions(&[
            is_false("Bound", "ClaimLost"),
            NOT_READY,
            is_false("Running", ""),
        ]),
];
