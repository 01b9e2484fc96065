//! A text to search for that has lost its quotes.

use crate::document::json::string::quoted;
use crate::syntax::ast::{Call, Expr, ExprKind, Head, StepKind};
use crate::syntax::functions::Function;
use crate::tools::lint::calls::{argument_of, is_call_of, searches_text};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge::is_section;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::Facts;
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "unquoted-word",
    severity: Severity::Error,
    hooks: &[Hook::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut pending = vec![facts.expr];
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            // In a query or a fold, a word may well be a field of the element.
            ExprKind::Path(_) => continue,
            ExprKind::Call(call) if call.function.is_fold() => continue,
            ExprKind::Call(call) => problems.extend(problem(call, facts)),
            _ => {}
        }
        pending.extend(expr.children().into_iter().rev());
    }
    problems
}

fn problem(call: &Call, facts: &Facts<'_>) -> Option<Problem> {
    let [whole, part] = &call.arguments[..] else {
        return None;
    };
    let StepKind::Key(word) = part.as_lone_step()? else {
        return None;
    };
    let is_field = matches!(word.as_str(), "kind" | "apiVersion")
        || facts.cx.setting.schema.member(word).types().is_some();
    if is_field || !searches_text(call.function) || !is_in_section(whole) {
        return None;
    }
    let text = shown(&quoted(word));
    let word = shown(facts.text(part.span));
    let message = format!("`{word}` is read as a field of the object, not as text");
    let help = format!(
        "write `{text}`, with single quotes around it all in a shell; for the field, `$.{word}`"
    );
    Some(Problem::new(part.span, message, help))
}

/// Whether `expr` comes from inside one of the sections of a Kubernetes object.
fn is_in_section(expr: &Expr) -> bool {
    if let Some(text) = argument_of(expr, Function::Lower) {
        return is_in_section(text);
    }
    match &expr.ungrouped().kind {
        ExprKind::Coalesce(operands) => operands.first().is_some_and(is_in_section),
        ExprKind::Path(path) => match (&path.head, &path.steps[..]) {
            (Head::Expr(head), _) => is_call_of(head, Function::Condition),
            (_, [first, _, ..]) => {
                matches!(&first.kind, StepKind::Key(key) if is_section(key))
            }
            _ => false,
        },
        _ => false,
    }
}
