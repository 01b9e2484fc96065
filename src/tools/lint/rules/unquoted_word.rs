//! A text to search for that has lost its quotes.

use super::{Check, Facts, Problem, Rule, Severity, quoted, searches_text, shown};
use crate::syntax::ast::{Call, Expr, ExprKind, Head, StepKind};
use crate::syntax::functions::Function;

pub(super) static RULE: Rule = Rule {
    name: "unquoted-word",
    severity: Severity::Error,
    summary: "A text to search for that has lost its quotes",
    details: "A word without quotes is a field, and a search for a missing field is false. A shell\n\
        removes double quotes that stand inside double quotes.",
    flagged: r#"--failure "contains(status.message, "quota")""#,
    fixed: r#"--failure 'contains(status.message, "quota")'"#,
    checks: &[Check::Whole(check)],
};

const SECTIONS: [&str; 3] = ["status", "spec", "metadata"];

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let (mut problems, mut pending) = (Vec::new(), vec![facts.expr]);
    // In a query or a fold, a word may well be a field of the element.
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Path(_) => {}
            ExprKind::Call(call) if Some(call.function).is_some_and(Function::is_fold) => {}
            kind => {
                if let ExprKind::Call(call) = kind {
                    problems.extend(problem(call, facts));
                }
                pending.extend(expr.children().into_iter().rev());
            }
        }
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
    (searches_text(call.function.name()) && !is_field && is_in_section(whole)).then(|| {
        let (text, word) = (shown(&quoted(word)), shown(facts.text(part.span)));
        let help = format!(
            "write `{text}`, with single quotes around it all in a shell; for the field, `$.{word}`"
        );
        Problem::new(
            part.span,
            format!("`{word}` is read as a field of the object, not as text"),
            help,
        )
    })
}

fn is_in_section(expr: &Expr) -> bool {
    match &expr.ungrouped().kind {
        ExprKind::Call(call) if call.function.name() == "lower" => {
            call.arguments.first().is_some_and(is_in_section)
        }
        ExprKind::Coalesce(all) => all.first().is_some_and(is_in_section),
        ExprKind::Path(path) => match (&path.head, &path.steps[..]) {
            (Head::Expr(head), _) => head
                .as_call()
                .is_some_and(|call| call.function.name() == "condition"),
            (_, [first, _, ..]) => {
                matches!(&first.kind, StepKind::Key(key) if SECTIONS.contains(&key.as_str()))
            }
            _ => false,
        },
        _ => false,
    }
}
