//! `k8s.mariadb.com`: the MariaDB operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "k8s.mariadb.com/v1alpha1",
    name: "SqlJob",
    note: "The reason of a true `Complete` decides. A false one with the reason `Failed` is retried. One with a schedule never ends",
    source: Upstream::controller(
        "mariadb-operator/mariadb-operator",
        "8970edf836",
        &[
            "pkg/condition/complete.go",
            "internal/controller/sqljob_controller.go",
        ],
    ),
    rule: BuiltinRule::new(
        r#"condition("Complete") && condition("Complete").reason == "JobComplete""#,
        r#"condition("Complete") && condition("Complete").reason == "JobFailed""#,
    ),
    states: &[
        StateField::open(CONDITION_TYPE).others(&["Complete"]),
        StateField::open(CONDITION_REASON)
            .succeeded(&["JobComplete"])
            .failed(&["JobFailed"])
            .others(&[
                "JobRunning",
                "JobSuspended",
                "Failed",
                "CronJobScheduled",
                "CronJobRunning",
                "CronJobSuccess",
                "CronJobFailed",
            ]),
    ],
    lacks: PHASE_AND_STATE,
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const SCHEDULE: &str = r#""schedule": {"cron": "0 * * * *"}"#;

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    // The operator tries again after the reason `Failed`.
    running("waiting for its database")
        .may_fail()
        .conditions(&[is_false("Complete", "Failed")]),
    running("running").conditions(&[is_false("Complete", "JobRunning")]),
    running("suspended").conditions(&[is_false("Complete", "JobSuspended")]),
    running("scheduled")
        .spec(SCHEDULE)
        .conditions(&[is_false("Complete", "CronJobScheduled")]),
    running("in a scheduled run")
        .spec(SCHEDULE)
        .conditions(&[is_false("Complete", "CronJobRunning")]),
    running("after a scheduled run that failed")
        .may_fail()
        .spec(SCHEDULE)
        .conditions(&[is_false("Complete", "CronJobFailed")]),
    running("between scheduled runs")
        .may_succeed()
        .spec(SCHEDULE)
        .conditions(&[is_true("Complete", "CronJobSuccess")]),
    succeeded("succeeded").decided_by(is_true("Complete", "JobComplete").saying("It succeeded")),
    failed("failed").decided_by(is_true("Complete", "JobFailed").saying("It failed")),
];
