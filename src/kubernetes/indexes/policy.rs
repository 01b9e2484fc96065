//! A Job's `podFailurePolicy` and `successPolicy`, applied as the Job controller applies them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::index::{Action, MatchedRule, PodFailure};
use super::pod::{FailedContainer, Pod};
use super::read::{self, or_default};
use crate::document::index_set::IndexSet;
use crate::error::Result;

/// An API server accepts 20. A bound keeps the time linear in the number of Pods.
const MOST_ENTRIES: usize = 64;

fn check_len(field: &str, len: usize) -> Result<()> {
    if len > MOST_ENTRIES {
        return Err(read::bad_input(format!(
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

/// The rule that decides about a failed Pod.
struct PolicyMatch<'p> {
    rule: MatchedRule,
    /// The container that it matched, if it is about exit codes.
    container: Option<FailedContainer<'p>>,
}

impl FailurePolicy {
    pub(super) fn check_size(&self) -> Result<()> {
        check_len("spec.podFailurePolicy.rules", self.rules.len())?;
        for rule in &self.rules {
            check_len("onPodConditions", rule.on_pod_conditions.len())?;
        }
        Ok(())
    }

    fn first_match<'p>(&self, pod: &'p Pod) -> Option<PolicyMatch<'p>> {
        for (position, rule) in self.rules.iter().enumerate() {
            let (matches, container) = match &rule.on_exit_codes {
                Some(codes) => {
                    let container = pod.failed_containers().find(|failed| codes.matches(failed));
                    (container.is_some(), container)
                }
                None => {
                    let mut patterns = rule.on_pod_conditions.iter();
                    (patterns.any(|pattern| pattern.matches(pod)), None)
                }
            };
            if matches {
                let rule = MatchedRule {
                    position,
                    action: rule.action,
                };
                return Some(PolicyMatch { rule, container });
            }
        }
        None
    }
}

impl ExitCodes {
    fn matches(&self, container: &FailedContainer<'_>) -> bool {
        if let Some(name) = &self.container_name
            && name != container.name
        {
            return false;
        }
        let is_listed = self.values.contains(&container.exit_code);
        match self.operator {
            ExitCodeOperator::In => is_listed,
            ExitCodeOperator::NotIn => !is_listed,
        }
    }
}

impl ConditionPattern {
    fn matches(&self, pod: &Pod) -> bool {
        let status = self.status.as_deref().unwrap_or("True");
        read::condition(&pod.status.conditions, &self.type_, status).is_some()
    }
}

/// Describes a Pod that the controller takes as failed.
pub(super) fn describe_failure(policy: Option<&FailurePolicy>, pod: &Pod) -> PodFailure {
    let matched = policy.and_then(|policy| policy.first_match(pod));
    let container = matched
        .as_ref()
        .and_then(|matched| matched.container)
        .or_else(|| pod.failed_containers().next());
    PodFailure {
        pod: pod.metadata.name.clone(),
        container: container.map(|container| container.name.to_owned()),
        exit_code: container.map(|container| container.exit_code),
        reason: failure_reason(pod, container).map(str::to_owned),
        rule: matched.map(|matched| matched.rule),
    }
}

/// What happened to the whole Pod comes first, as a container's exit is then only its effect.
fn failure_reason<'p>(pod: &'p Pod, container: Option<FailedContainer<'p>>) -> Option<&'p str> {
    if let Some(reason) = &pod.status.reason {
        return Some(reason);
    }
    if let Some(disruption) = pod.disruption()
        && let Some(reason) = &disruption.reason
    {
        return Some(reason);
    }
    if pod.interrupted_at().is_some() {
        return Some("Deleted");
    }
    container?.reason
}

#[derive(Debug, Deserialize)]
pub(super) struct SuccessPolicy {
    #[serde(default, deserialize_with = "or_default")]
    rules: Vec<SuccessRule>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SuccessRule {
    #[serde(default, deserialize_with = "read::index_set")]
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
