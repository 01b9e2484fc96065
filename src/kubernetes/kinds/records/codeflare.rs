//! `workload.codeflare.dev`.

use crate::kubernetes::kinds::kind::{BuiltinRule, Kind};
use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, PHASE, StateField};

pub(super) const KINDS: &[Kind] = &[Kind {
api_version: "workload.codeflare.dev/v1beta2",
name: "AppWrapper",
rule: BuiltinRule::new(r#"status.phase == "Succeeded""#, r#"status.phase == "Failed" && !condition("ResourcesDeployed")"#).with_message(r#"if(status.phase == "Succeeded", "AppWrapper finished successfully", "AppWrapper failed")"#),
states: &[StateField::complete(PHASE).succeeded(&["Succeeded"]).failed(&["Failed"]).others(&["Suspended", "Resuming", "Running", "Resetting", "Suspending", "Terminating"]), StateField::open(CONDITION_TYPE).others(&["QuotaReserved", "ResourcesDeployed", "PodsReady", "Unhealthy", "DeletingResources"])],
..Kind::BLANK
}];
