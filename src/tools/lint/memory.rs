//! Remembers the findings of conditions, as a keystroke changes only one rule of a file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::analysis::ConditionText;
use super::finding::Finding;
use super::halves::Half;
use super::kind_name::OwnedKindName;
use super::rule::Extent;
use super::step::StepFacts;
use super::target::Target;
use crate::options::Dialect;

/// Past this, all is forgotten. One change then takes as long as opening the file did.
const MOST_BYTES: usize = 16 << 20;
/// A generous guess at what a condition takes beside its text, and at a finding.
const BYTES_EACH: usize = 512;

/// It holds only for one configuration of the linter, so make a new one when that changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct FindingMemory(Arc<Mutex<Entries>>);

#[derive(Debug, Default)]
struct Entries {
    findings: HashMap<(Extent, Vec<ConditionKey>), Vec<Vec<Finding>>>,
    bytes: usize,
}

/// All that a condition's findings rest on, but for the configuration.
#[derive(Debug, PartialEq, Eq, Hash)]
struct ConditionKey {
    source: String,
    half: Half,
    dialect: Dialect,
    target: Target,
    kind: Option<OwnedKindName>,
    step: Option<StepFacts>,
}

impl ConditionKey {
    fn of(condition: &ConditionText<'_>) -> Self {
        let setting = condition.setting;
        Self {
            source: condition.source.to_owned(),
            half: condition.half,
            dialect: setting.dialect,
            target: setting.target,
            kind: setting.kind.map(|it| OwnedKindName::new(it.group, it.kind)),
            step: setting.step,
        }
    }

    fn bytes(&self) -> usize {
        let kind = self.kind.as_ref().map(OwnedKindName::borrowed);
        BYTES_EACH + self.source.len() + kind.map_or(0, |it| it.group.len() + it.kind.len())
    }
}

impl FindingMemory {
    /// What `check` gave the last time for these conditions, or else gives now.
    pub(super) fn recall(
        &self,
        conditions: &[ConditionText<'_>],
        extent: Extent,
        check: impl FnOnce() -> Vec<Vec<Finding>>,
    ) -> Vec<Vec<Finding>> {
        let key = (extent, conditions.iter().map(ConditionKey::of).collect());
        if let Some(findings) = self.entries().findings.get(&key) {
            return findings.clone();
        }
        // No lock is held here, as a rule may check other conditions.
        let findings = check();
        let bytes = key.1.iter().map(ConditionKey::bytes).sum::<usize>()
            + findings.iter().flatten().count() * BYTES_EACH;

        let mut entries = self.entries();
        if entries.bytes + bytes > MOST_BYTES {
            *entries = Entries::default();
        }
        entries.bytes += bytes;
        entries.findings.insert(key, findings.clone());
        findings
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
