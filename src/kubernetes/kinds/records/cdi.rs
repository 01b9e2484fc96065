//! `cdi.kubevirt.io`: KubeVirt's Containerized Data Importer.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{PHASE, StateField};

pub(super) const KINDS: &[Kind] = &[Kind {
    api_version: "cdi.kubevirt.io/v1beta1",
    name: "DataVolume",
    rule: BuiltinRule::new(
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed""#,
    ),
    states: &[StateField::open(PHASE)
        .succeeded(&["Succeeded"])
        .failed(&["Failed"])
        .others(&["Pending", "Paused", "Unknown"])],
    ..Kind::BLANK
}];
