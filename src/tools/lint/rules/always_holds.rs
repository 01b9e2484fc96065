//! A result that is never empty.

use std::collections::HashMap;

use super::{Check, Facts, Problem, Rule, Severity, Test, Use, shown};
use crate::syntax::ast::{Comparison, Expr, ExprKind, Literal};
use crate::syntax::functions::Types;
use crate::tools::lint::walk::{Making, User};

pub(super) static RULE: Rule = Rule {
    name: "always-holds",
    severity: Severity::Error,
    summary: "A result that is never empty",
    details: "To Katib any object and any array with an element holds. A multipath of filters gives\n\
        `[[],[]]` when nothing matches, which has two elements, and `{...}` gives an object\n\
        whatever it finds. In both dialects, `status` and `status.conditions` hold as soon as\n\
        the job starts. And `[]` exists, so a test that a list of matches exists says nothing.\n\
        Any value differs from one of two others, so `x != \"A\" || x != \"B\"` passes for all.",
    flagged: r#"--target katib --failure '[status.[@this].#(phase=="Failed")#,status.[@this].#(phase=="Error")#]'"#,
    fixed: r#"--target katib --failure '[status.[@this].#(phase=="Failed")#,status.[@this].#(phase=="Error")#].@flatten'"#,
    checks: &[
        Check::Use(check),
        Check::Test(presence),
        Check::Whole(either_differs),
    ],
};

fn check(used: &Use<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let (User::Condition, value, span) = (used.by, &used.value, used.span) else {
        return None;
    };
    let is_gjson = facts.cx.is_gjson;
    let filter = "test something in it: `[@this].#(...)#` filters one object, and `#(...)#` a list";
    // `status && ...` is a guard, which does no harm.
    if span != facts.expr.ungrouped().span && !value.is_filled {
        None
    } else if value.is_always_there() {
        Some(Problem::new(
            span,
            format!("{} holds while the job is still running", value.name()),
            filter,
        ))
    } else if value.is_filled {
        let help = if is_gjson {
            filter
        } else {
            "join tests with `||` or `&&`; to test one object, write `[@this].#(...)#`"
        };
        Some(Problem::new(
            span,
            "this multipath is never empty, whatever the job's state",
            help,
        ))
    } else if is_gjson && value.padding > 0 {
        let message =
            "this is never empty: a filter without a match leaves `[]` in it, so it holds at once";
        let last = facts.text(span).chars().next_back()?;
        let fixed = format!(
            "{last}{}@flatten",
            if value.making == Making::Multipath {
                '.'
            } else {
                '|'
            }
        );
        let help = format!("flatten it: add `{}`", &fixed[last.len_utf8()..]);
        Some(Problem::new(span, message, help).fix(span.end() - last.len_utf8()..span.end(), fixed))
    } else if is_gjson && value.making == Making::Multipath && value.types == Types::OBJECT {
        let message = "`{...}` always gives an object, so it holds at once";
        Some(Problem::new(
            span,
            message,
            "list the alternatives in square brackets: `[a,b].@flatten`",
        ))
    } else {
        None
    }
}

/// `exists(list.#(...)#)`, and gjson's `#(list.#(...)#)`.
fn presence(test: &Test<'_>, facts: &Facts<'_>) -> Option<Problem> {
    test.presence()
        .filter(|_| test.subject.is_collected && !test.subject_text.is_empty())?;
    let message = format!(
        "`{}` exists even when it finds nothing, as an empty result",
        shown(test.subject_text)
    );
    let help = if facts.cx.setting.wants_gjson() {
        "ask for the first match, with `#(...)` or `|0`, or count the matches with `|#`"
    } else {
        "ask for the first match, with `#(...)` or `|0`, or count the matches with `len`"
    };
    Some(Problem::new(test.span, message, help))
}

/// `x != "A" || x != "B"`.
fn either_differs(facts: &Facts<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for expr in facts.expr.descendants() {
        let ExprKind::Or(operands) = &expr.kind else {
            continue;
        };
        let mut refused = HashMap::new();
        for (subject, text) in operands.iter().filter_map(inequality) {
            let subject = facts.text(subject.span);
            if *refused.entry(subject).or_insert(text) != text {
                let message = format!(
                    "every value of `{}` passes one of these tests",
                    shown(subject)
                );
                problems.push(Problem::new(
                    expr.span,
                    message,
                    "for neither of them, use `&&` or `not in [...]`",
                ));
            }
        }
    }
    problems
}

/// The sides of `x != "text"`.
fn inequality(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.ungrouped().kind {
        ExprKind::Compare(Comparison::NotEqual, sides) => Some((&sides[0], sides[1].as_string()?)),
        ExprKind::Test(test) => {
            let check = test
                .check
                .as_ref()
                .filter(|check| check.comparison == Comparison::NotEqual)?;
            let Literal::String(text) = &check.value else {
                return None;
            };
            Some((test.path.as_ref()?, text))
        }
        _ => None,
    }
}
