//! Runs the rules: on the text of an expression, then on what the walk saw, then on conditions together.
//!
//! The findings have spans, but no positions yet.

use std::collections::{HashMap, HashSet};

use super::finding::{Finding, Severity};
use super::halves::{Half, Halves};
use super::memory::{ExpressionKey, Role};
use super::problem::Problem;
use super::rule::{AllConditions, Extent, Hook, LintRule, MOST_FINDINGS_OF_RULE, WalkedCondition};
use super::rules::{RULES, invalid_expression};
use super::setting::{LintContext, Setting};
use super::walk::{Facts, walk};
use crate::compiler::Purpose;
use crate::error::Result;
use crate::options::Dialect;
use crate::sort;
use crate::syntax::ast::Expr;

pub(crate) struct ConditionText<'a> {
    pub(crate) setting: &'a Setting<'a>,
    pub(crate) half: Half,
    pub(crate) source: &'a str,
}

/// An expression after the checks that need no walk.
pub(super) struct ReadExpression<'a> {
    pub(super) cx: LintContext<'a>,
    /// `None` if it doesn't compile.
    pub(super) expr: Option<Expr>,
}

pub(crate) fn check_expression(setting: &Setting<'_>, source: &str) -> Vec<Finding> {
    check_for(Purpose::Value, setting, source)
}

/// Checks an expression by itself. As a condition, it is for neither outcome.
pub(crate) fn check_for(purpose: Purpose, setting: &Setting<'_>, source: &str) -> Vec<Finding> {
    check_one(setting, source, purpose, None)
}

/// Checks a condition for one outcome, without running it on a life cycle.
pub(crate) fn check_alone(condition: &ConditionText<'_>) -> Vec<Finding> {
    check_one(
        condition.setting,
        condition.source,
        Purpose::Condition,
        Some(condition.half),
    )
}

fn check_one(
    setting: &Setting<'_>,
    source: &str,
    purpose: Purpose,
    half: Option<Half>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let read = read(setting, source, purpose, half, &mut findings);
    if let Some(expr) = &read.expr {
        check_facts(&walk(read.cx, expr), &mut findings);
    }
    tidy(findings)
}

/// Checks at most one condition for each half.
pub(crate) fn check_pair(
    setting: &Setting<'_>,
    sources: Halves<Option<&str>>,
) -> Halves<Vec<Finding>> {
    let mut conditions = Vec::new();
    for half in Half::BOTH {
        if let Some(source) = *sources.get(half) {
            conditions.push(ConditionText {
                setting,
                half,
                source,
            });
        }
    }
    let mut by_half = Halves::default();
    for (condition, findings) in conditions
        .iter()
        .zip(check_conditions(&conditions, Extent::WholeHalves))
    {
        *by_half.get_mut(condition.half) = findings;
    }
    by_half
}

/// The findings of each condition.
pub(crate) fn check_conditions(
    conditions: &[ConditionText<'_>],
    extent: Extent,
) -> Vec<Vec<Finding>> {
    let project = conditions
        .first()
        .and_then(|it| it.setting.config.project.as_ref());
    let Some(project) = project else {
        return check_anew(conditions, extent);
    };
    let key = |it: &ConditionText<'_>| {
        ExpressionKey::new(it.setting, Role::Condition(it.half, extent), it.source)
    };
    let key = conditions.iter().map(key).collect();
    project
        .memory
        .recall(key, || check_anew(conditions, extent))
}

fn check_anew(conditions: &[ConditionText<'_>], extent: Extent) -> Vec<Vec<Finding>> {
    let mut findings = vec![Vec::new(); conditions.len()];
    let mut reads = Vec::new();
    for (condition, findings) in conditions.iter().zip(&mut findings) {
        reads.push(read(
            condition.setting,
            condition.source,
            Purpose::Condition,
            Some(condition.half),
            findings,
        ));
    }
    let mut all = AllConditions {
        halves: Halves::default(),
        extent,
    };
    for (index, read) in reads.iter().enumerate() {
        let Some(expr) = &read.expr else {
            all.extent = Extent::Part;
            continue;
        };
        let facts = walk(read.cx, expr);
        check_facts(&facts, &mut findings[index]);
        all.halves
            .get_mut(conditions[index].half)
            .push(WalkedCondition::new(index, facts));
    }
    if let Some(first) = conditions.first() {
        check_together(first.setting, &all, &mut findings);
    }
    findings.into_iter().map(tidy).collect()
}

/// Whether a condition compiles in the setting's dialect, and means there what it seems to.
#[cfg(feature = "yaml")]
pub(crate) fn is_in_its_dialect(setting: &Setting<'_>, half: Half, source: &str) -> bool {
    let read = read_condition(&ConditionText {
        setting,
        half,
        source,
    });
    read.expr.is_some() && read.cx.read_as == setting.dialect
}

/// Reads a condition as the linter does, and drops the findings.
pub(super) fn read_condition<'a>(condition: &ConditionText<'a>) -> ReadExpression<'a> {
    let ConditionText {
        setting,
        half,
        source,
    } = *condition;
    read(
        setting,
        source,
        Purpose::Condition,
        Some(half),
        &mut Vec::new(),
    )
}

