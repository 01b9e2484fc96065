//! Tests that can't both pass.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use crate::kubernetes::kinds::state_field::CONDITION_STATUS;
use crate::options::Dialect;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Literal};
use crate::syntax::functions::Function;
use crate::syntax::types::Types;
use crate::tools::lint::calls::argument_of;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "contradiction",
    severity: Severity::Error,
    hooks: &[
        Hook::Whole(check),
        Hook::Whole(picked),
        Hook::Whole(negated),
    ],
};

/// How many earlier tests of a value a test is held against, and how long a list may be. It keeps the time linear.
const REACH: usize = 8;

fn short_tests<'f>(facts: &'f Facts<'_>) -> impl Iterator<Item = &'f LiteralTest<'f>> {
    facts
        .tests
        .iter()
        .filter(|test| test.literals.len() <= REACH)
}

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let mut by_value: HashMap<_, Vec<&LiteralTest<'_>>> = HashMap::new();
    let mut problems = Vec::new();
    for test in short_tests(facts) {
        let earlier = by_value.entry((test.group, test.subject_text)).or_default();
        let mut recent = earlier.iter().rev().take(REACH);
        if let Some(other) = recent.find(|other| excludes(other, test) || excludes(test, other)) {
            let message = format!(
                "no value passes both `{}` and `{}`",
                shown(facts.text(other.span)),
                shown(facts.text(test.span))
            );
            let help = match facts.dialect() {
                Dialect::Jobcond => "for either of them, use `||` or `in [...]`",
                Dialect::Argo => {
                    "in a success condition a comma means \"and\"; for either value, write `in (a, b)`"
                }
                Dialect::Gjson => "for either of them, write `[path.#(a)#,path.#(b)#].@flatten`",
            };
            problems.push(Problem::new(test.span, message, help));
        }
        earlier.push(test);
    }
    problems
}

/// A test on a field of the element that another test picked, as in `condition("A").status == "False"`.
fn picked(facts: &Facts<'_>) -> Vec<Problem> {
    let mut picks = HashMap::new();
    for test in short_tests(facts) {
        if test.subject.owner == Some(test.group)
            && let Some(path) = test.subject.path()
        {
            picks.insert((test.group, path), test);
        }
    }
    let mut problems = Vec::new();
    for test in short_tests(facts) {
        if let Some(owner) = test.subject.owner
            && owner != test.group
            && test.subject.fallback.is_none()
            && let Some(path) = test.subject.path()
            && let Some(pick) = picks.get(&(owner, path))
            && excludes(pick, test)
        {
            let message = format!(
                "nothing that `{}` picks passes `{}`",
                shown(facts.text(pick.span)),
                shown(facts.text(test.span))
            );
            let help = if pick.subject.step.is_none() && test.subject.is_at(CONDITION_STATUS) {
                r#"`condition` finds a true one unless it is given a status: `condition("Ready", "False")`"#
            } else {
                "test for that value where the element is picked"
            };
            problems.push(Problem::new(test.span, message, help));
        }
    }
    problems
}

/// `x && !x`, and `!exists(x) && x > 0`.
fn negated(facts: &Facts<'_>) -> Vec<Problem> {
    let text = |expr: &Expr| facts.text(expr.ungrouped().span);
    let mut problems = Vec::new();
    for expr in facts.expr.descendants() {
        let ExprKind::And(operands) = &expr.kind else {
            continue;
        };
        let required: HashSet<_> = operands.iter().map(text).collect();
        let present: HashSet<_> = operands.iter().filter_map(compared).map(text).collect();
        for operand in operands {
            let ExprKind::Not(inner) = &operand.ungrouped().kind else {
                continue;
            };
            let denies_present = argument_of(inner, Function::Exists)
                .is_some_and(|absent| present.contains(text(absent)));
            if denies_present || required.contains(text(inner)) {
                let message = format!(
                    "the other tests here pass only when `{}` holds",
                    shown(text(inner))
                );
                let help = "drop one of them, or join them with `||`";
                problems.push(Problem::new(operand.span, message, help));
            }
        }
    }
    problems
}

/// What a comparison with a literal needs to be present.
fn compared(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Compare(_, sides) = &expr.ungrouped().kind else {
        return None;
    };
    let [left, right] = &**sides;
    match right.as_literal()? {
        Literal::Null => None,
        _ => Some(left),
    }
}

/// Whether nothing that passes `first` passes `second`.
fn excludes(first: &LiteralTest<'_>, second: &LiteralTest<'_>) -> bool {
    let (Some(one), Some(other)) = (first.literals.first(), second.literals.first()) else {
        return false;
    };
    let has_only_values =
        |test: &LiteralTest<'_>| test.literals.iter().all(WrittenLiteral::is_value);
    let asks_for_null = first.selects() && first.literals.len() == 1 && one.types == Types::NULL;
    if asks_for_null {
        let refuses_null = second.comparison == Comparison::NotEqual && other.types == Types::NULL;
        return refuses_null || (has_only_values(second) && second.subject.fallback.is_none());
    }
    if !has_only_values(first) || !has_only_values(second) {
        return false;
    }
    if first.selects() {
        return first.literals.iter().all(|value| refuses(second, value));
    }
    let is_lower_bound = matches!(
        first.comparison,
        Comparison::Greater | Comparison::GreaterOrEqual
    );
    let is_upper_bound = matches!(
        second.comparison,
        Comparison::Less | Comparison::LessOrEqual
    );
    let is_strict =
        first.comparison == Comparison::Greater || second.comparison == Comparison::Less;
    is_lower_bound
        && is_upper_bound
        && order(one, other).is_some_and(|order| order.is_gt() || (order.is_eq() && is_strict))
}

fn refuses(test: &LiteralTest<'_>, value: &WrittenLiteral<'_>) -> bool {
    let has_same_text = |literal: &WrittenLiteral<'_>| literal.text == value.text;
    let is_same = |literal: &WrittenLiteral<'_>| {
        has_same_text(literal) || order(literal, value) == Some(Ordering::Equal)
    };
    match test.comparison {
        Comparison::Equal | Comparison::In => !test.literals.iter().any(is_same),
        Comparison::NotEqual | Comparison::NotIn => test.literals.iter().any(has_same_text),
        Comparison::Like | Comparison::NotLike => false,
        Comparison::Less
        | Comparison::LessOrEqual
        | Comparison::Greater
        | Comparison::GreaterOrEqual => {
            order(value, &test.literals[0]).is_some_and(|order| !test.comparison.accepts(order))
        }
    }
}

/// The order of two numerals.
fn order(one: &WrittenLiteral<'_>, other: &WrittenLiteral<'_>) -> Option<Ordering> {
    match (one.text.parse::<i128>(), other.text.parse::<i128>()) {
        (Ok(one), Ok(other)) => Some(one.cmp(&other)),
        _ => one.number()?.partial_cmp(&other.number()?),
    }
}
