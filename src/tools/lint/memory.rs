//! Remembers the findings of conditions, as a keystroke changes only one rule of a file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::finding::Finding;
use super::halves::Half;
use super::kind_name::OwnedKindName;
use super::rule::Extent;
use super::setting::Setting;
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
    findings: HashMap<Vec<ExpressionKey>, Vec<Vec<Finding>>>,
    bytes: usize,
}

/// What an expression is checked as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Condition(Option<Half>, Extent),
    #[cfg(feature = "yaml")]
    InRuleFile {
        part: crate::part::Part,
        is_added: bool,
    },
    /// It has no text, and stands for the rule's other keys.
    #[cfg(feature = "yaml")]
    Facts {
        can_be_tried: bool,
    },
}

/// All that an expression's findings rest on, but for the configuration and the expressions beside it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExpressionKey {
    source: String,
    role: Role,
    dialect: Dialect,
    target: Target,
    kind: Option<OwnedKindName>,
    /// A hash of what a user's rule says of the kind, which may be in the same file.
    facts: u64,
    has_own_stages: bool,
    step: Option<StepFacts>,
}

impl ExpressionKey {
    pub(crate) fn new(setting: &Setting<'_>, role: Role, source: &str) -> Self {
        Self {
            source: source.to_owned(),
            role,
            dialect: setting.dialect,
            target: setting.target,
            kind: setting.kind.map(|it| OwnedKindName::new(it.group, it.kind)),
            facts: setting.samples().fingerprint(),
            has_own_stages: setting.has_own_stages,
            step: setting.step,
        }
    }

    fn bytes(&self) -> usize {
        let kind = self.kind.as_ref().map(OwnedKindName::borrowed);
        BYTES_EACH + self.source.len() + kind.map_or(0, |it| it.group.len() + it.kind.len())
    }
}

impl FindingMemory {
    /// What `check` gave the last time for these expressions, or else gives now.
    pub(super) fn recall(
        &self,
        key: Vec<ExpressionKey>,
        check: impl FnOnce() -> Vec<Vec<Finding>>,
    ) -> Vec<Vec<Finding>> {
        if let Some(findings) = self.entries().findings.get(&key) {
            return findings.clone();
        }
        // No lock is held here, as a rule may check other conditions.
        let findings = check();
        let bytes = key.iter().map(ExpressionKey::bytes).sum::<usize>()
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