/// As [`read_condition`], for any other expression.
#[cfg(feature = "yaml")]
pub(super) fn read_value<'a>(setting: &'a Setting<'a>, source: &'a str) -> ReadExpression<'a> {
    read(setting, source, Purpose::Value, None, &mut Vec::new())
}

fn read<'a>(
    setting: &'a Setting<'a>,
    source: &'a str,
    purpose: Purpose,
    half: Option<Half>,
    findings: &mut Vec<Finding>,
) -> ReadExpression<'a> {
    let mut cx = LintContext {
        setting,
        source,
        purpose,
        half,
        read_as: setting.dialect,
    };
    let mut compiled = compile(&cx);
    if let Some(finding) = other_language(&cx, compiled.is_ok()) {
        findings.push(finding);
        // What was meant can still be checked, if the default dialect reads it.
        cx.read_as = Dialect::default();
        compiled = compile(&cx);
    } else if let Err(errors) = &compiled
        && !setting.is_allowed(invalid_expression::RULE.name)
    {
        for error in errors.iter() {
            let problem = invalid_expression::problem(error, &cx);
            findings.push(invalid_expression::RULE.finding(problem));
        }
    }
    ReadExpression {
        cx,
        expr: compiled.ok(),
    }
}

fn compile(cx: &LintContext<'_>) -> Result<Expr> {
    cx.unit().check(&cx.setting.config.options)
}

fn other_language(cx: &LintContext<'_>, compiles: bool) -> Option<Finding> {
    if cx.source.len() > cx.setting.config.options.limits.expression_bytes {
        return None;
    }
    for (rule, hook) in hooks(cx.setting) {
        if let Hook::Text(check) = hook
            && let Some(problem) = check(cx, compiles)
        {
            return Some(rule.finding(problem));
        }
    }
    None
}

fn check_facts(facts: &Facts<'_>, findings: &mut Vec<Finding>) {
    for (rule, hook) in hooks(facts.cx.setting) {
        let problems: Box<dyn Iterator<Item = Problem>> = match hook {
            Hook::Step(check) => Box::new(facts.steps.iter().filter_map(|step| check(step, facts))),
            Hook::Test(check) => Box::new(facts.tests.iter().filter_map(|test| check(test, facts))),
            Hook::Literal(check) => Box::new(facts.tests.iter().flat_map(move |test| {
                test.literals
                    .iter()
                    .filter_map(move |literal| check(test, literal, facts))
            })),
            Hook::Usage(check) => {
                Box::new(facts.usages.iter().filter_map(|usage| check(usage, facts)))
            }
            Hook::Whole(check) => Box::new(check(facts).into_iter()),
            Hook::Text(_) | Hook::Together(_) => continue,
        };
        for problem in problems.take(MOST_FINDINGS_OF_RULE) {
            findings.push(rule.finding(problem));
        }
    }
}

fn check_together(setting: &Setting<'_>, all: &AllConditions<'_>, findings: &mut [Vec<Finding>]) {
    for (rule, hook) in hooks(setting) {
        let Hook::Together(check) = hook else {
            continue;
        };
        // What a broken condition leaves uncovered is only an echo of its own finding.
        let is_error = |finding: &Finding| finding.severity() == Severity::Error;
        if rule.severity == Severity::Warning && findings.iter().flatten().any(is_error) {
            continue;
        }
        for blamed in check(all) {
            let span = &blamed.problem.span;
            // An earlier finding inside the same text names the cause.
            let is_inside = |earlier: &Finding| {
                span.start <= earlier.span().start && earlier.span().end <= span.end
            };
            let findings = &mut findings[blamed.index];
            if rule.severity == Severity::Error || !findings.iter().any(is_inside) {
                findings.push(rule.finding(blamed.problem));
            }
        }
    }
}

/// The hooks of the rules that are on.
fn hooks(setting: &Setting<'_>) -> impl Iterator<Item = (&'static LintRule, &'static Hook)> {
    let rules = RULES.iter().filter(|rule| !setting.is_allowed(rule.name));
    rules.flat_map(|&rule| rule.hooks.iter().map(move |hook| (rule, hook)))
}

/// Keeps the first finding on each span, and puts them in reading order.
fn tidy(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut spans = HashSet::new();
    findings.retain(|finding| spans.insert(finding.span()));
    sort::by_key(&mut findings, |finding| finding.span().start);
    let mut counts = HashMap::new();
    findings.retain(|finding| {
        let count = counts.entry(finding.rule()).or_insert(0);
        *count += 1;
        *count <= MOST_FINDINGS_OF_RULE
    });
    findings
}
