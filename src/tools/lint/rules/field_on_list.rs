//! A field read straight off a list.

use super::{Check, Facts, Problem, Rule, Severity, Visit, shown};
use crate::syntax::functions::Types;

pub(super) static RULE: Rule = Rule {
    name: "field-on-list",
    severity: Severity::Error,
    summary: "A field read straight off a list",
    details: "A list has elements, not fields, so `conditions.type` is always missing. Pick an element\n\
        with a query, or read the field of each with `#.field`.",
    flagged: r#"--success 'status.conditions.type == "Complete"'"#,
    fixed: r#"--success 'any(status.conditions, type == "Complete" && status == "True")'"#,
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, _: &Facts<'_>) -> Option<Problem> {
    let key = shown(
        visit
            .key()
            .filter(|_| visit.on.types == Types::ARRAY && !visit.is_index())?,
    );
    let help = match key.as_str() {
        "length" | "len" | "size" | "count" => "`#` gives the length of a list".to_owned(),
        _ if key.starts_with('-') => {
            "an index can't be negative; `@reverse.0` gives the last element".to_owned()
        }
        _ => format!(
            "pick an element with a query, `#({key}==...)`, or read it from each, `#.{key}`"
        ),
    };
    Some(Problem::new(
        visit.step.span,
        format!("{} is a list, which has no field `{key}`", visit.on.name()),
        help,
    ))
}
