//! `flink.apache.org`: Apache's Flink operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::StateField;

macro_rules! flink_not_held {
    () => {
        r#"!(status.lifecycleState in ["SUSPENDED", "UPGRADING", "ROLLING_BACK", "DELETING", "DELETED"])"#
    };
}

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "FlinkDeployment",
        ..FLINK_JOB
    },
    Kind {
        name: "FlinkSessionJob",
        ..FLINK_JOB
    },
];

const FLINK_JOB: Kind = Kind {
api_version: "flink.apache.org/v1beta1",
rule: BuiltinRule::new(concat!(r#"status.jobStatus.state == "FINISHED" && "#, flink_not_held!()), concat!(r#"status.lifecycleState == "FAILED" || (status.jobStatus.state in ["FAILED", "CANCELED"] && "#, flink_not_held!(), ")")).with_message("status.error"),
states: &[StateField::complete("status.jobStatus.state").succeeded(&["FINISHED"]).failed(&["FAILED", "CANCELED"]).others(&["INITIALIZING", "CREATED", "RUNNING", "FAILING", "CANCELLING", "RESTARTING", "SUSPENDED", "RECONCILING"]), StateField::open("status.lifecycleState").failed(&["FAILED"]).others(&["CREATED", "SUSPENDED", "UPGRADING", "DEPLOYED", "STABLE", "ROLLING_BACK", "ROLLED_BACK", "DELETING", "DELETED"])],
..Kind::BLANK
};
