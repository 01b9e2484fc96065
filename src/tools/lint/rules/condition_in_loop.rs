//! `condition` where the item's conditions were meant.

use std::collections::HashSet;

use crate::syntax::ast::{Expr, ExprKind, Head, Span};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, RootCondition};
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "condition-in-loop",
    severity: Severity::Warning,
    hooks: &[Hook::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    if facts.root_conditions.is_empty() {
        return Vec::new();
    }
    let sole_tests: HashSet<Span> = facts.expr.descendants().filter_map(sole_test).collect();
    let reads_lines = facts
        .expr
        .descendants()
        .filter_map(Expr::as_path)
        .any(|path| matches!(path.head, Head::Lines));
    let is_misplaced = |found: &&RootCondition<'_>| {
        // An argument that is computed may come from the item, as in `any(types, condition(@))`.
        let is_constant = found
            .call
            .arguments
            .iter()
            .all(|argument| argument.as_literal().is_some());
        is_constant
            && (reads_lines || sole_tests.contains(&found.span) || is_on_other_object(found))
    };
    let misplaced = facts.root_conditions.iter().filter(is_misplaced);
    misplaced.map(|found| problem(found, facts)).collect()
}

/// The whole of what a function over items asks of each.
fn sole_test(expr: &Expr) -> Option<Span> {
    let call = expr.as_call().filter(|call| call.function.is_fold())?;
    let test = call.arguments.get(1)?.ungrouped();
    match &test.kind {
        ExprKind::Not(inner) => Some(inner.ungrouped().span),
        _ => Some(test.span),
    }
}

/// In a loop over a part of the object, such as its containers, the object's own conditions may be meant.
fn is_on_other_object(found: &RootCondition<'_>) -> bool {
    !matches!(
        found.current.path(),
        Some([] | ["status" | "spec" | "metadata", ..])
    )
}

fn problem(found: &RootCondition<'_>, facts: &Facts<'_>) -> Problem {
    let arguments = found.call.arguments.iter();
    let arguments: Vec<_> = arguments
        .map(|argument| facts.text(argument.span))
        .collect();
    let arguments = shown(&arguments.join(", "));
    Problem::new(
        found.span,
        "`condition` reads the document's conditions, not those of each item",
        format!(
            "write `condition_of(@, {arguments})` for the item's, or `condition_of($, {arguments})` for the document's"
        ),
    )
}
