//! `tower.ansible.com`: the AWX resource operator.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::StateField;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "tower.ansible.com/v1alpha1",
    name: "AnsibleJob",
    rule: BuiltinRule::new(
        r#"status.ansibleJobResult.status == "successful""#,
        r#"status.ansibleJobResult.status in ["failed", "error", "canceled"]"#,
    ),
    states: &[StateField::open("status.ansibleJobResult.status")
        .succeeded(&["successful"])
        .failed(&["failed", "error", "canceled"])
        .others(&["new", "pending", "waiting", "running"])],
    ..Kind::BLANK
}];
