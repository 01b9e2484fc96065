//! A Job's `podFailurePolicy` and `successPolicy`, applied as the Job controller applies them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::index::{Action, MatchedRule, PodFailure};
use crate::document::index_set::IndexSet;
use crate::error::Result;
use crate::kubernetes::causes::pod::{Exit, Pod};
use crate::kubernetes::typed::{self, or_default};

/// An API server accepts 20. A bound keeps the time linear in the number of Pods.
const MOST_ENTRIES: usize = 64;

fn check_len(field: &str, len: usize) -> Result<()> {
    if len > MOST_ENTRIES {
        return Err(typed::bad_input(format!(
            "`{field}` has {len} entries, more than Kubernetes allows"
        )));
    }
    Ok(())
}

#[derive(Debug, Deserialize)]
pub(super) struct FailurePolicy {
    #[serde(default, deserialize_with = "or_default")]
    rules: Vec<FailureRule>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FailureRule {
    action: Action,
    on_exit_codes: Option<ExitCodes>,
    #[serde(default, deserialize_with = "or_default")]
    on_pod_conditions: Vec<ConditionPattern>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExitCodes {
    container_name: Option<String>,
    operator: ExitCodeOperator,
    values: BTreeSet<i32>,
}

#[derive(Debug, Deserialize)]
enum ExitCodeOperator {
    In,
    NotIn,
}

#[derive(Debug, Deserialize)]
struct ConditionPattern {
    #[serde(rename = "type")]
    type_: String,
    status: Option<String>,
}

impl FailurePolicy {
    pub(super) fn check_size(&self) -> Result<()> {
        check_len("spec.podFailurePolicy.rules", self.rules.len())?;
        for rule in &self.rules {
            check_len("onPodConditions", rule.on_pod_conditions.len())?;
        }
        Ok(())
    }

    /// The rule that decides about a failed Pod.
    fn first_match(&self, pod: &Pod) -> Option<(usize, &FailureRule)> {
        let mut rules = self.rules.iter().enumerate();
        rules.find(|(_, rule)| match &rule.on_exit_codes {
            Some(codes) => codes.first_match(pod).is_some(),
            None => rule.on_pod_conditions.iter().any(|it| it.matches(pod)),
        })
    }
}

impl ExitCodes {
    fn first_match<'p>(&self, pod: &'p Pod) -> Option<(&'p str, &'p Exit)> {
        pod.exits().find(|&(container, exit)| {
            let is_meant = self
                .container_name
                .as_ref()
                .is_none_or(|it| it == container);
            let has_code = match self.operator {
                ExitCodeOperator::In => self.values.contains(&exit.code),
                ExitCodeOperator::NotIn => !self.values.contains(&exit.code),
            };
            is_meant && has_code && exit.code != 0
        })
    }
}

impl ConditionPattern {
    fn matches(&self, pod: &Pod) -> bool {
        let status = self.status.as_deref().unwrap_or("True");
        pod.status.conditions.find(&self.type_, status).is_some()
    }
}

/// Describes a Pod that the controller takes as failed.
pub(super) fn describe_failure(
    policy: Option<&FailurePolicy>,
    name: &str,
    pod: &Pod,
) -> PodFailure {
    let matched = policy.and_then(|policy| policy.first_match(pod));
    let (container, exit) = matched
        .and_then(|(_, rule)| rule.on_exit_codes.as_ref()?.first_match(pod))
        .or_else(|| pod.first_failed_exit())
        .unzip();
    // What happened to the whole Pod comes first, as a container's exit is then only its effect.
    let reason = pod
        .status
        .reason
        .as_deref()
        .or_else(|| pod.disruption()?.reason.as_deref())
        .or_else(|| pod.interrupted_at().map(|_| "Deleted"))
        .or_else(|| exit?.reason.as_deref());
    PodFailure {
        pod: name.to_owned(),
        container: container.map(str::to_owned),
        exit_code: exit.map(|exit| exit.code),
        reason: reason.map(str::to_owned),
        rule: matched.map(|(position, rule)| MatchedRule {
            position,
            action: rule.action,
        }),
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct SuccessPolicy {
    #[serde(default, deserialize_with = "or_default")]
    rules: Vec<SuccessRule>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SuccessRule {
    #[serde(default, deserialize_with = "typed::parsed")]
    succeeded_indexes: Option<IndexSet>,
    succeeded_count: Option<u32>,
}

impl SuccessPolicy {
    pub(super) fn check_size(&self) -> Result<()> {
        check_len("spec.successPolicy.rules", self.rules.len())
    }

    /// The fewest indexes that will have succeeded when a rule is met, counting those that already
    /// have. `None` if the failed indexes leave no rule within reach.
    pub(super) fn fewest_successes(
        &self,
        completions: u32,
        succeeded: &IndexSet,
        failed: &IndexSet,
    ) -> Option<u64> {
        let fewest_more = self
            .rules
            .iter()
            .filter_map(|rule| rule.successes_lacking(completions, succeeded, failed))
            .min()?;
        // The controller looks at no rule before the first success.
        Some((succeeded.len() + fewest_more).max(1))
    }
}

impl SuccessRule {
    /// How many more indexes must succeed, if so many still can.
    fn successes_lacking(
        &self,
        completions: u32,
        succeeded: &IndexSet,
        failed: &IndexSet,
    ) -> Option<u64> {
        let count = self.succeeded_count.map(u64::from);
        let (candidates, needed) = match &self.succeeded_indexes {
            Some(listed) => {
                let listed = listed.below(completions);
                // All of the listed indexes are enough, whatever the count.
                let needed = count.unwrap_or(u64::MAX).min(listed.len());
                (listed, needed)
            }
            None => (IndexSet::default().complement(completions), count?),
        };
        let candidates_in = |set: &IndexSet| -> u64 {
            let ranges = candidates.ranges();
            ranges.map(|range| set.count_within(range)).sum()
        };
        if candidates.is_empty() || candidates.len() - candidates_in(failed) < needed {
            return None;
        }
        Some(needed.saturating_sub(candidates_in(succeeded)))
    }
}
