//! The text of an index set, taken for a number or a list.

use super::{Check, Facts, Problem, Rule, Severity, Test, Use, searches_text};
use crate::syntax::ast::{Comparison, Expr, ExprKind, Span, StepKind};
use crate::syntax::functions::Types;
use crate::tools::lint::walk::{User, Value};

pub(super) static RULE: Rule = Rule {
    name: "indexes-as-text",
    severity: Severity::Warning,
    summary: "The text of an index set, taken for a number or a list",
    details: "`completedIndexes` and `failedIndexes` are text such as `0-3,15`. Its length counts\n\
        characters, it does not contain `2`, it does contain `5`, and it is no number.\n\
        `indexes(...)` reads it as a set.",
    flagged: "--failure 'len(status.failedIndexes) > 3'",
    fixed: "--failure 'len(indexes(status.failedIndexes)) > 3'",
    checks: &[
        Check::Test(ordered),
        Check::Use(searched),
        Check::Whole(counted),
    ],
};

const KEYS: [&str; 2] = ["completedIndexes", "failedIndexes"];

fn key_of(value: &Value<'_>) -> Option<&'static str> {
    KEYS.into_iter()
        .find(|&key| value.path() == Some(&["status", key]))
}

fn problem(span: Span, key: &str, fault: &str, facts: &Facts<'_>) -> Problem {
    let help = if facts.cx.setting.wants_gjson() {
        format!(r#"gjson can only tell whether there is any: `{key}!=""`"#)
    } else {
        format!("read it as a set: `len(indexes(status.{key}))`, or `3 in indexes(status.{key})`")
    };
    Problem::new(
        span,
        format!("`status.{key}` is text such as `0-3,15`, so {fault}"),
        help,
    )
}

fn ordered(test: &Test<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_order = matches!(
        test.comparison,
        Comparison::Less
            | Comparison::LessOrEqual
            | Comparison::Greater
            | Comparison::GreaterOrEqual
    );
    let key = key_of(&test.subject)
        .filter(|_| is_order && test.literals.iter().any(|it| it.number().is_some()))?;
    Some(problem(test.span, key, "this compares no count", facts))
}

fn searched(used: &Use<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let User::Operation(name, takes) = used.by else {
        return None;
    };
    let key = key_of(&used.value).filter(|_| used.value.types != Types::ARRAY)?;
    let is_compared_with_number = takes == Types::NUMBER.or(Types::STRING) && name != "number";
    if searches_text(name) {
        Some(problem(
            used.span,
            key,
            "this looks for characters, not for an index",
            facts,
        ))
    } else {
        is_compared_with_number.then(|| problem(used.span, key, "this compares no count", facts))
    }
}

/// `len` of the text tells only whether it is empty.
fn counted(facts: &Facts<'_>) -> Vec<Problem> {
    let miscount = |length: &Expr, other: &Expr| {
        let call = length
            .as_call()
            .filter(|call| call.function.name() == "len")?;
        let StepKind::Key(key) = &call.arguments.first()?.as_path()?.steps.last()?.kind else {
            return None;
        };
        let is_emptiness = other
            .as_literal()
            .is_some_and(|literal| matches!(literal.text(), "0" | "1"));
        (KEYS.contains(&key.as_str()) && !is_emptiness)
            .then(|| problem(length.span, key, "`len` counts its characters", facts))
    };
    let in_expr = |expr: &Expr| match &expr.kind {
        ExprKind::Compare(_, sides) => {
            miscount(&sides[0], &sides[1]).or_else(|| miscount(&sides[1], &sides[0]))
        }
        ExprKind::Arithmetic(first, _) => miscount(first, expr),
        _ => None,
    };
    facts.expr.descendants().filter_map(in_expr).collect()
}
