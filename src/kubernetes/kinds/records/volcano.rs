//! `batch.volcano.sh`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, Pods};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, failed, running, succeeded};
use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, PHASE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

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
    note: "`Aborted` can be resumed, so it is Running. `Terminated` is Failed",
    source: Upstream::controller(
        "volcano-sh/volcano",
        "ed72c7c815",
        &[
            "pkg/controllers/job/state/running.go",
            "pkg/controllers/job/state/restarting.go",
            "pkg/controllers/job/job_controller_actions.go",
        ],
    ),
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
    pods: Pods::OwnedWithLabel("volcano.sh/job-name"),
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

/// The earlier phases, and after the semicolon the current one.
macro_rules! phases {
    ($($earlier:literal),*; $current:literal) => {
        concat!(
            r#""state": {"phase": ""#, $current, r#""}, "conditions": ["#,
            $(r#"{"status": ""#, $earlier, r#""}, "#,)*
            r#"{"status": ""#, $current, r#""}]"#
        )
    };
}

/// The API has `state.reason` and `state.message`, but the controller sets neither.
const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("pending").status(&[phases!(; "Pending"), r#""pending": 2"#]),
    running("running").status(&[phases!("Pending"; "Running"), r#""running": 2"#]),
    running("partly done").status(&[
        phases!("Pending"; "Running"),
        r#""running": 1, "succeeded": 1"#,
    ]),
    running("running after a Pod failed").status(&[
        phases!("Pending"; "Running"),
        r#""running": 1, "failed": 1"#,
    ]),
    running("retrying").status(&[
        phases!("Pending", "Running"; "Restarting"),
        r#""terminating": 2, "retryCount": 1"#,
    ]),
    running("aborting").may_fail().status(&[
        phases!("Pending", "Running"; "Aborting"),
        r#""terminating": 2"#,
    ]),
    running("aborted")
        .may_fail()
        .status(&[phases!("Pending", "Running", "Aborting"; "Aborted")]),
    running("about to succeed").may_succeed().status(&[
        phases!("Pending", "Running"; "Completing"),
        r#""succeeded": 1, "terminating": 1"#,
    ]),
    running("about to fail").may_fail().status(&[
        phases!("Pending", "Running"; "Terminating"),
        r#""failed": 1, "terminating": 1"#,
    ]),
    succeeded("succeeded").status(&[
        phases!("Pending", "Running"; "Completed"),
        r#""succeeded": 2"#,
    ]),
    succeeded("succeeded with a failed Pod").status(&[
        phases!("Pending", "Running"; "Completed"),
        r#""succeeded": 1, "failed": 1"#,
    ]),
    failed("failed").status(&[
        phases!("Pending", "Running"; "Failed"),
        r#""succeeded": 1, "failed": 1"#,
    ]),
    failed("out of retries").status(&[
        phases!("Pending", "Running", "Restarting"; "Failed"),
        r#""retryCount": 3"#,
    ]),
    failed("terminated").status(&[
        phases!("Pending", "Running", "Terminating"; "Terminated"),
        r#""failed": 1"#,
    ]),
];
