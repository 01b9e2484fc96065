//! The rules that say what counts as a cause.

mod builtin;
pub(crate) mod rule;
#[cfg(feature = "yaml")]
pub(crate) mod rule_file;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::cause::Cause;
use super::evidence::Evidence;
use super::evidence::record::Record;
use super::finding::Finding;
use super::{family, ordering, selection};
use crate::error::Result;
use crate::kubernetes::objects::Object;
use crate::kubernetes::verdict::{RuleSet, State, Verdict};
use crate::options::Options;
use rule::{CauseRule, Each};

/// The rules for causes, in the order that they are tried. It is cheap to clone and to share.
#[derive(Clone, Debug, Default)]
pub struct CauseRules {
    rules: Vec<Arc<CauseRule>>,
}

/// The names of the built-in causes, without compiling their rules.
pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
    builtin::RULES.iter().map(|rule| rule.name)
}

impl CauseRules {
    /// A set with no rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The built-in rules. They are compiled on the first call.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<CauseRules> = LazyLock::new(|| {
            CauseRules::builtin_with(&Options::new())
                .expect("the built-in rules compile, as a test shows")
        });
        BUILTIN.clone()
    }

    /// The built-in rules, with another clock or other limits. The dialect of `options` is not used.
    ///
    /// # Errors
    /// If the limits are too low for the rules themselves.
    pub fn builtin_with(options: &Options) -> Result<Self> {
        let rules = builtin::RULES.iter().map(|rule| rule.compile(options));
        Ok(Self {
            rules: rules
                .map(|rule| rule.map(Arc::new))
                .collect::<Result<_>>()?,
        })
    }

    /// Adds the rules of `other`. Each takes the place of the rule of its name, or else goes before these.
    pub fn merge(&mut self, other: Self) {
        let positions: HashMap<_, _> = self.names().map(str::to_owned).zip(0..).collect();
        let mut added = Vec::new();
        for rule in other.rules {
            match positions.get(&*rule.name) {
                Some(&position) => self.rules[position] = rule,
                None => added.push(rule),
            }
        }
        self.rules.splice(..0, added);
    }

    /// Keeps only the rules whose names pass the test.
    pub fn retain(&mut self, mut is_kept: impl FnMut(&str) -> bool) {
        self.rules.retain(|rule| is_kept(&rule.name));
    }

    /// The names of the causes, in the order that their rules are tried.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rule| &*rule.name)
    }

    /// Why a workload with this verdict is held up or has failed, the most telling cause first.
    ///
    /// A Succeeded workload has none. The time it takes grows with what the workload owns, and not
    /// with the rest of the evidence. The workload itself needn't be in the evidence.
    ///
    /// # Errors
    /// If a rule meets a wrong type or a bad value, a Pod has more than 256 containers, or
    /// the evidence has very many namesakes that only uids could tell apart.
    pub fn causes(
        &self,
        workload: &Object<'_>,
        verdict: &Verdict<'_>,
        evidence: &Evidence,
    ) -> Result<Vec<Cause>> {
        static BUILTIN: LazyLock<RuleSet> = LazyLock::new(RuleSet::builtin);
        self.causes_under(&BUILTIN, workload, verdict, evidence)
    }

    /// As [`CauseRules::causes`]. `kinds` tell which of the objects that the workload owns have finished.
    pub(crate) fn causes_under(
        &self,
        kinds: &RuleSet,
        workload: &Object<'_>,
        verdict: &Verdict<'_>,
        evidence: &Evidence,
    ) -> Result<Vec<Cause>> {
        if verdict.state() == State::Succeeded {
            return Ok(Vec::new());
        }
        let workload = Record::read(workload);
        if family::is_unobserved_rollout(&workload) {
            return Ok(Vec::new());
        }
        evidence.check_matches()?;
        let members = family::members(&workload, evidence, kinds);
        let found = selection::select(&members, verdict, self)?;
        Ok(ordering::causes(found, &members, verdict))
    }

    /// What the first rule of each outlook to hold for a subject finds.
    pub(super) fn first_findings(&self, each: Each, subject: &[u8]) -> Result<Vec<Finding<'_>>> {
        let mut found: Vec<Finding<'_>> = Vec::new();
        for (rank, rule) in self.rules.iter().enumerate() {
            let is_settled = found.iter().any(|it| it.rule.outlook == rule.outlook);
            if rule.each == each && !is_settled {
                found.extend(rule.find(subject, rank)?);
            }
        }
        Ok(found)
    }
}
