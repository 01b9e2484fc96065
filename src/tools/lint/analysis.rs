//! Runs the rules: on the text of an expression, then on what the walk saw, then on a pair of conditions.

use std::collections::{HashMap, HashSet};

use super::Linter;
use super::finding::{Finding, Problem, Severity};
use super::knowledge::{self, Workload};
use super::rules::{self, Check, RULES, Rule};
use super::schema::View;
use super::walk::{self, Facts};
use crate::compiler::{self, Purpose, Unit};
use crate::kubernetes::verdict::{Part, RuleSet, qualified_kind};
use crate::options::{Dialect, Options};
use crate::syntax::ast::Expr;

/// For each rule in one expression, so that many findings of one rule hide none of another.
pub(super) const MOST_FINDINGS: usize = 50;

/// What the expressions of one rule or template have in common.
pub(super) struct Setting<'a> {
    pub(super) linter: &'a Linter,
    pub(super) options: Options,
    pub(super) is_katib: bool,
    /// Group and kind.
    pub(super) kind: Option<(&'a str, &'a str)>,
    pub(super) workload: Option<&'static Workload>,
    pub(super) schema: View<'a>,
}

/// One expression, as the rules see it.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) setting: &'a Setting<'a>,
    pub(super) source: &'a str,
    /// Success or failure, if it is a condition.
    pub(super) role: Option<Part>,
    /// The dialect that it was read in: the default one for text that isn't gjson, whatever it should be.
    pub(super) is_gjson: bool,
}

impl Context<'_> {
    /// Whether the document is known to be a Kubernetes object.
    pub(super) fn is_kubernetes(&self) -> bool {
        self.role.is_some() || self.setting.kind.is_some()
    }
}

/// An expression after the checks that need no walk.
struct Read<'a> {
    cx: Context<'a>,
    expr: Option<Expr>,
    findings: Vec<Finding>,
}

impl<'a> Setting<'a> {
    pub(super) fn new(
        linter: &'a Linter,
        dialect: Dialect,
        is_katib: bool,
        kind: Option<(&'a str, &'a str)>,
    ) -> Self {
        let kind = kind.or_else(|| linter.default_kind());
        Self {
            linter,
            options: linter.options.clone().dialect(dialect),
            is_katib,
            kind,
            workload: kind.and_then(|(group, kind)| knowledge::workload(group, kind)),
            schema: linter
                .schemas
                .iter()
                .find_map(|schema| schema.root(kind))
                .unwrap_or_default(),
        }
    }

    pub(super) fn wants_gjson(&self) -> bool {
        self.options.dialect == Dialect::Gjson
    }

    pub(super) fn kind_name(&self) -> String {
        self.kind.map_or_else(
            || "this object".to_owned(),
            |(group, kind)| rules::shown(&qualified_kind(group, kind)),
        )
    }

    /// `expression`, from the default dialect, as gjson 1.14.1.
    pub(super) fn translated(&self, expression: &str) -> Option<String> {
        crate::tools::export::translate(expression, &self.options.clone().dialect(Dialect::Jobcond))
            .ok()
    }

    /// The kind's built-in condition, if the dialect in use can say it.
    pub(super) fn builtin(&self, part: Part) -> Option<String> {
        let (group, kind) = self.kind?;
        let text = RuleSet::builtin()
            .get(group, kind)?
            .unit(part)?
            .text
            .clone();
        if self.wants_gjson() {
            self.translated(&text)
        } else {
            Some(text.to_string())
        }
    }

    pub(super) fn finding(&self, rule: &Rule, problem: Problem) -> Option<Finding> {
        (!self.linter.allowed.contains(&rule.name)).then(|| Finding::new(rule, problem))
    }

    pub(super) fn expression(&self, source: &str) -> Vec<Finding> {
        let Read {
            cx,
            expr,
            mut findings,
        } = self.read(source, None);
        if let Some(expr) = &expr {
            self.check(&walk::walk(cx, expr), &mut findings);
        }
        tidy(findings)
            .into_iter()
            .map(|finding| finding.in_source(source))
            .collect()
    }

