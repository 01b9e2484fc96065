//! `astra.netapp.io`: NetApp Astra.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::StateField;

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "astra.netapp.io/v1",
    name: "Backup",
    rule: BuiltinRule::new(
        r#"status.state == "Completed""#,
        r#"status.state == "Failed""#,
    )
    .with_message("status.error"),
    states: &[StateField::open("status.state")
        .succeeded(&["Completed"])
        .failed(&["Failed"])
        .others(&["Running"])],
    ..Kind::BLANK
}];
