//! The same test for success and failure.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Check, Facts, Problem, Rule, Severity, outside_strings};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::{Expr, ExprKind};

pub(super) static RULE: Rule = Rule {
    name: "same-condition",
    severity: Severity::Error,
    summary: "The same test for success and failure",
    details: "Failure is tested first, so whatever both conditions match is Failed, and the job never\n\
        succeeds that way.",
    flagged: r#"--success 'condition("Failed")' --failure 'condition("Failed")'"#,
    fixed: r#"--success 'condition("Complete")' --failure 'condition("Failed")'"#,
    checks: &[Check::Pair(check)],
};

fn check(success: &Facts<'_>, failure: &Facts<'_>) -> Vec<(Part, Problem)> {
    let failing: HashSet<_> = alternatives(failure.expr)
        .iter()
        .map(|expr| squeezed(failure.text(expr.span)))
        .collect();
    let repeated = alternatives(success.expr)
        .iter()
        .find(|expr| failing.contains(&squeezed(success.text(expr.span))));
    let is_implied = || {
        sole_conjunction(success)
            .zip(sole_conjunction(failure))
            .is_some_and(|(success, failure)| {
                success.keys().eq(failure.keys())
                    && success
                        .values()
                        .zip(failure.values())
                        .all(|(one, other)| one.is_subset(other))
            })
    };
    let Some(expr) = repeated.or_else(|| is_implied().then_some(success.expr)) else {
        return Vec::new();
    };
    let help = match success
        .cx
        .setting
        .builtin(Part::Success)
        .zip(success.cx.setting.builtin(Part::Failure))
    {
        Some((success, failure)) => {
            format!("the built-in rule has `{success}` for success and `{failure}` for failure")
        }
        None => "test for a different state in each".to_owned(),
    };
    let message =
        "the failure condition makes the same test, and comes first, so this never means success";
    vec![(Part::Success, Problem::new(expr.span, message, help))]
}

fn alternatives(expr: &Expr) -> &[Expr] {
    match &expr.ungrouped().kind {
        ExprKind::Or(all) => all,
        _ => std::slice::from_ref(expr.ungrouped()),
    }
}

/// `text` without the white space between its tokens.
fn squeezed(text: &str) -> String {
    let mut spaces = outside_strings(text)
        .filter(|(_, c)| c.is_whitespace())
        .map(|(at, _)| at)
        .peekable();
    text.char_indices()
        .filter(|(at, _)| spaces.next_if_eq(at).is_none())
        .map(|(_, c)| c)
        .collect()
}

/// The values that each field must be among, if the condition asks nothing else.
fn sole_conjunction<'a>(facts: &Facts<'a>) -> Option<BTreeMap<Vec<&'a str>, BTreeSet<&'a str>>> {
    let group = facts.tests.first()?.group;
    let mut fields = BTreeMap::new();
    for test in &facts.tests {
        let path = test
            .subject
            .path()
            .filter(|_| test.selects() && test.group == group && test.wanted == Some(true))?;
        fields.insert(
            path.to_vec(),
            test.literals.iter().map(|literal| literal.text).collect(),
        );
    }
    let reads_no_more = facts.reads.iter().all(|(read, &times)| {
        times == 1 && fields.keys().take(8).any(|field| field.starts_with(read))
    });
    let picks_by_place = facts.steps.iter().any(|visit| visit.is_index());
    let is_plain = |expr: &Expr| {
        expr.as_call()
            .is_none_or(|call| matches!(call.function.name(), "condition" | "any"))
    };
    let is_only_path = |path: &Vec<&str>| !path.contains(&"*");
    (reads_no_more
        && !picks_by_place
        && fields.keys().all(is_only_path)
        && facts.expr.descendants().all(is_plain))
    .then_some(fields)
}
