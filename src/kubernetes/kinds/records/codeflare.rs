//! `workload.codeflare.dev`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, SampleCondition, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "workload.codeflare.dev/v1beta2",
    name: "AppWrapper",
    note: "`Failed` counts once no resources are deployed",
    source: Upstream::controller(
        "project-codeflare/appwrapper",
        "b47a99ee8e",
        &[
            "internal/controller/appwrapper/appwrapper_controller.go",
            "api/v1beta2/appwrapper_types.go",
        ],
    ),
    rule: BuiltinRule::new(
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed" && !condition("ResourcesDeployed")"#,
    )
    .with_message(concat!(
        r#"if(status.phase == "Succeeded", "#,
        r#""AppWrapper finished successfully", "AppWrapper failed")"#
    )),
    states: &[
        StateField::complete(PHASE)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&[
                "Suspended",
                "Resuming",
                "Running",
                "Resetting",
                "Suspending",
                "Terminating",
            ]),
        StateField::open(CONDITION_TYPE).others(&[
            "QuotaReserved",
            "ResourcesDeployed",
            "PodsReady",
            "Unhealthy",
            "DeletingResources",
        ]),
    ],
    pods: Pods::OwnedWithLabel("workload.codeflare.dev/appwrapper"),
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const SUSPEND: &str = r#""suspend": true"#;

const RESERVED: SampleCondition = is_true("QuotaReserved", "Resuming");
const DEPLOYED: SampleCondition = is_true("ResourcesDeployed", "Resuming");
const READY: SampleCondition = is_true("PodsReady", "SufficientPodsReady");
const HEALTHY: SampleCondition = is_false("Unhealthy", "Resuming");
const UNHEALTHY: SampleCondition = is_true("Unhealthy", "FoundFailedPods");

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("queued")
        .spec(SUSPEND)
        .status(&[r#""phase": "Suspended""#]),
    running("pending")
        .status(&[r#""phase": "Resuming""#])
        .conditions(&[
            RESERVED,
            DEPLOYED,
            is_false("PodsReady", "Resuming"),
            HEALTHY,
        ]),
    running("running")
        .status(&[r#""phase": "Running""#])
        .conditions(&[RESERVED, DEPLOYED, READY, HEALTHY]),
    running("unhealthy")
        .may_fail()
        .status(&[r#""phase": "Running""#])
        .conditions(&[RESERVED, DEPLOYED, READY, UNHEALTHY]),
    running("retrying")
        .status(&[r#""phase": "Resetting", "resettingCount": 1"#])
        .conditions(&[
            RESERVED,
            is_false("ResourcesDeployed", "Resetting"),
            is_false("PodsReady", "Resetting"),
            UNHEALTHY,
        ]),
    running("suspending")
        .spec(SUSPEND)
        .status(&[r#""phase": "Suspending""#])
        .conditions(&[RESERVED, DEPLOYED, READY, HEALTHY]),
    running("suspended")
        .spec(SUSPEND)
        .status(&[r#""phase": "Suspended""#])
        .conditions(&[
            is_false("QuotaReserved", "Suspended"),
            is_false("ResourcesDeployed", "Suspended"),
            is_false("PodsReady", "Suspended"),
            HEALTHY,
        ]),
    running("about to fail (Failed)")
        .may_fail()
        .status(&[r#""phase": "Failed", "resettingCount": 3"#])
        .conditions(&[RESERVED, DEPLOYED, READY, UNHEALTHY]),
    succeeded("succeeded")
        .status(&[r#""phase": "Succeeded""#])
        .conditions(&[
            is_false("QuotaReserved", "Succeeded"),
            is_true("ResourcesDeployed", "Succeeded"),
            READY,
            HEALTHY,
        ])
        .expect_message("AppWrapper finished successfully"),
    succeeded("succeeded and cleaned up")
        .status(&[r#""phase": "Succeeded""#])
        .conditions(&[
            is_false("QuotaReserved", "Succeeded"),
            is_false("ResourcesDeployed", "Succeeded"),
            READY,
            HEALTHY,
        ])
        .expect_message("AppWrapper finished successfully"),
    failed("failed")
        .status(&[r#""phase": "Failed", "resettingCount": 3"#])
        .conditions(&[
            is_false("QuotaReserved", "Failed"),
            is_false("ResourcesDeployed", "Failed"),
            READY,
            UNHEALTHY,
        ])
        .expect_message("AppWrapper failed"),
];
