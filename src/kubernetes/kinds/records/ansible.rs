//! `tower.ansible.com`: the AWX resource operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::sample::{JUST_CREATED, Sample, failed, running, succeeded};
use crate::kubernetes::kinds::state_field::StateField;
use crate::kubernetes::kinds::upstream::Upstream;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "tower.ansible.com/v1alpha1",
    name: "AnsibleJob",
    note: "`isFinished` without the result `successful` is Failed",
    source: Upstream::controller(
        "ansible/awx-resource-operator",
        "270c21758d",
        &[
            "roles/job/tasks/main.yml",
            "roles/job_runner/tasks/launch_job.yml",
            "roles/job_runner/tasks/main.yml",
        ],
    ),
    rule: BuiltinRule::new(
        r#"status.ansibleJobResult.status == "successful""#,
        concat!(
            r#"status.ansibleJobResult.status in ["failed", "error", "canceled"]"#,
            r#" || status.isFinished == true && !(status.ansibleJobResult.status == "successful")"#,
        ),
    ),
    states: &[StateField::open("status.ansibleJobResult.status")
        .succeeded(&["successful"])
        .failed(&["failed", "error", "canceled"])
        .others(&["new", "pending", "waiting", "running"])],
    life_cycle: LIFE_CYCLE,
    ..Kind::BLANK
}];

const LAUNCHED: &str = r#""k8sJob": {"created": true}"#;
/// Set once the Job that talks to AWX has ended, whatever the result.
const FINISHED: &str = r#""isFinished": true"#;

/// The result is AWX's own status, copied at the launch and at the end, or else `error`.
const LIFE_CYCLE: &[Sample] = &[
    JUST_CREATED,
    running("launching").status(&[LAUNCHED]),
    running("pending").status(&[LAUNCHED, r#""ansibleJobResult": {"status": "pending"}"#]),
    running("running").status(&[LAUNCHED, r#""ansibleJobResult": {"status": "running"}"#]),
    succeeded("succeeded").status(&[
        LAUNCHED,
        r#""ansibleJobResult": {"status": "successful"}"#,
        FINISHED,
    ]),
    failed("ended by an error").status(&[
        LAUNCHED,
        r#""ansibleJobResult": {"status": "error"}"#,
        FINISHED,
    ]),
    failed("failed").status(&[
        LAUNCHED,
        r#""ansibleJobResult": {"status": "failed"}"#,
        FINISHED,
    ]),
    failed("cancelled").status(&[
        LAUNCHED,
        r#""ansibleJobResult": {"status": "canceled"}"#,
        FINISHED,
    ]),
    // The Job that talks to AWX ran out of retries, before the launch or after it.
    failed("finished with no result").status(&[LAUNCHED, FINISHED]),
    failed("finished with the result still pending").status(&[
        LAUNCHED,
        r#""ansibleJobResult": {"status": "pending"}"#,
        FINISHED,
    ]),
];
