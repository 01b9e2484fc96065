//! Checks the expressions of one item of `rules` together, with those that it inherits and with its stages.

use std::collections::HashMap;

use super::laid_rule::LaidKind;
use super::own_stages::{self, Mismatch};
use crate::kubernetes::kinds::facts::STAGES;
use crate::kubernetes::rule_file::Expansion;
use crate::kubernetes::verdict::rule_file::{RuleEntry, RuleExpression};
use crate::kubernetes::verdict::{Rule, RuleSource};
use crate::options::Dialect;
use crate::tools::lint::analysis::{check_alone, check_conditions};
use crate::tools::lint::finding::{Finding, Severity};
use crate::tools::lint::halves::Half;
use crate::tools::lint::memory::{ExpressionKey, Role};
use crate::tools::lint::raw_text::trimmed_span;
use crate::tools::lint::rule::Extent;
use crate::tools::lint::rules::{
    is_about_life_cycle, same_condition, uncovered_outcome, wrong_stage,
};
use crate::tools::lint::setting::{LintConfig, LintContext};

pub(super) struct WholeRule<'a, 'y> {
    pub(super) entry: &'a RuleEntry<'y>,
    /// One for each of the entry's expressions.
    pub(super) expansions: &'a [Expansion<'y>],
    pub(super) kind: &'a LaidKind,
    pub(super) config: &'a LintConfig,
    /// Whether its stages and its texts are as they will be used.
    pub(super) can_be_tried: bool,
}

impl WholeRule<'_, '_> {
    /// The findings of each expression, and then those of each stage, which have no place yet.
    pub(super) fn findings(&self) -> Vec<Vec<Finding>> {
        let Some(project) = &self.config.project else {
            return self.check();
        };
        let key = |dialect, role, text| {
            ExpressionKey::new(&self.kind.setting(self.config, dialect), role, text)
        };
        let can_be_tried = self.can_be_tried;
        let mut keys = vec![key(Dialect::Jobcond, Role::Facts { can_be_tried }, "")];
        for (it, text) in self.own() {
            let (part, is_added) = (it.part, it.is_added);
            keys.push(key(it.dialect, Role::InRuleFile { part, is_added }, text));
        }
        project.memory.recall(keys, || self.check())
    }

    fn own(&self) -> impl Iterator<Item = (&RuleExpression<'_>, &str)> {
        let texts = self.expansions.iter().map(Expansion::text);
        self.entry.expressions.iter().zip(texts)
    }

    /// Tells which of the entry's expressions a source of the whole rule is; `None` if it is inherited.
    fn positions(&self) -> impl Fn(&RuleSource) -> Option<usize> {
        let own = self.own().enumerate();
        let positions: HashMap<_, _> = own
            .map(|(position, (it, text))| ((it.part, text), position))
            .collect();
        move |source| positions.get(&(source.part(), source.text())).copied()
    }

    fn check(&self) -> Vec<Vec<Finding>> {
        let own = self.entry.compile(&self.config.options).ok();
        let rule = own.and_then(|own| self.kind.whole_rule(self.config, own));
        let mut findings = self.check_expressions(rule.as_ref());
        if let Some(rule) = rule.filter(|_| self.can_be_tried) {
            self.check_stages(&rule, &mut findings);
        }
        findings
    }

    fn check_expressions(&self, rule: Option<&Rule>) -> Vec<Vec<Finding>> {
        let setting = |dialect| self.kind.setting(self.config, dialect);
        let mut findings = vec![Vec::new(); self.expansions.len()];
        // Its own come first, so that a finding about a half goes to them.
        let mut conditions = Vec::new();
        for (position, (expression, text)) in self.own().enumerate() {
            let setting = setting(expression.dialect);
            match Half::of(expression.part) {
                Some(half) => conditions.push((Some(position), half, text, setting)),
                None => findings[position] = check_alone(LintContext::value(&setting, text)),
            }
        }
        let position_of = self.positions();
        for half in Half::BOTH {
            let sources = rule.into_iter().flat_map(|rule| rule.sources(half.part()));
            let inherited = sources.filter(|source| position_of(source).is_none());
            conditions.extend(inherited.map(|it| (None, half, it.text(), setting(it.dialect()))));
        }

        let texts: Vec<_> = conditions
            .iter()
            .map(|(_, half, text, setting)| LintContext::condition(setting, *half, text))
            .collect();
        let by_condition = check_conditions(&texts, Extent::WholeRule);
        let own_failure = self
            .own()
            .position(|(it, _)| it.part == Half::Failure.part());
        for ((position, ..), found) in conditions.iter().zip(by_condition) {
            match (*position, own_failure) {
                (Some(position), _) => findings[position] = found,
                // An inherited success that the failure repeats is not at fault.
                (None, Some(failure)) => {
                    for mut finding in found
                        .into_iter()
                        .filter(|it| it.rule() == same_condition::RULE.name)
                    {
                        finding.problem.span = trimmed_span(self.expansions[failure].text()).into();
                        finding.problem.message = same_condition::AS_FAILURE.to_owned();
                        findings[failure].push(finding);
                    }
                }
                (None, None) => {}
            }
        }
        findings
    }

    /// Stages that come from another rule only give the warnings that any condition gets from them.
    fn check_stages(&self, rule: &Rule, findings: &mut Vec<Vec<Finding>>) {
        let setting = self.kind.setting(self.config, Dialect::Jobcond);
        if !setting.has_own_stages && setting.has_stages() {
            return;
        }
        let stages = setting.record().life_cycle();
        let mismatches = own_stages::mismatches(rule, stages, self.kind, self.config);
        // An ending that shows in its `status` should not need a deadline to be seen.
        let has_unseen_ending = mismatches.iter().all(|it| it.problem.is_none())
            && mismatches
                .iter()
                .any(|it| setting.samples().shows_its_ending(it.stage));
        for findings in findings.iter_mut() {
            findings.retain(|it| {
                !is_about_life_cycle(it)
                    || (has_unseen_ending && it.rule() == uncovered_outcome::RULE.name)
            });
        }

        let names: Vec<_> = self
            .entry
            .node
            .items_of(STAGES)
            .map(|it| it.string_of("name"))
            .collect();
        let position_of = self.positions();
        let mut by_stage = vec![Vec::new(); names.len()];
        for Mismatch {
            stage,
            culprit,
            problem,
        } in mismatches
        {
            if let Some(index) = names.iter().position(|&name| name == Some(stage.name())) {
                by_stage[index].extend(problem.map(|it| wrong_stage::RULE.finding(it)));
            } else if let Some(source) = culprit
                && let (Some(position), Some(half)) = (position_of(source), Half::of(source.part()))
                // Another error names the cause.
                && !findings[position].iter().any(|it| it.severity() == Severity::Error)
            {
                let problem = own_stages::on_new_object(stage, half, trimmed_span(source.text()));
                findings[position].push(wrong_stage::RULE.finding(problem));
            }
        }
        findings.extend(by_stage);
    }
}
