//! A pasted rule file, laid over the built-in rules.

use jobcond::lint::{Finding, Linter};
use jobcond::{Error, Limits, RuleSet};
use jobcond_bindings::{CompiledRuleSet, clock, to_json};
use serde::Serialize;

use super::kinds::ListedKind;
use crate::handles::{Compiled, Handles};

#[derive(Serialize)]
struct Reading<'e> {
    /// That of the resulting set.
    handle: usize,
    /// Those of the file, which the page lists first.
    yours: Vec<ListedKind>,
    builtin: Vec<ListedKind>,
    /// With any of these, the set has nothing of the file.
    errors: Vec<&'e Error>,
    findings: Vec<Finding>,
}

/// A blank text gives the built-in rules. None of those is compiled for this.
pub(crate) fn read_rule_file(text: &[u8], handles: &mut Handles) -> String {
    let text = String::from_utf8_lossy(text);
    let limits = Limits::default();
    let options = clock::options(limits);
    let mut rules = RuleSet::builtin_with(&options);
    let mut builtin: Vec<_> = rules.kinds().map(|kind| ListedKind::of(kind)).collect();

    let (mut yours, mut findings, mut fault) = (Vec::new(), Vec::new(), None);
    if !text.trim().is_empty() {
        match RuleSet::from_yaml(&text, &options) {
            Ok(file) => {
                let linter = Linter::new().options(options).rules(rules.clone());
                findings = linter.file(&text).unwrap_or_default();
                yours = kinds_of(file.clone());
                rules.merge(file);
            }
            Err(error) => fault = Some(error),
        }
    }
    builtin.retain(|kind| !yours.contains(kind));
    to_json(&Reading {
        handle: handles.insert(Compiled::RuleSet(CompiledRuleSet { rules, limits })),
        yours,
        builtin,
        errors: fault.iter().flat_map(Error::iter).collect(),
        findings,
    })
}

/// [`RuleSet::kinds`] would leave out a kind that has stages but no conditions yet.
fn kinds_of(mut file: RuleSet) -> Vec<ListedKind> {
    let mut kinds = Vec::new();
    file.retain(|kind| {
        kinds.push(ListedKind::of(kind));
        false
    });
    kinds
}
