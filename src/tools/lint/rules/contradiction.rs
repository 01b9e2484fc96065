//! Tests that can't both pass.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::{Check, Facts, Problem, Rule, Severity, Test, Written, shown};
use crate::syntax::ast::{Comparison, Expr, ExprKind, Literal};
use crate::syntax::functions::Types;
use crate::tools::lint::knowledge::CONDITION_STATUS;

pub(super) static RULE: Rule = Rule {
    name: "contradiction",
    severity: Severity::Error,
    summary: "Tests that can't both pass",
    details: "One value is tested for two things that exclude each other, with `&&` or in a chain of\n\
        filters. Each filter of a chain sees only what the one before it kept, so it is the same\n\
        element that must pass both.",
    flagged: r#"-e 'status.phase == "Failed" && status.phase == "Error"'"#,
    fixed: r#"-e 'status.phase in ["Failed", "Error"]'"#,
    checks: &[
        Check::Whole(check),
        Check::Whole(picked),
        Check::Whole(negated),
    ],
};

/// How many earlier tests of a value a test is held against, and how long a list may be. It keeps the time linear.
const REACH: usize = 8;

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let mut earlier: HashMap<_, Vec<&Test<'_>>> = HashMap::new();
    let mut problems = Vec::new();
    for test in facts
        .tests
        .iter()
        .filter(|test| test.literals.len() <= REACH)
    {
        let same_value = earlier.entry((test.group, test.subject_text)).or_default();
        if let Some(other) = same_value
            .iter()
            .rev()
            .take(REACH)
            .find(|other| excludes(other, test) || excludes(test, other))
        {
            let [first, second] = [other, &test].map(|test| shown(facts.text(test.span)));
            let help = if facts.cx.setting.wants_gjson() {
                "for either of them, write `[path.#(a)#,path.#(b)#].@flatten`"
            } else {
                "for either of them, use `||` or `in [...]`"
            };
            problems.push(Problem::new(
                test.span,
                format!("no value passes both `{first}` and `{second}`"),
                help,
            ));
        }
        same_value.push(test);
    }
    problems
}

/// A test on a field of the element that another test picked, as in `condition("A").status == "False"`.
fn picked(facts: &Facts<'_>) -> Vec<Problem> {
    let tests = || {
        facts
            .tests
            .iter()
            .filter(|test| test.literals.len() <= REACH)
    };
    let picks: HashMap<_, _> = tests()
        .filter(|test| test.subject.owner == Some(test.group))
        .filter_map(|test| Some(((test.group, test.subject.path()?), test)))
        .collect();
    let problem = |test: &Test<'_>| {
        let owner = test
            .subject
            .owner
            .filter(|&owner| owner != test.group && test.subject.fallback.is_none())?;
        let pick = picks
            .get(&(owner, test.subject.path()?))
            .filter(|pick| excludes(pick, test))?;
        let help = if pick.subject.step.is_none() && test.subject.is_at(CONDITION_STATUS) {
            r#"`condition` finds a true one unless it is given a status: `condition("Ready", "False")`"#
        } else {
            "test for that value where the element is picked"
        };
        let [pick, test_text] = [pick.span, test.span].map(|span| shown(facts.text(span)));
        Some(Problem::new(
            test.span,
            format!("nothing that `{pick}` picks passes `{test_text}`"),
            help,
        ))
    };
    tests().filter_map(problem).collect()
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
            let absent = inner
                .as_call()
                .filter(|call| call.function.name() == "exists")
                .and_then(|call| call.arguments.first());
            if required.contains(text(inner))
                || absent.is_some_and(|absent| present.contains(text(absent)))
            {
                let message = format!(
                    "the other tests here pass only when `{}` holds",
                    shown(text(inner))
                );
                problems.push(Problem::new(
                    operand.span,
                    message,
                    "drop one of them, or join them with `||`",
                ));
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
    sides[1]
        .as_literal()
        .filter(|literal| **literal != Literal::Null)
        .map(|_| &sides[0])
}

/// Whether nothing that passes `first` passes `second`.
fn excludes(first: &Test<'_>, second: &Test<'_>) -> bool {
    let (Some(one), Some(other)) = (first.literals.first(), second.literals.first()) else {
        return false;
    };
    if first.selects() && first.literals.len() == 1 && one.types == Types::NULL {
        return second.comparison == Comparison::NotEqual && other.types == Types::NULL
            || second.literals.iter().all(Written::is_value) && second.subject.fallback.is_none();
    } else if !first
        .literals
        .iter()
        .chain(&second.literals)
        .all(Written::is_value)
    {
        return false;
    } else if first.selects() {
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

fn refuses(test: &Test<'_>, value: &Written<'_>) -> bool {
    let is_same = |literal: &Written<'_>| {
        literal.text == value.text || order(literal, value) == Some(Ordering::Equal)
    };
    match test.comparison {
        Comparison::Equal | Comparison::In => !test.literals.iter().any(is_same),
        Comparison::NotEqual | Comparison::NotIn => test
            .literals
            .iter()
            .any(|literal| literal.text == value.text),
        Comparison::Like | Comparison::NotLike => false,
        ordering => order(value, &test.literals[0]).is_some_and(|order| !ordering.accepts(order)),
    }
}

/// The order of two numerals.
fn order(one: &Written<'_>, other: &Written<'_>) -> Option<Ordering> {
    match (one.text.parse::<i128>(), other.text.parse::<i128>()) {
        (Ok(one), Ok(other)) => Some(one.cmp(&other)),
        _ => one.number()?.partial_cmp(&other.number()?),
    }
}
