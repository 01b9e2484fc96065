//! Checks the two conditions of a resource template, as Argo Workflows will run them.

#[cfg(feature = "yaml")]
mod embedded;
mod placeholders;
#[cfg(feature = "yaml")]
mod workflow;

#[cfg(feature = "yaml")]
pub(crate) use workflow::{ResourceTemplate, resource_templates};

use super::analysis::{ConditionText, check_alone, check_conditions};
use super::finding::Finding;
use super::halves::{Half, Halves};
use super::rule::Extent;
use super::rules::{no_failure_condition, no_success_condition, wrong_outcome};
use super::setting::Setting;
use placeholders::Masked;

#[cfg(feature = "yaml")]
pub(crate) fn has_placeholders(condition: &str) -> bool {
    placeholders::placeholders(condition).next().is_some()
}

/// Argo takes a blank condition for one that is left out.
pub(crate) fn check_step(
    setting: &Setting<'_>,
    sources: Halves<Option<&str>>,
) -> Halves<Vec<Finding>> {
    let given = Halves::from_fn(|half| sources.get(half).filter(|text| !text.trim().is_empty()));
    let mut findings: Halves<Vec<Finding>> = Halves::default();
    let mut conditions = Vec::new();
    let mut extent = Extent::WholeHalves;
    for half in Half::BOTH {
        let Some(source) = *given.get(half) else {
            continue;
        };
        match Masked::of(source) {
            None => conditions.push(ConditionText {
                setting,
                half,
                source,
            }),
            Some(masked) => {
                extent = Extent::Part;
                let source = masked.text();
                let own = check_alone(&ConditionText {
                    setting,
                    half,
                    source,
                });
                findings
                    .get_mut(half)
                    .extend(own.into_iter().filter(|it| masked.is_sure(it)));
            }
        }
    }
    for (condition, own) in conditions.iter().zip(check_conditions(&conditions, extent)) {
        *findings.get_mut(condition.half) = own;
    }
    // A step that succeeds at the wrong time doesn't wait for ever.
    let ends_anyway = findings
        .success
        .iter()
        .any(|it| it.rule() == wrong_outcome::RULE.name);
    match (given.success, given.failure) {
        (Some(success), None) if !ends_anyway => findings
            .success
            .extend(no_failure_condition::finding(setting, success)),
        (None, Some(failure)) => findings
            .failure
            .extend(no_success_condition::finding(setting, failure)),
        _ => {}
    }
    findings
}
