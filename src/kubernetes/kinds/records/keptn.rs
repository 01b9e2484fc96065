//! `lifecycle.keptn.sh`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::StateField;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        api_version: "lifecycle.keptn.sh/v1alpha2",
        name: "KeptnTask",
        rule: BuiltinRule::new(
            r#"status.status == "Succeeded""#,
            r#"status.status == "Failed""#,
        ),
        states: &[StateField::open("status.status")
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Pending", "Progressing"])],
        ..Kind::BLANK
    },
    Kind {
        api_version: "lifecycle.keptn.sh/v1alpha2",
        name: "KeptnEvaluation",
        rule: BuiltinRule::new(
            r#"status.overallStatus == "Succeeded""#,
            r#"status.overallStatus == "Failed""#,
        ),
        states: &[StateField::open("status.overallStatus")
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Pending", "Progressing"])],
        ..Kind::BLANK
    },
];
