//! `argoproj.io`: Argo Workflows and Argo Rollouts.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};
use crate::syntax::functions::Types;

pub(super) const KINDS: &[Kind] = &[
    Kind {
        api_version: "argoproj.io/v1alpha1",
        name: "Workflow",
        rule: BuiltinRule::new(
            r#"status.phase == "Succeeded""#,
            r#"status.phase in ["Failed", "Error"]"#,
        ),
        states: &[
            StateField::complete(PHASE)
                .succeeded(&["Succeeded"])
                .failed(&["Failed", "Error"])
                .others(&["Pending", "Running"]),
            StateField::open(CONDITION_TYPE)
                .others(&[
                    "Completed",
                    "PodRunning",
                    "SpecWarning",
                    "SpecError",
                    "MetricsError",
                ])
                .ending_in("Completed"),
        ],
        fields: &[
            ("status.nodes.*.phase", Types::STRING),
            ("status.finishedAt", Types::STRING),
        ],
        ..Kind::BLANK
    },
    Kind {
        name: "AnalysisRun",
        ..ANALYSIS
    },
    Kind {
        name: "Experiment",
        ..ANALYSIS
    },
];

const ANALYSIS: Kind = Kind {
    api_version: "argoproj.io/v1alpha1",
    rule: BuiltinRule::new(
        r#"status.phase == "Successful""#,
        r#"status.phase in ["Failed", "Error", "Inconclusive"]"#,
    ),
    states: &[StateField::complete(PHASE)
        .succeeded(&["Successful"])
        .failed(&["Failed", "Error", "Inconclusive"])
        .others(&["Pending", "Running"])],
    ..Kind::BLANK
};