    /// The findings of the success and of the failure condition.
    pub(super) fn conditions(&self, texts: [Option<&str>; 2]) -> [Vec<Finding>; 2] {
        let reads = [Part::Success, Part::Failure]
            .map(|part| Some(self.read(texts[part as usize]?, Some(part))));
        let mut findings = [0, 1].map(|half| {
            reads[half]
                .iter()
                .flat_map(|read| read.findings.clone())
                .collect()
        });
        let facts = reads.each_ref().map(|read| {
            read.as_ref()
                .and_then(|read| Some(walk::walk(read.cx, read.expr.as_ref()?)))
        });
        for (facts, findings) in facts.iter().zip(&mut findings) {
            facts.iter().for_each(|facts| self.check(facts, findings));
        }
        for (rule, check) in checks() {
            // What a broken condition leaves uncovered is only an echo of its own finding.
            let is_broken = findings
                .iter()
                .flatten()
                .any(|finding| finding.severity() == Severity::Error);
            if rule.severity == Severity::Error || !is_broken {
                let problems = match (check, facts.each_ref().map(Option::as_ref)) {
                    (Check::Pair(check), [Some(success), Some(failure)]) => check(success, failure),
                    (Check::Halves(check), [success, failure]) => check(success, failure),
                    _ => continue,
                };
                for (part, problem) in problems {
                    findings[part as usize].extend(self.finding(rule, problem));
                }
            }
        }
        findings.map(tidy)
    }

    fn read<'s>(&'s self, source: &'s str, role: Option<Part>) -> Read<'s> {
        let mut cx = Context {
            setting: self,
            source,
            role,
            is_gjson: self.wants_gjson(),
        };
        let mut parsed = self.compile(&cx);
        let is_short = source.len() <= self.options.limits.expression_bytes;
        let foreign = checks()
            .filter(|_| is_short)
            .find_map(|(rule, check)| match check {
                Check::Text(check) => self.finding(rule, check(&cx, parsed.is_ok())?),
                _ => None,
            });
        let finding = match (foreign, &parsed) {
            (Some(finding), _) => {
                // What was meant can still be checked, if the default dialect reads it.
                cx.is_gjson = false;
                parsed = self.compile(&cx);
                Some(finding)
            }
            (None, Err(error)) => self.finding(
                &rules::invalid_expression::RULE,
                rules::invalid_expression::problem(error, source),
            ),
            (None, Ok(_)) => None,
        };
        Read {
            cx,
            expr: parsed.ok(),
            findings: finding.into_iter().collect(),
        }
    }

    fn compile(&self, cx: &Context<'_>) -> crate::error::Result<Expr> {
        let dialect = if cx.is_gjson {
            Dialect::Gjson
        } else {
            Dialect::Jobcond
        };
        let unit = Unit::new(
            cx.source,
            dialect,
            cx.role.map_or(Purpose::Value, |_| Purpose::Condition),
        );
        let expr = unit.parse(&self.options)?;
        compiler::compile(vec![(unit, &expr)], &self.options)?;
        Ok(expr)
    }

    fn check(&self, facts: &Facts<'_>, findings: &mut Vec<Finding>) {
        for (rule, check) in checks().filter(|(rule, _)| !self.linter.allowed.contains(&rule.name))
        {
            let problems: Box<dyn Iterator<Item = Problem>> = match check {
                Check::Step(check) => {
                    Box::new(facts.steps.iter().filter_map(|step| check(step, facts)))
                }
                Check::Test(check) => {
                    Box::new(facts.tests.iter().filter_map(|test| check(test, facts)))
                }
                Check::Literal(check) => Box::new(facts.tests.iter().flat_map(move |test| {
                    test.literals
                        .iter()
                        .filter_map(move |literal| check(test, literal, facts))
                })),
                Check::Use(check) => {
                    Box::new(facts.uses.iter().filter_map(|used| check(used, facts)))
                }
                Check::Whole(check) => Box::new(check(facts).into_iter()),
                Check::Text(_) | Check::Pair(_) | Check::Halves(_) => continue,
            };
            findings.extend(
                problems
                    .take(MOST_FINDINGS)
                    .map(|problem| Finding::new(rule, problem)),
            );
        }
    }
}

fn checks() -> impl Iterator<Item = (&'static Rule, &'static Check)> {
    RULES
        .iter()
        .flat_map(|&rule| rule.checks.iter().map(move |check| (rule, check)))
}

/// Keeps one rule's word on each span, that of the first, and puts the findings in reading order.
fn tidy(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.span()));
    findings.sort_by_key(|finding| finding.span().start);
    let mut counts = HashMap::new();
    findings.retain(|finding| {
        *counts
            .entry(finding.rule())
            .and_modify(|count| *count += 1)
            .or_insert(1)
            <= MOST_FINDINGS
    });
    findings
}
