//! A Job's `podFailurePolicy` and `successPolicy`, applied as the Job controller applies them.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::pod::{Container, Termination};
use super::read::{self, or_default};
use super::{Action, MatchedRule, Pod, PodFailure};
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
    operator: Operator,
    values: BTreeSet<i32>,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
enum Operator {
    In,
    NotIn,
}

#[derive(Debug, Deserialize)]
struct ConditionPattern {
    #[serde(rename = "type")]
    type_: String,
    status: Option<String>,
}

type Exit<'p> = (&'p Container, &'p Termination);

impl FailurePolicy {
    pub(super) fn check_size(&self) -> Result<()> {
        check_len("spec.podFailurePolicy.rules", self.rules.len())?;
        self.rules
            .iter()
            .try_for_each(|rule| check_len("onPodConditions", rule.on_pod_conditions.len()))
    }

    /// The first rule that matches, and the container that it matched if it is about exit codes.
    fn first_match<'p>(&self, pod: &'p Pod) -> Option<(MatchedRule, Option<Exit<'p>>)> {
        self.rules.iter().enumerate().find_map(|(position, rule)| {
            let exit = match &rule.on_exit_codes {
                Some(codes) => Some(pod.errors().find(|exit| codes.matches(*exit))?),
                None if rule
                    .on_pod_conditions
                    .iter()
                    .any(|pattern| pattern.matches(pod)) =>
                {
                    None
                }
                None => return None,
            };
            Some((
                MatchedRule {
                    position,
                    action: rule.action,
                },
                exit,
            ))
        })
    }
}

impl ExitCodes {
    fn matches(&self, (container, termination): Exit<'_>) -> bool {
        self.container_name
            .as_ref()
            .is_none_or(|name| *name == container.name)
            && self.values.contains(&termination.exit_code) == (self.operator == Operator::In)
    }
}

impl ConditionPattern {
    fn matches(&self, pod: &Pod) -> bool {
        read::condition(
            &pod.status.conditions,
            &self.type_,
            self.status.as_deref().unwrap_or("True"),
        )
        .is_some()
    }
}

/// Describes a Pod that the controller takes as failed.
pub(super) fn explain(policy: Option<&FailurePolicy>, pod: &Pod) -> PodFailure {
    let (rule, matched_exit) = policy.and_then(|policy| policy.first_match(pod)).unzip();
    let exit = matched_exit.flatten().or_else(|| pod.errors().next());
    let disruption = || {
        read::condition(&pod.status.conditions, "DisruptionTarget", "True")?
            .reason
            .clone()
    };
    let reason = (pod.status.reason.clone())
        .or_else(disruption)
        .or_else(|| pod.interrupted_at().map(|_| "Deleted".to_owned()))
        .or_else(|| exit?.1.reason.clone());
    PodFailure {
        pod: pod.metadata.name.clone(),
        container: exit.map(|(container, _)| container.name.clone()),
        exit_code: exit.map(|(_, termination)| termination.exit_code),
        reason,
        rule,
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
    #[serde(default, deserialize_with = "read::index_set")]
    succeeded_indexes: Option<IndexSet>,
    succeeded_count: Option<u32>,
}

impl SuccessPolicy {
    pub(super) fn check_size(&self) -> Result<()> {
        check_len("spec.successPolicy.rules", self.rules.len())
    }

    /// Whether a rule would be met if every index that hasn't failed succeeded.
    pub(super) fn can_be_met(&self, completions: u32, failed: &IndexSet) -> bool {
        let all = IndexSet::default().complement(completions);
        self.rules.iter().any(|rule| {
            let candidates = rule.succeeded_indexes.as_ref().unwrap_or(&all);
            let lost: u64 = candidates
                .ranges()
                .map(|range| failed.count_within(range))
                .sum();
            candidates.len() - lost >= rule.succeeded_count.map_or(candidates.len(), u64::from)
        })
    }
}
