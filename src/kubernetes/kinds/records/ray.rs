//! `ray.io`: KubeRay.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::StateField;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "ray.io/v1",
    name: "RayJob",
    rule: BuiltinRule::new(
        r#"status.jobDeploymentStatus == "Complete" && status.jobStatus == "SUCCEEDED""#,
        concat!(
            r#"status.jobDeploymentStatus in ["Failed", "ValidationFailed"]"#,
            r#" || (status.jobDeploymentStatus == "Complete" && !(status.jobStatus == "SUCCEEDED"))"#
        ),
    ),
    states: &[
        StateField::open("status.jobDeploymentStatus")
            .succeeded(&["Complete"])
            .failed(&["Failed", "ValidationFailed"])
            .others(&[
                "Initializing",
                "Waiting",
                "Running",
                "Retrying",
                "Suspending",
                "Suspended",
            ]),
        // `FAILED` also shows as a failed deployment. `STOPPED` shows nowhere else.
        StateField::complete("status.jobStatus")
            .succeeded(&["SUCCEEDED"])
            .failed(&["STOPPED"])
            .others(&["FAILED", "PENDING", "RUNNING"]),
    ],
    lacks: &["status.phase", "status.state", "status.conditions"],
    ..Kind::BLANK
}];
