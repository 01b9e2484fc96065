//! Writes whole rules as the health checks of a GitOps tool.

mod argo_cd;
#[cfg(feature = "yaml")]
mod flux;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::budget::Budget;
use super::plain;
use crate::compiler::Unit;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::kinds::expression::Expression;
use crate::kubernetes::kinds::{self, Kind, pattern};
use crate::kubernetes::objects::qualified_kind;
use crate::kubernetes::verdict::{Rule, RuleSet};
use crate::syntax::ast::Expr;

/// The YAML of the health checks for some rules, and the rules that it lacks.
#[derive(Clone, Debug)]
pub struct HealthChecks {
    yaml: String,
    left_out: Vec<LeftOut>,
    notes: Vec<String>,
}

impl HealthChecks {
    /// Ready to paste, with a line break at its end. It is empty if no rule could be exported.
    pub fn yaml(&self) -> &str {
        &self.yaml
    }

    /// The rules that the tool can't run, in the order of the set.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// What their user should know, a sentence each that starts with its kind. The wording may change between releases.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// A rule that could not be exported.
#[derive(Clone, Debug)]
pub struct LeftOut {
    group: String,
    kind: String,
    reason: Error,
}

impl LeftOut {
    /// The API group of its kind. The core group is `""`.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The name of its kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Why, with the part of the rule that can't be said.
    pub fn reason(&self) -> &Error {
        &self.reason
    }
}

/// The rules as entries for `healthCheckExprs`, in a Flux Kustomization or HelmRelease. Needs the feature `yaml`.
///
/// ```
/// use jobcond::{Rule, RuleSet, export};
///
/// let mut rules = RuleSet::new();
/// rules.insert("example.com", "Render", Rule::new("status.done == true", "age(status.since) > 60")?)?;
/// let checks = export::flux(&rules);
/// assert_eq!((checks.yaml(), checks.left_out()[0].kind()), ("", "Render"));
///
/// assert!(export::flux(&RuleSet::builtin()).yaml().contains("kind: TFJob"));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[cfg(feature = "yaml")]
pub fn flux(rules: &RuleSet) -> HealthChecks {
    export_each(rules, "", flux::entry)
}

/// The rules as health scripts in Argo CD's ConfigMap `argocd-cm`. Each gives the job's message.
///
/// ```
/// let checks = jobcond::export::argo_cd(&jobcond::RuleSet::builtin());
/// assert!(checks.yaml().contains("resource.customizations.health.kubeflow.org_TFJob: |"));
/// ```
pub fn argo_cd(rules: &RuleSet) -> HealthChecks {
    export_each(rules, argo_cd::HEADER, argo_cd::entry)
}

fn export_each(
    rules: &RuleSet,
    header: &str,
    entry: fn(&KindRule<'_>) -> Result<String>,
) -> HealthChecks {
    let mut entries = String::new();
    let mut left_out = Vec::new();
    let mut notes = Vec::new();
    for (group, kind, rule) in rules.iter() {
        let record = rules.kind(group, kind).map(Arc::as_ref);
        let progress = record.and_then(|it| it.facts().progress.as_ref());
        let kind_rule = KindRule {
            group,
            kind,
            record: record.filter(|it| has_known_fields(it)),
            progress: progress.map(Expression::source),
            rule,
            budget: Budget::new(&rule.chunk().options.limits),
            notes: RefCell::default(),
        };
        match refuse_wildcard(&kind_rule).and_then(|()| entry(&kind_rule)) {
            Ok(entry) => {
                entries += &entry;
                let name = kind_rule.name();
                notes.extend(
                    kind_rule
                        .notes
                        .take()
                        .iter()
                        .map(|note| format!("{name}: {note}")),
                );
            }
            Err(reason) => left_out.push(LeftOut {
                group: group.to_owned(),
                kind: kind.to_owned(),
                reason,
            }),
        }
    }
    let yaml = if entries.is_empty() {
        entries
    } else {
        format!("{header}{entries}")
    };
    HealthChecks {
        yaml,
        left_out,
        notes,
    }
}

/// Of any other kind, not even the type of `status.conditions` is sure.
fn has_known_fields(kind: &Kind) -> bool {
    kinds::get(kind.group(), kind.name()).is_some() || kind.facts().fields().next().is_some()
}

/// The tools have other rules than ours for which of two checks counts.
fn refuse_wildcard(rule: &KindRule<'_>) -> Result<()> {
    if pattern::is_wildcard(rule.group) || pattern::is_wildcard(rule.kind) {
        let error = Error::new(ErrorKind::Untranslatable, "a health check is for one kind");
        return Err(error.with_help("name each kind that the wildcard stands for, as `GROUP/KIND`"));
    }
    Ok(())
}

struct KindRule<'a> {
    group: &'a str,
    kind: &'a str,
    record: Option<&'a Kind>,
    /// The expression that words how far a running object has got.
    progress: Option<&'a str>,
    rule: &'a Rule,
    /// For the whole rule.
    budget: Budget,
    notes: RefCell<BTreeSet<String>>,
}

impl KindRule<'_> {
    fn name(&self) -> String {
        qualified_kind(self.group, self.kind).into_owned()
    }

    fn note(&self, notes: impl IntoIterator<Item = impl Into<String>>) {
        self.notes
            .borrow_mut()
            .extend(notes.into_iter().map(Into::into));
    }

    fn parse(&self, unit: &Unit) -> Result<Expr> {
        unit.parse(&self.rule.chunk().options)
    }

    /// Hands `spell` the plain form of `source`, the tree of `unit`, and ties its refusal to the text.
    fn spell<T>(
        &self,
        unit: &Unit,
        source: &Expr,
        spell: impl FnOnce(&Expr) -> Result<T>,
    ) -> Result<T> {
        let plain = plain::rewrite(source, unit.dialect, &self.budget);
        plain
            .and_then(|plain| spell(&plain))
            .map_err(|error| unit.locate(error))
    }
}
