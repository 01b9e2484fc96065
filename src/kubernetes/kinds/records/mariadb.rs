//! `k8s.mariadb.com`: the MariaDB operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::sample::{
    JUST_CREATED, Sample, failed, is_false, is_true, running, succeeded,
};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "SqlJob",
        source: source(&[CONDITIONS, "internal/controller/sqljob_controller.go"]),
        ..SCHEDULABLE
    },
    Kind {
        name: "Backup",
        source: source(&[CONDITIONS, "internal/controller/backup_controller.go"]),
        ..SCHEDULABLE
    },
    Kind {
        name: "Restore",
        note: "As a Backup, but it has no schedule",
        source: source(&[CONDITIONS, "internal/controller/restore_controller.go"]),
        states: &[
            TYPES,
            REASONS.others(&["JobRunning", "JobSuspended", "Failed"]),
        ],
        life_cycle: &[JUST_CREATED, WAITING, RUNNING, SUSPENDED, SUCCEEDED, FAILED],
        ..SCHEDULABLE
    },
];

const CONDITIONS: &str = "pkg/condition/complete.go";

const fn source(files: &'static [&'static str]) -> Upstream {
    Upstream::controller("mariadb-operator/mariadb-operator", "8970edf836", files)
}

const TYPES: StateField = StateField::open(CONDITION_TYPE).others(&["Complete"]);
const REASONS: StateField = StateField::open(CONDITION_REASON)
    .succeeded(&["JobComplete"])
    .failed(&["JobFailed"]);

/// A kind that runs a Job, or with a schedule a CronJob.
const SCHEDULABLE: Kind = Kind {
    api_version: "k8s.mariadb.com/v1alpha1",
    note: "The reason of a true `Complete` decides. A false one with the reason `Failed` is retried. One with a schedule never ends",
    rule: BuiltinRule::new(
        r#"condition("Complete") && condition("Complete").reason == "JobComplete""#,
        r#"condition("Complete") && condition("Complete").reason == "JobFailed""#,
    ),
    hold_up: Some(concat!(
        r#"if(spec.schedule, "it has a schedule, so it never ends","#,
        r#" status.conditions.#(type == "Complete" && reason == "Failed").message)"#,
    )),
    states: &[
        TYPES,
        REASONS.others(&[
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
};

/// The operator tries again after the reason `Failed`.
const WAITING: Sample = running("waiting for its database")
    .may_fail()
    .conditions(&[is_false("Complete", "Failed").saying("No such database")]);
const RUNNING: Sample = running("running").conditions(&[is_false("Complete", "JobRunning")]);
const SUSPENDED: Sample = running("suspended").conditions(&[is_false("Complete", "JobSuspended")]);
const SUCCEEDED: Sample =
    succeeded("succeeded").decided_by(is_true("Complete", "JobComplete").saying("It succeeded"));
const FAILED: Sample =
    failed("failed").decided_by(is_true("Complete", "JobFailed").saying("It failed"));

const SCHEDULE: &str = r#""schedule": {"cron": "0 * * * *"}"#;

const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    WAITING,
    RUNNING,
    SUSPENDED,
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
    SUCCEEDED,
    FAILED,
];
