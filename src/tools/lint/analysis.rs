//! Runs the rules: on the text of an expression, then on what the walk saw, then on conditions together.
//!
//! The findings have spans, but no positions yet.

use std::collections::{HashMap, HashSet};

use super::finding::{Finding, Severity};
use super::halves::Halves;
use super::memory::{ExpressionKey, Role};
use super::problem::Problem;
use super::rule::{AllConditions, Extent, Hook, LintRule, MOST_FINDINGS_OF_RULE, WalkedCondition};
use super::rules::{RULES, invalid_expression, not_run, omitted_zero, quantity_as_text};
use super::setting::{LintContext, Setting};
use super::walk::{Facts, walk};
use crate::error::Result;
use crate::options::Dialect;
use crate::sort;
use crate::syntax::ast::Expr;

/// An expression after the checks that need no walk.
pub(crate) struct ReadExpression<'a> {
    pub(crate) cx: LintContext<'a>,
    /// `None` if it doesn't compile.
    pub(crate) expr: Option<Expr>,
}

/// Checks an expression by itself, without running it on a life cycle.
pub(crate) fn check_alone(cx: LintContext<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let read = read(cx, &mut findings);
    if let Some(expr) = &read.expr {
        check_facts(&walk(read.cx, expr), &mut findings);
    }
    tidy(findings)
}

/// Checks at most one condition for each half.
pub(crate) fn check_pair(
    setting: &Setting<'_>,
    sources: Halves<Option<&str>>,
    extent: Extent,
) -> Halves<Vec<Finding>> {
    let given = Halves::from_fn(|half| {
        let source = *sources.get(half);
        source.map(|source| LintContext::condition(setting, half, source))
    });
    let conditions: Vec<_> = given.success.into_iter().chain(given.failure).collect();
    let mut findings = check_conditions(&conditions, extent).into_iter();
    Halves::from_fn(|half| {
        given
            .get(half)
            .and_then(|_| findings.next())
            .unwrap_or_default()
    })
}

/// The findings of each condition.
pub(crate) fn check_conditions(
    conditions: &[LintContext<'_>],
    extent: Extent,
) -> Vec<Vec<Finding>> {
    let project = conditions
        .first()
        .and_then(|it| it.setting.config.project.as_ref());
    let Some(project) = project else {
        return check_anew(conditions, extent);
    };
    let key = |it: &LintContext<'_>| {
        ExpressionKey::new(it.setting, Role::Condition(it.half, extent), it.source)
    };
    let key = conditions.iter().map(key).collect();
    project
        .memory
        .recall(key, || check_anew(conditions, extent))
}

fn check_anew(conditions: &[LintContext<'_>], extent: Extent) -> Vec<Vec<Finding>> {
    let mut findings = vec![Vec::new(); conditions.len()];
    let unread = conditions.iter().zip(&mut findings);
    let reads: Vec<_> = unread.map(|(&cx, findings)| read(cx, findings)).collect();
    let mut all = AllConditions {
        halves: Halves::default(),
        extent,
    };
    for (index, read) in reads.iter().enumerate() {
        let (Some(expr), Some(half)) = (&read.expr, read.cx.half) else {
            all.extent = Extent::Part;
            continue;
        };
        let facts = walk(read.cx, expr);
        check_facts(&facts, &mut findings[index]);
        all.halves
            .get_mut(half)
            .push(WalkedCondition::new(index, facts));
    }
    if let Some(first) = conditions.first() {
        check_together(first.setting, &all, &mut findings);
    }
    findings.into_iter().map(tidy).collect()
}

/// Reads an expression as the linter does, and drops the findings.
pub(crate) fn read_quietly(cx: LintContext<'_>) -> ReadExpression<'_> {
    read(cx, &mut Vec::new())
}

fn read<'a>(mut cx: LintContext<'a>, findings: &mut Vec<Finding>) -> ReadExpression<'a> {
    let mut compiled = compile(&cx);
    if let Some(finding) = other_language(&cx, compiled.is_ok()) {
        findings.push(finding);
        // What was meant can still be checked, if the default dialect reads it.
        cx.read_as = Dialect::default();
        compiled = compile(&cx);
    } else if let Err(errors) = &compiled
        && !cx.setting.is_allowed(invalid_expression::RULE.name)
    {
        for error in errors.iter() {
            let problem =
                quantity_as_text::with_advice(invalid_expression::problem(error, &cx), &cx);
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
                let is_beside_the_point =
                    blamed.has_counters && earlier.rule() == omitted_zero::RULE.name;
                span.start <= earlier.span().start
                    && earlier.span().end <= span.end
                    && !is_beside_the_point
            };
            let findings = &mut findings[blamed.index];
            let has_own_cause = rule.severity == Severity::Error || rule.name == not_run::RULE.name;
            if has_own_cause || !findings.iter().any(is_inside) {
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

/// Keeps the first mistake on each span, and puts them in reading order.
fn tidy(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut spans = HashSet::new();
    findings.retain(|it| it.rule() == not_run::RULE.name || spans.insert(it.span()));
    sort::by_key(&mut findings, |finding| finding.span().start);
    let mut counts = HashMap::new();
    findings.retain(|finding| {
        let count = counts.entry(finding.rule()).or_insert(0);
        *count += 1;
        *count <= MOST_FINDINGS_OF_RULE
    });
    findings
}
