//! `k8s.mariadb.com`: the MariaDB operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_REASON, CONDITION_TYPE, StateField};

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "k8s.mariadb.com/v1alpha1",
    name: "SqlJob",
    rule: BuiltinRule::new(
        r#"condition("Complete") && condition("Complete").reason == "JobComplete""#,
        r#"condition("Complete") && condition("Complete").reason == "JobFailed""#,
    ),
    states: &[
        StateField::open(CONDITION_TYPE)
            .others(&["Complete"])
            .ending_in("Complete"),
        StateField::open(CONDITION_REASON)
            .succeeded(&["JobComplete"])
            .failed(&["JobFailed"]),
    ],
    lacks: PHASE_AND_STATE,
    ..Kind::BLANK
}];
