//! `kubeflow.org`: Katib's own kinds.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind, PHASE_AND_STATE};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};

pub(super) const KINDS: &[Kind] = &[
    Kind {
        api_version: "kubeflow.org/v1beta1",
        name: "Experiment",
        rule: BuiltinRule::new(r#"condition("Succeeded")"#, r#"condition("Failed")"#),
        states: &[StateField::complete(CONDITION_TYPE)
            .succeeded(&["Succeeded"])
            .failed(&["Failed"])
            .others(&["Created", "Running", "Restarting"])
            .starting_in("Created")],
        lacks: PHASE_AND_STATE,
        omitted_when_zero: &[
            "status.trials",
            "status.trialsPending",
            "status.trialsRunning",
            "status.trialsSucceeded",
            "status.trialsFailed",
            "status.trialsKilled",
            "status.trialsEarlyStopped",
        ],
        ..Kind::BLANK
    },
    Kind {
        api_version: "kubeflow.org/v1beta1",
        name: "Trial",
        rule: BuiltinRule::new(
            r#"condition("Succeeded") || condition("EarlyStopped")"#,
            r#"condition("Failed") || condition("Killed") || condition("MetricsUnavailable")"#,
        ),
        states: &[StateField::complete(CONDITION_TYPE)
            .succeeded(&["Succeeded", "EarlyStopped"])
            .failed(&["Failed", "Killed", "MetricsUnavailable"])
            .others(&["Created", "Running"])
            .starting_in("Created")],
        lacks: PHASE_AND_STATE,
        ..Kind::BLANK
    },
];
