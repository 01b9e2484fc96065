//! Checks the two conditions of a resource template, as Argo Workflows will run them.

#[cfg(feature = "yaml")]
mod embedded;
mod placeholders;
#[cfg(feature = "yaml")]
mod workflow;

#[cfg(feature = "yaml")]
pub(crate) use workflow::{ResourceTemplate, resource_templates};

use super::analysis::{check_alone, check_pair};
use super::finding::Finding;
use super::halves::{Half, Halves};
use super::rule::Extent;
use super::rules::{no_failure_condition, no_success_condition, wrong_outcome};
use super::setting::{LintContext, Setting};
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
    let masked = Halves::from_fn(|half| given.get(half).and_then(Masked::of));
    let whole = Halves::from_fn(|half| given.get(half).filter(|_| masked.get(half).is_none()));
    let extent = match (&masked.success, &masked.failure) {
        (None, None) => Extent::WholeHalves,
        _ => Extent::Part,
    };
    let mut findings = check_pair(setting, whole, extent);
    for half in Half::BOTH {
        if let Some(masked) = masked.get(half) {
            let own = findings.get_mut(half);
            *own = check_alone(LintContext::condition(setting, half, masked.text()));
            own.retain(|it| masked.is_sure(it));
        }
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
