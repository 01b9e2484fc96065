//! The text of an index set, taken for a number or a list.

use crate::options::Dialect;
use crate::syntax::ast::{Expr, ExprKind, Literal, Span, StepKind};
use crate::syntax::functions::Function;
use crate::syntax::types::Types;
use crate::tools::lint::calls::{argument_of, searches_text};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, Inferred, LiteralTest, Usage, UsedAs, WrittenLiteral};

pub(super) static RULE: LintRule = LintRule {
    name: "indexes-as-text",
    severity: Severity::Warning,
    hooks: &[
        Hook::Test(ordered),
        Hook::Usage(searched),
        Hook::Whole(counted),
    ],
};

const KEYS: [&str; 2] = ["completedIndexes", "failedIndexes"];

fn key_of(value: &Inferred<'_>) -> Option<&'static str> {
    KEYS.into_iter()
        .find(|&key| value.path() == Some(&["status", key]))
}

fn problem(span: Span, key: &str, fault: &str, facts: &Facts<'_>) -> Problem {
    let message = format!("`status.{key}` is text such as `0-3,15`, so {fault}");
    let help = match facts.dialect() {
        Dialect::Jobcond => format!(
            "read it as a set: `len(indexes(status.{key}))`, or `3 in indexes(status.{key})`"
        ),
        Dialect::Argo => {
            format!("Argo can only tell whether there is any: `status.{key} notin ()`")
        }
        Dialect::Gjson => format!(r#"gjson can only tell whether there is any: `{key}!=""`"#),
    };
    Problem::new(span, message, help)
}

fn ordered(test: &LiteralTest<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let key = key_of(&test.subject)?;
    let mut numbers = test.literals.iter().filter_map(WrittenLiteral::number);
    if !test.comparison.is_order() || numbers.next().is_none() {
        return None;
    }
    Some(problem(test.span, key, "this compares no count", facts))
}

fn searched(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let key = key_of(&usage.value)?;
    if usage.value.types == Types::ARRAY {
        return None;
    }
    let fault = match usage.used_as {
        UsedAs::Argument(function) if searches_text(function) => {
            "this looks for characters, not for an index"
        }
        // These are the types that compare with a number.
        UsedAs::Side(_) if usage.takes == Types::NUMBER.or(Types::STRING) => {
            "this compares no count"
        }
        UsedAs::Argument(_) | UsedAs::Side(_) | UsedAs::Term(_) | UsedAs::Condition => return None,
    };
    Some(problem(usage.span, key, fault, facts))
}

fn counted(facts: &Facts<'_>) -> Vec<Problem> {
    let in_expr = |expr: &Expr| match &expr.kind {
        ExprKind::Compare(_, sides) => {
            let [left, right] = &**sides;
            miscount(left, right, facts).or_else(|| miscount(right, left, facts))
        }
        ExprKind::Arithmetic(first, _) => miscount(first, expr, facts),
        _ => None,
    };
    facts.expr.descendants().filter_map(in_expr).collect()
}

/// `len` of the text tells only whether it is empty.
fn miscount(length: &Expr, other: &Expr, facts: &Facts<'_>) -> Option<Problem> {
    let measured = argument_of(length, Function::Len)?.as_path()?;
    let StepKind::Key(key) = &measured.steps.last()?.kind else {
        return None;
    };
    let asks_if_empty = matches!(other.as_literal().map(Literal::text), Some("0" | "1"));
    if asks_if_empty || !KEYS.contains(&key.as_str()) {
        return None;
    }
    Some(problem(
        length.span,
        key,
        "`len` counts its characters",
        facts,
    ))
}
